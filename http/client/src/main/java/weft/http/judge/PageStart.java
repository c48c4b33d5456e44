package weft.http.judge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Locale;
import java.util.Optional;
import weft.http.url.Url;

/** Collects the start of a body, as it is read, to have it judged. Not thread-safe. */
public final class PageStart {
    /** Many are read at once, and a sign-in page shows what it is long before this. */
    public static final int MOST_BYTES = 128 * 1024;

    /** Of a body whose type is not a page's. */
    private static final int BYTES_SNIFFED = 4096;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    private final boolean calledHtml;
    private final int most;

    public PageStart(String contentType) {
        this.calledHtml =
                contentType.isEmpty() || contentType.toLowerCase(Locale.ROOT).contains("text/html");
        this.most = calledHtml ? MOST_BYTES : BYTES_SNIFFED;
    }

    public void add(byte[] more, int offset, int length) {
        bytes.write(more, offset, Math.min(length, most - bytes.size()));
    }

    /** Reads the start at once, and returns a stream of the whole body. */
    public InputStream peekInto(InputStream body) throws IOException {
        byte[] start = body.readNBytes(most);
        add(start, 0, start.length);
        return new SequenceInputStream(new ByteArrayInputStream(start), body);
    }

    public Optional<Objection> judgedBy(Expectation expected, Url reached) {
        return expected.objectionTo(reached, bytes.toByteArray(), calledHtml);
    }
}
