package weft.crawl.read;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Name;
import weft.http.FetchException;
import weft.http.text.MediaType;
import weft.http.url.Url;

/** What a body is taken for, before it is read. Its content has the last word. */
public enum Format {
    /** A page, or something that the server gave no type. */
    HTML,
    /** A sitemap or a feed, in XML or as lines, and perhaps gzipped. */
    FEED,
    OTHER;

    /** The size of a feed, which is the limit of the sitemap protocol. */
    public static final int LARGEST_FEED = 50 << 20;

    private static final String XHTML = "application/xhtml+xml";
    private static final Pattern FEED_FILE =
            Pattern.compile("(?i)(.*\\.(xml|rss|atom|rdf)|sitemap.*\\.txt)(\\.gz)?|sitemap.*\\.gz");
    private static final Pattern NEVER_A_FEED = Pattern.compile("(image|audio|video|font)/.*|application/(pdf|zip)");

    /** The headers are the response's, by their names in lower case. */
    public static Format of(Map<String, List<String>> headers, Url url, Link.Kind kind) {
        MediaType type = MediaType.of(headers);
        String file = url.path().substring(url.path().lastIndexOf('/') + 1);
        if (kind == Link.Kind.LIST || FEED_FILE.matcher(file).matches()) {
            return FEED;
        }
        if (type.isHtml() || type.essence().equals(XHTML)) {
            return HTML;
        }
        if (NEVER_A_FEED.matcher(type.essence()).matches()) {
            return OTHER;
        }
        if (type.isXml() || kind == Link.Kind.SEED) {
            return FEED;
        }
        return type.isUnknown() ? HTML : OTHER;
    }

    /** Whether the server says outright that it is a page. */
    public static boolean isDeclaredPage(Map<String, List<String>> headers) {
        MediaType type = MediaType.of(headers);
        return type.isHtml() || type.essence().equals(XHTML);
    }

    /** The most heap that {@link #read} and its result take, beside the body itself. */
    public long memoryNeeded(long bodyLength) {
        long treeTextAndLinks = Math.min(80 * bodyLength, (64 << 20) + 4 * bodyLength);
        long unzippedLinks = this == FEED ? Math.min(2000 * bodyLength, 80 << 20) : 0;
        return (2 << 20) + Math.max(treeTextAndLinks, unzippedLinks);
    }

    /**
     * Returns null if the body is no page, sitemap or feed after all.
     *
     * @param maxPageSize holds if what was taken for a feed turns out to be a page
     * @throws FetchException if the body is over its limit
     */
    public @Nullable Reading read(
            byte[] body,
            Map<String, List<String>> headers,
            Url url,
            Set<String> robotNames,
            int maxPageSize,
            boolean findsAssets)
            throws IOException {
        Directives directives = new Directives(robotNames, headers.getOrDefault("x-robots-tag", List.of()));
        MediaType type = MediaType.of(headers, body);
        Feed feed = new Feed(body, type, this == FEED);
        Name root = feed.root();
        if (root == null ? this == FEED && feed.startsWithUrl() : FeedReader.isRoot(root)) {
            return feed.read(root, url, directives);
        }

        if (feed.isZipped()
                || !(PageSource.isXhtml(type, root)
                        || type.isHtml()
                        || type.essence().equals(XHTML))) {
            return this == FEED && root == null ? feed.read(null, url, directives) : null;
        }
        if (body.length > maxPageSize) {
            throw new FetchException(FetchException.Code.TOO_LARGE, "The page is over " + maxPageSize + " bytes");
        }
        return new PageReader(
                        new PageSource(body, type, root),
                        url,
                        directives,
                        headers.getOrDefault("refresh", List.of()),
                        findsAssets)
                .read();
    }
}
