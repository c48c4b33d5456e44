package weft.crawl.read;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.HtmlTree;
import weft.crawl.markup.Markup;
import weft.crawl.markup.XmlScanner;
import weft.http.text.BodyText;
import weft.http.url.Url;

/** Reads a page as a browser does, but runs no script. */
final class PageReader {
    private final byte[] body;
    private final BodyText decoding;
    private final Url url;
    private final Directives directives;
    private final List<String> refreshHeaders;

    PageReader(byte[] body, BodyText decoding, Url url, Directives directives, List<String> refreshHeaders) {
        this.body = body;
        this.decoding = decoding;
        this.url = url;
        this.directives = directives;
        this.refreshHeaders = refreshHeaders;
    }

    Reading readHtml() throws IOException {
        Optional<HtmlTree> tree =
                body.length <= HtmlTree.LARGEST_PAGE ? HtmlTree.of(decoding.decode(body)) : Optional.empty();
        return tree.isPresent()
                ? read(tree.get(), tree.get().title(), tree.get().text())
                : stream(handler -> HtmlScanner.scan(decoding.reader(body), handler, body.length));
    }

    Reading readXhtml() throws IOException {
        return stream(handler -> XmlScanner.scan(decoding.reader(body), handler, body.length));
    }

    private Reading stream(Markup page) throws IOException {
        PageText text = new PageText();
        page.sendTo(text);
        return read(page, text.takeTitle(), text.takeText());
    }

    /** It takes two passes, since a base element holds for the links before it too. */
    private Reading read(Markup page, String title, String text) throws IOException {
        PageFacts facts = new PageFacts(directives);
        page.sendTo(facts);
        Fingerprint fingerprint = new Fingerprint.Builder(url, facts.language())
                .add(title)
                .add(text)
                .add(facts.media())
                .build();
        LinkList links = LinkList.forPage(url, body.length, decoding.encoding());
        refreshHeaders.forEach(header ->
                Refresh.inHeader(header).ifPresent(target -> links.addOnce(url, target, Link.Kind.PLAIN, false)));
        page.sendTo(new PageLinks(links, url, facts.base()));
        return new Reading(
                new Reading.Html(title, text, decoding.encoding().charset(), directives.noindex()),
                directives.appliedTo(links.kept()),
                links.leftOut(),
                fingerprint);
    }
}
