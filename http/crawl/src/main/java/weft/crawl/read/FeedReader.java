package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import crawlercommons.sitemaps.AbstractSiteMap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.select.Evaluator;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;
import weft.http.url.ListedUrl;
import weft.http.url.Url;

/**
 * Reads sitemaps, and RSS and Atom feeds. It uses jsoup's XML parser, because crawler-commons' own stops at a bare
 * ampersand, and drops the links that {@code java.net.URI} refuses.
 */
final class FeedReader {
    private static final Pattern ROOT = Pattern.compile("(\\w+:)?(urlset|sitemapindex|rss|rdf|feed)");
    private static final String ENTRIES = "*|url:has(> *|loc), *|sitemap, *|item, *|entry";
    private static final String ATOM_LINKS = "> *|link[href]:not([rel]), > *|link[href][rel=alternate]";

    private FeedReader() {}

    /** Returns null if the body is some other XML. */
    static @Nullable Reading readXml(byte[] body, Url url, Directives directives) throws IOException {
        Element root = Jsoup.parse(new ByteArrayInputStream(body), null, "", Parser.xmlParser())
                .firstElementChild();
        if (root == null || !ROOT.matcher(root.normalName()).matches()) {
            return null;
        }
        Evaluator atomLinks = Selector.evaluatorOf(ATOM_LINKS);
        List<Link> links = new ArrayList<>();
        for (Element entry : root.select(ENTRIES)) {
            Element atomLink = entry.selectFirst(atomLinks);
            String href = atomLink != null ? atomLink.attr("href") : field(entry, "loc", "link", "guid");
            Link.Kind kind = entry.tag().localName().equals("sitemap") ? Link.Kind.LIST : Link.Kind.PLAIN;
            if (atomLink != null || !field(entry, "loc", "link").isEmpty() || href.startsWith("http")) {
                HtmlReader.resolve(url, href, UTF_8)
                        .ifPresent(target -> links.add(Link.to(target, kind).changedAt(changedAt(entry))));
            }
        }
        return reading(links, url, directives);
    }

    /** A sitemap may be a URL to a line. Returns null if no line is one. */
    static @Nullable Reading readText(byte[] body, Url url, Directives directives) {
        List<Link> links = new String(body, UTF_8)
                .lines()
                .flatMap(line -> Url.tryParse(ListedUrl.trim(line)).stream())
                .map(target -> Link.to(target, Link.Kind.PLAIN))
                .toList();
        return links.isEmpty() ? null : reading(links, url, directives);
    }

    private static Reading reading(List<Link> links, Url url, Directives directives) {
        String content = links.stream().map(link -> link.url().toString()).collect(Collectors.joining(" "));
        return new Reading(null, directives.appliedTo(links), null, Fingerprint.of(content, url, ""));
    }

    private static long changedAt(Element entry) {
        String iso = field(entry, "lastmod", "updated", "date");
        String mailStyle = field(entry, "pubDate");
        ZonedDateTime time = !iso.isEmpty()
                ? AbstractSiteMap.convertToZonedDateTime(iso)
                : mailStyle.isEmpty() ? null : AbstractSiteMap.parseRSSTimestamp(mailStyle);
        return time == null || Math.abs(time.getYear()) > 9999
                ? 0
                : time.toInstant().toEpochMilli();
    }

    /** The text of the first of these children that has any. */
    private static String field(Element entry, String... names) {
        for (String name : names) {
            for (Element child : entry.children()) {
                if (child.tag().localName().equalsIgnoreCase(name) && child.hasText()) {
                    return child.text();
                }
            }
        }
        return "";
    }
}
