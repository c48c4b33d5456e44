package weft.crawl.read;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.HtmlTree;
import weft.crawl.markup.Markup;
import weft.crawl.markup.XmlScanner;
import weft.crawl.text.MainContent;
import weft.crawl.text.Markdown;
import weft.crawl.text.PlainText;
import weft.http.text.BodyText;
import weft.http.text.MediaType;
import weft.http.url.Url;

/** A page's bytes, and the way to read them. */
public final class PageSource {
    private final byte[] body;
    private final BodyText decoding;
    private final boolean isXhtml;

    /** @param root the body's first element, if it begins as XML does */
    PageSource(byte[] body, MediaType type, Markup.@Nullable Name root) {
        this.body = body;
        this.isXhtml = isXhtml(type, root);
        this.decoding = BodyText.of(isXhtml ? type : new MediaType("text/html", type.charset()), body);
    }

    public static PageSource ofStored(byte[] body, String contentType) throws IOException {
        MediaType type =
                MediaType.of(contentType.isEmpty() ? Map.of() : Map.of("content-type", List.of(contentType)), body);
        return new PageSource(body, type, type.isXml() ? new Feed(body, type, false).root() : null);
    }

    /** What is called XHTML but lacks its namespace was written as HTML. */
    static boolean isXhtml(MediaType type, Markup.@Nullable Name root) {
        return type.isXml() && root != null && root.namespace().equals(Markup.HTML);
    }

    /** The page's links, and what it loads. */
    public List<Link> links(Url url) throws IOException {
        return new PageReader(this, url, Directives.none(), List.of(), true)
                .read()
                .links();
    }

    /** The page's links and assets that no browser could follow, such as {@code http://exa mple.com/}. */
    public Set<String> malformedLinks(Url url) throws IOException {
        Markup page = markup();
        PageFacts facts = new PageFacts(Directives.none());
        page.sendTo(facts);
        LinkList links = newLinkList(url);
        page.sendTo(new PageLinks(links, url, facts.base(), true));
        return links.malformed();
    }

    public String text(Url url, boolean asMarkdown, boolean mainOnly) throws IOException {
        Markup whole = markup();
        Markup wanted = mainOnly ? MainContent.of(whole) : whole;
        if (!asMarkdown) {
            PlainText text = new PlainText();
            wanted.sendTo(text);
            return text.takeText();
        }
        PageFacts facts = new PageFacts(Directives.none());
        whole.sendTo(facts);
        LinkList links = newLinkList(url);
        Url base = links.rebase(url, Objects.requireNonNullElse(facts.base(), ""));
        Markdown markdown = new Markdown(reference -> links.resolveWhileThereIsRoom(base, reference));
        wanted.sendTo(markdown);
        return markdown.take();
    }

    /** A tree, if that is not too heavy. Otherwise each pass reads the bytes afresh. */
    Markup markup() {
        if (isXhtml) {
            return handler -> XmlScanner.scan(decoding.reader(body), handler, body.length);
        }
        Optional<HtmlTree> tree =
                body.length <= HtmlTree.LARGEST_PAGE ? HtmlTree.of(decoding.decode(body)) : Optional.empty();
        return tree.isPresent() ? tree.get() : handler -> HtmlScanner.scan(decoding.reader(body), handler, body.length);
    }

    LinkList newLinkList(Url url) {
        return LinkList.forPage(url, body.length, decoding.encoding());
    }

    Charset charset() {
        return decoding.encoding().charset();
    }
}
