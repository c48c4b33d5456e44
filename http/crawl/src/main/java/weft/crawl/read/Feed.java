package weft.crawl.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Name;
import weft.crawl.markup.XmlScanner;
import weft.http.FetchException;
import weft.http.coding.GzipDecoder;
import weft.http.text.BodyText;
import weft.http.text.MediaType;
import weft.http.url.Url;

/** A body that may be a sitemap or a feed, which only its content can tell. It is unzipped as it is read. */
final class Feed {
    private static final MediaType XML = new MediaType("application/xml", null);
    private static final Pattern URL_FIRST = Pattern.compile("(?i)\\s*+https?://");
    private static final int SNIFFED_BYTES = 1024;
    private static final int BEST_COMPRESSION = 1032;

    private final byte[] body;
    private final boolean zipped;
    private final BodyText decoding;
    private final String start;

    /** @param mayBeZipped whether there is memory for what a small body can unzip to */
    Feed(byte[] body, MediaType type, boolean mayBeZipped) throws IOException {
        this.body = body;
        this.zipped = mayBeZipped && body.length > 2 && body[0] == 0x1F && body[1] == (byte) 0x8B;
        try (InputStream in = bytes()) {
            byte[] first = in.readNBytes(SNIFFED_BYTES);
            // The charset of a type that is wrong is no more than the server's default.
            this.decoding = BodyText.of(type.isXml() && !zipped ? type : XML, first);
            this.start = decoding.decode(first);
        }
    }

    boolean isZipped() {
        return zipped;
    }

    boolean startsWithUrl() {
        return URL_FIRST.matcher(start).lookingAt();
    }

    /** Null if the body is no XML. */
    @Nullable
    Name root() throws IOException {
        if (startsWithUrl() || !(start.isBlank() || start.contains("<"))) {
            return null;
        }
        try (Reader xml = decoding.reader(bytes())) {
            return XmlScanner.rootOf(xml);
        }
    }

    /** Returns null if there is no root, and no line is a URL either. */
    @Nullable
    Reading read(@Nullable Name root, Url url, Directives directives) throws IOException {
        LinkList links = LinkList.forFeed(url, zipped ? (long) BEST_COMPRESSION * body.length : body.length);
        try (Reader text = decoding.reader(bytes())) {
            if (root == null) {
                FeedReader.readLines(text, links);
            } else {
                FeedReader.readXml(text, root, url, links);
            }
        }
        if (root == null && links.kept().isEmpty()) {
            return null;
        }
        Fingerprint.Builder fingerprint = new Fingerprint.Builder(url, "");
        links.kept().forEach(link -> fingerprint.add(link.url().toString()));
        return new Reading(null, directives.appliedTo(links.kept()), links.leftOut(), fingerprint.build());
    }

    private InputStream bytes() {
        InputStream raw = new ByteArrayInputStream(body);
        return zipped ? new Limited(new GzipDecoder(raw)) : raw;
    }

    private static final class Limited extends InputStream {
        private final InputStream unzipped;
        private long left = Format.LARGEST_FEED;

        Limited(InputStream unzipped) {
            this.unzipped = unzipped;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = unzipped.read(into, offset, length);
            left -= Math.max(count, 0);
            if (left < 0) {
                throw new FetchException(FetchException.Code.TOO_LARGE, "The sitemap is over 50 MiB");
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            unzipped.close();
        }
    }
}
