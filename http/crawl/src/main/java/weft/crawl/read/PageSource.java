package weft.crawl.read;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.Recording;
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
    PageSource(byte[] body, MediaType type, @Nullable Name root) {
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
    static boolean isXhtml(MediaType type, @Nullable Name root) {
        return type.isXml() && root != null && root.isHtml();
    }

    /** The page's links, and what it loads. */
    public List<Link> links(Url url) throws IOException {
        return new PageReader(this, url, Directives.none(), List.of(), true)
                .read()
                .links();
    }

    /** Like {@link #links}, with each link's text and fragment, and with those that are no web addresses. */
    public List<Mentions.Mention> mentions(Url url) throws IOException {
        PageFacts facts = new PageFacts(Directives.none());
        List<Mentions.Mention> mentions = mentions(url, null, facts);
        return facts.base() == null ? mentions : mentions(url, facts.base(), facts);
    }

    private List<Mentions.Mention> mentions(Url url, @Nullable String base, PageFacts facts) throws IOException {
        LinkList links = newLinkList(url);
        Mentions mentions = new Mentions(links);
        markup().sendTo(mentions.and(new PageLinks(links, mentions, url, base, true))
                .and(facts));
        return mentions.take();
    }

    /** Gives each name that a fragment can lead to. */
    public void forEachAnchor(Consumer<String> action) throws IOException {
        markup().sendTo((name, attributes) -> {
            if (attributes.has("id")) {
                action.accept(attributes.get("id"));
            }
            if (name.is("a") && attributes.has("name")) {
                action.accept(attributes.get("name"));
            }
        });
    }

    public String text(Url url, boolean asMarkdown, boolean mainOnly) throws IOException {
        if (!asMarkdown) {
            PlainText text = new PlainText();
            (mainOnly ? MainContent.of(markup()) : markup()).sendTo(text);
            return text.takeText();
        }
        // A base holds for the links before it too, so the writing takes a second pass.
        PageFacts facts = new PageFacts(Directives.none());
        Markup whole = handler -> markup().sendTo(handler.and(facts));
        Markup wanted = mainOnly ? MainContent.of(whole) : Recording.of(whole);
        LinkList links = newLinkList(url);
        Url base = links.rebase(url, Objects.requireNonNullElse(facts.base(), ""));
        Markdown markdown = new Markdown(reference -> links.resolveWhileThereIsRoom(base, reference));
        wanted.sendTo(markdown);
        return markdown.take();
    }

    /** Each pass reads the bytes afresh. */
    Markup markup() {
        return isXhtml
                ? handler -> XmlScanner.scan(decoding.reader(body), handler, body.length)
                : handler -> HtmlScanner.scan(decoding.reader(body), handler, body.length);
    }

    LinkList newLinkList(Url url) {
        return LinkList.forPage(url, body.length, decoding.encoding());
    }

    Charset charset() {
        return decoding.encoding().charset();
    }
}
