package weft.crawl.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Reads an HTML page as a browser does, but runs no script. */
final class HtmlReader {
    /** To a browser, each of these labels means a superset. */
    private static final Map<String, String> SUPERSETS = Map.of(
            "ISO-8859-1", "windows-1252",
            "US-ASCII", "windows-1252",
            "ISO-8859-9", "windows-1254",
            "GB2312", "GBK",
            "Shift_JIS", "windows-31j",
            "EUC-KR", "x-windows-949");

    private static final Pattern NOFOLLOW = Pattern.compile("(?i)(^|[\\s,])nofollow([\\s,]|$)");
    private static final Pattern SEQUENCE = Pattern.compile("(?i)(^|\\s)(next|prev)(\\s|$)");
    private static final Pattern FEED_TYPE = Pattern.compile("(?i)application/(rss|atom)\\+xml");
    private static final Pattern REFRESH =
            Pattern.compile("(?is)\\s*+[\\d.]++\\s*+[;,\\s]\\s*+(?:url\\s*+=\\s*+)?['\"]?([^'\"]+)");

    private record Reference(String href, Link.Kind kind, boolean nofollow) {}

    private final Directives directives;
    private final Set<Reference> references = new LinkedHashSet<>();

    /** A gallery's pages differ in nothing else. */
    private final StringBuilder media = new StringBuilder();

    private @Nullable String base;

    private HtmlReader(Directives directives) {
        this.directives = directives;
    }

    /** @param declared the charset in Content-Type */
    static Reading read(byte[] body, @Nullable Charset declared, Url url, Directives directives) throws IOException {
        Document document =
                parse(body, declared == null ? null : SUPERSETS.getOrDefault(declared.name(), declared.name()));
        String superset = SUPERSETS.get(document.charset().name());
        return new HtmlReader(directives).read(superset == null ? document : parse(body, superset), url);
    }

    private static Document parse(byte[] body, @Nullable String charset) throws IOException {
        return Jsoup.parse(new ByteArrayInputStream(body), charset, "");
    }

    private Reading read(Document document, Url url) {
        document.traverse((node, _) -> {
            if (node instanceof Element element) {
                visit(element);
            }
        });
        Charset charset = document.charset();
        Url from = base == null ? url : resolve(url, base, charset).orElse(url);
        List<Link> links = new ArrayList<>(references.size());
        for (Reference reference : references) {
            resolve(from, reference.href, charset)
                    .map(target -> Link.to(target, reference.kind))
                    .ifPresent(link -> links.add(reference.nofollow ? link.asNofollow() : link));
        }
        String title = document.title();
        String text = document.body().text();
        String language = document.children().attr("lang");
        return new Reading(
                new Reading.Html(title, text, charset, directives.noindex()),
                directives.appliedTo(links),
                null,
                Fingerprint.of(title + " " + text + media, url, language));
    }

    private void visit(Element element) {
        switch (element.normalName()) {
            case "a", "area" -> refer(element, "href", Link.Kind.PLAIN);
            case "frame", "iframe" -> refer(element, "src", Link.Kind.PLAIN);
            case "img", "video", "audio", "source" -> media.append(' ').append(element.attr("src"));
            case "base" -> base = base == null && element.hasAttr("href") ? element.attr("href") : base;
            case "link" -> visitLink(element);
            case "meta" -> visitMeta(element);
            default -> {}
        }
    }

    private void visitLink(Element link) {
        if (FEED_TYPE.matcher(link.attr("type")).lookingAt() || link.attr("rel").equalsIgnoreCase("sitemap")) {
            refer(link, "href", Link.Kind.LIST);
        } else if (SEQUENCE.matcher(link.attr("rel")).find()) {
            refer(link, "href", Link.Kind.PLAIN);
        }
    }

    private void visitMeta(Element meta) {
        directives.addMeta(meta.attr("name"), meta.attr("content"));
        if (meta.attr("http-equiv").equalsIgnoreCase("refresh")) {
            Matcher refresh = REFRESH.matcher(meta.attr("content"));
            if (refresh.lookingAt()) {
                references.add(new Reference(refresh.group(1), Link.Kind.PLAIN, false));
            }
        }
    }

    private void refer(Element element, String attribute, Link.Kind kind) {
        if (element.hasAttr(attribute)) {
            String rel = element.attr("rel");
            String href = element.attr(attribute);
            int fragment = href.indexOf('#');
            references.add(new Reference(
                    fragment < 0 ? href : href.substring(0, fragment + 1),
                    kind,
                    !rel.isEmpty() && NOFOLLOW.matcher(rel).find()));
        }
    }

    /** What is no http or https URL, such as mailto:, is no link to a crawler. */
    static Optional<Url> resolve(Url from, String href, Charset charset) {
        try {
            return Optional.of(from.resolve(href, charset));
        } catch (InvalidUrlException _) {
            return Optional.empty();
        }
    }
}
