package weft.crawl.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Locale;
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

    public static Format of(String contentType, Url url, Link.Kind kind) {
        String type = contentType.split("[;,]", 2)[0].strip().toLowerCase(Locale.ROOT);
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

    /**
     * Returns null if the body is no page, sitemap or feed after all.
     *
     * @throws FetchException if it unzips to over the limit
     */
    public @Nullable Reading read(byte[] body, @Nullable Charset declared, Url url, Directives directives)
            throws IOException {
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
