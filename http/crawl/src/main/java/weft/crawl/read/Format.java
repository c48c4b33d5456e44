package weft.crawl.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.url.Url;

/** What a body is taken for, before it is read. */
public enum Format {
    HTML,
    /** A sitemap or a feed, in XML or as lines, and perhaps gzipped. */
    FEED,
    /** The server did not say. */
    UNTYPED,
    OTHER;

    /** The size of a feed, which is the limit of the sitemap protocol. */
    public static final int LARGEST_FEED = 50 << 20;

    private static final Pattern XML_TYPE = Pattern.compile("(text|application)/(x-)?((rss|atom|rdf)\\+)?xml");
    private static final Pattern MARKUP = Pattern.compile("(\u00EF\u00BB\u00BF)?\\s*<");

    /** Servers often call a feed HTML. */
    private static final Pattern FEED_START =
            Pattern.compile("(\u00EF\u00BB\u00BF)?(\\s|<[?!][^>]*+>)*+<(urlset|sitemapindex|rss|feed|rdf:RDF)\\b");

    /** @param headers the response's, by their names in lower case */
    public static Format of(Map<String, List<String>> headers, Url url, Link.Kind kind) {
        String type = contentType(headers).split("[;,]", 2)[0].strip().toLowerCase(Locale.ROOT);
        if (type.equals("text/html") || type.equals("application/xhtml+xml")) {
            return HTML;
        }
        boolean namedAsList = kind != Link.Kind.PLAIN || url.path().endsWith(".xml.gz");
        if (XML_TYPE.matcher(type).matches()
                || (namedAsList && type.matches("text/plain|application/((x-)?gzip|octet-stream)"))) {
            return FEED;
        }
        return type.isEmpty() ? UNTYPED : OTHER;
    }

    private static String contentType(Map<String, List<String>> headers) {
        return headers.getOrDefault("content-type", List.of("")).getFirst();
    }

    /** The most heap that {@link #read} and its result take, beside the body itself. */
    public long memoryNeeded(long bodyLength) {
        return (1 << 20) + 8 * bodyLength;
    }

    /**
     * Returns null if the body is no page, sitemap or feed after all.
     *
     * @param maxPageSize holds if what was taken for a feed turns out to be a page
     * @throws FetchException if the body is over its limit
     */
    public @Nullable Reading read(
            byte[] body, Map<String, List<String>> headers, Url url, Set<String> robotNames, int maxPageSize)
            throws IOException {
        Directives directives = new Directives(robotNames, headers.getOrDefault("x-robots-tag", List.of()));
        String[] charset = contentType(headers).split("(?i);\\s*charset=[\"']?", 2);
        Charset declared = charset.length == 2 ? Charset.forName(charset[1].split("[\"';]", 2)[0], null) : null;
        String start = new String(body, 0, Math.min(body.length, 1024), ISO_8859_1);
        if (this == FEED && start.startsWith("\037\213")) {
            return readFeed(gunzip(body), url, directives);
        }
        if (this == FEED || FEED_START.matcher(start).lookingAt()) {
            return readFeed(body, url, directives);
        }
        return this == HTML || MARKUP.matcher(start).lookingAt()
                ? HtmlReader.read(body, declared, url, directives)
                : null;
    }

    private static @Nullable Reading readFeed(byte[] body, Url url, Directives directives) throws IOException {
        boolean isXml = new String(body, 0, Math.min(body.length, 1024), ISO_8859_1).contains("<");
        return isXml ? FeedReader.readXml(body, url, directives) : FeedReader.readText(body, url, directives);
    }

    private static byte[] gunzip(byte[] body) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            byte[] plain = in.readNBytes(LARGEST_FEED);
            if (in.read() >= 0) {
                throw new FetchException(FetchException.Code.TOO_LARGE, "The sitemap is over 50 MiB");
            }
            return plain;
        }
    }
}
