package weft.crawl.read;

import java.io.IOException;
import java.util.List;
import weft.crawl.markup.Markup;
import weft.crawl.text.PlainText;
import weft.http.url.Url;

/** Reads a page as a browser does, but runs no script. */
record PageReader(PageSource source, Url url, Directives directives, List<String> refreshHeaders, boolean findsAssets) {
    /** The links take a pass of their own, since a base element holds for those before it too. */
    Reading read() throws IOException {
        Markup page = source.markup();
        PlainText words = new PlainText();
        PageFacts facts = new PageFacts(directives);
        page.sendTo(words.and(facts));
        String title = words.takeTitle();
        String text = words.takeText();
        Fingerprint fingerprint = new Fingerprint.Builder(url, facts.language())
                .add(title)
                .add(text)
                .add(facts.media().toString())
                .build();

        LinkList links = source.newLinkList(url);
        refreshHeaders.forEach(header ->
                Refresh.inHeader(header).ifPresent(target -> links.addOnce(url, target, Link.Kind.PLAIN, false)));
        page.sendTo(new PageLinks(links, url, facts.base(), findsAssets));
        return new Reading(
                new Reading.Html(title, text, source.charset(), directives.noindex()),
                directives.appliedTo(links.kept()),
                links.leftOut(),
                fingerprint);
    }
}
