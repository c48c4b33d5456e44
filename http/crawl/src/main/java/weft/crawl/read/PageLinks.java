package weft.crawl.read;

import java.io.IOException;
import java.io.Reader;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.http.url.Url;

/** Finds the places that a page leads to. */
final class PageLinks implements Markup.Handler {
    private static final Pattern NOFOLLOW = word("nofollow");
    private static final Pattern SEQUENCE = word("next|prev|previous");
    private static final Pattern SITEMAP = word("sitemap");
    private static final Pattern FEED_TYPE = Pattern.compile("(?i)\\s*+application/(rss|atom)\\+xml");

    /** A base in any other scheme is obeyed, and then no relative link is one to crawl. */
    private static final Set<String> BASE_SCHEMES = Set.of("", "http", "https", "data", "javascript");

    private static final int DEEPEST_SRCDOC = 3;
    private static final int LONGEST_SRCDOC_TAG = 1 << 20;

    /** Takes each link as it is written. */
    interface Sink {
        void add(@Nullable Url base, String href, Link.Kind kind, boolean nofollow);
    }

    private final LinkList links;
    private final Sink sink;
    private final Templates templates = new Templates();
    private final @Nullable Url base;
    private final int srcdocDepth;
    private final @Nullable PageAssets assets;

    /** A refresh is resolved as soon as it is parsed, so a later base does not hold for it. */
    private @Nullable Url baseSoFar;

    PageLinks(LinkList links, Sink sink, Url page, @Nullable String baseHref, boolean findsAssets) {
        this(links, sink, page, baseHref, findsAssets, 0);
    }

    private PageLinks(
            LinkList links,
            Sink sink,
            @Nullable Url fallback,
            @Nullable String baseHref,
            boolean findsAssets,
            int srcdocDepth) {
        this.links = links;
        this.sink = sink;
        this.baseSoFar = fallback;
        this.srcdocDepth = srcdocDepth;
        if (baseHref == null) {
            this.base = fallback;
        } else {
            this.base = BASE_SCHEMES.contains(LinkList.schemeOf(baseHref)) ? links.rebase(fallback, baseHref) : null;
        }
        this.assets =
                findsAssets ? new PageAssets(reference -> sink.add(base, reference, Link.Kind.ASSET, false)) : null;
    }

    @Nullable
    Url base() {
        return base;
    }

    private static Pattern word(String alternatives) {
        return Pattern.compile("(?i)(?<![^\\s,])(" + alternatives + ")(?![^\\s,])");
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        templates.start(name, attributes);
        if (!templates.isShown()) {
            return;
        }
        if (assets != null) {
            assets.start(name, attributes);
        }
        if (name.is(Markup.SVG, "a")) {
            refer(attributes, attributes.has("href") ? "href" : "xlink:href", Link.Kind.PLAIN);
        } else if (name.isHtml()) {
            switch (name.local()) {
                case "a", "area" -> refer(attributes, "href", Link.Kind.PLAIN);
                case "frame", "iframe" -> visitFrame(name, attributes);
                case "link" -> visitLink(attributes);
                case "meta" -> visitMeta(attributes);
                case "base" -> baseSoFar = attributes.has("href") && templates.isOutside() ? base : baseSoFar;
                default -> {}
            }
        }
    }

    @Override
    public void text(String text) {
        if (assets != null) {
            assets.text(text);
        }
    }

    @Override
    public void end(Name name) {
        if (assets != null) {
            assets.end(name);
        }
        templates.end(name);
    }

    /** An iframe shows its srcdoc in place of its src. */
    private void visitFrame(Name name, Attributes frame) throws IOException {
        if (!name.is("iframe") || !frame.has("srcdoc")) {
            if (!frame.get("src").isEmpty()) {
                refer(frame, "src", Link.Kind.PLAIN);
            }
        } else if (srcdocDepth < DEEPEST_SRCDOC) {
            Markup inner = handler -> HtmlScanner.scan(Reader.of(frame.get("srcdoc")), handler, LONGEST_SRCDOC_TAG);
            PageFacts facts = new PageFacts(Directives.none());
            inner.sendTo(facts);
            inner.sendTo(new PageLinks(links, sink, base, facts.base(), assets != null, srcdocDepth + 1));
        }
    }

    private void visitLink(Attributes link) {
        if (FEED_TYPE.matcher(link.get("type")).lookingAt()
                || SITEMAP.matcher(link.get("rel")).find()) {
            refer(link, "href", Link.Kind.LIST);
        } else if (SEQUENCE.matcher(link.get("rel")).find()) {
            refer(link, "href", Link.Kind.PLAIN);
        }
    }

    private void visitMeta(Attributes meta) {
        if (meta.get("http-equiv").equalsIgnoreCase("refresh")) {
            Refresh.targetOf(meta.get("content"))
                    .ifPresent(target -> sink.add(baseSoFar, target, Link.Kind.PLAIN, false));
        }
    }

    private void refer(Attributes element, String attribute, Link.Kind kind) {
        if (element.has(attribute)) {
            String rel = element.get("rel");
            sink.add(
                    base,
                    element.get(attribute),
                    kind,
                    !rel.isEmpty() && NOFOLLOW.matcher(rel).find());
        }
    }
}
