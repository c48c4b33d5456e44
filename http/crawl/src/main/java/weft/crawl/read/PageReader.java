package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.text.PlainText;
import weft.http.url.Url;

/** Reads a page as a browser does, but runs no script. */
record PageReader(PageSource source, Url url, Directives directives, List<String> refreshHeaders, boolean findsAssets) {
    /** Unlike {@link Markup.Handler#and}, it makes only calls that the compiler can inline. */
    private record Readers(PlainText words, PageFacts facts, PageLinks links) implements Markup.Handler {
        @Override
        public void start(Name name, Attributes attributes) throws IOException {
            words.start(name, attributes);
            facts.start(name, attributes);
            links.start(name, attributes);
        }

        @Override
        public void text(String text) {
            words.text(text);
            facts.text(text);
            links.text(text);
        }

        @Override
        public void end(Name name) {
            words.end(name);
            facts.end(name);
            links.end(name);
        }
    }

    /** Takes one pass. Only a page with a base element takes another, since that holds for the links before it too. */
    Reading read() throws IOException {
        Markup page = source.markup();
        PlainText words = new PlainText();
        PageFacts facts = new PageFacts(directives);
        LinkList links = newLinkList();
        PageLinks finder = new PageLinks(links, links::addOnce, url, null, findsAssets);
        page.sendTo(new Readers(words, facts, finder));
        if (facts.base() != null) {
            links = newLinkList();
            finder = new PageLinks(links, links::addOnce, url, facts.base(), findsAssets);
            page.sendTo(finder);
        }
        String title = words.takeTitle();
        String text = words.takeText();
        String media = facts.media().toString();
        List<String> content = List.of(title, Fingerprint.withoutTimings(facts.withoutFooterFigures(text)), media);
        Fingerprint.Builder fingerprint = new Fingerprint.Builder(url, facts.language());
        content.forEach(fingerprint::add);
        String canonical = facts.canonical();
        return new Reading(
                new Reading.Html(title, text, source.charset(), directives.noindex()),
                directives.appliedTo(links.kept()),
                links.leftOut(),
                fingerprint.build(),
                canonical == null
                        ? null
                        : links.resolveWhileThereIsRoom(finder.base(), canonical)
                                .orElse(null),
                content,
                digestOf(title, text, media, links.kept()));
    }

    private LinkList newLinkList() {
        LinkList links = source.newLinkList(url);
        refreshHeaders.forEach(header ->
                Refresh.inHeader(header).ifPresent(target -> links.addOnce(url, target, Link.Kind.PLAIN, false)));
        return links;
    }

    private static long digestOf(String title, String text, String media, List<Link> links) {
        String content = title + '\0' + Fingerprint.withoutTimings(text) + '\0' + media;
        long digest = ByteBuffer.wrap(Sha256.of(content.getBytes(UTF_8))).getLong();
        for (Link link : links) {
            digest = link.kind() == Link.Kind.ASSET
                    ? digest
                    : 31 * digest + link.key().low();
        }
        return digest;
    }
}
