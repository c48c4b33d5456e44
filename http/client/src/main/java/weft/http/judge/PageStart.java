package weft.http.judge;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Locale;
import java.util.Optional;
import weft.http.url.Url;

/** Collects the start of a body that may be a web page, as it is read. Not thread-safe. */
public final class PageStart {
    /** Many are read at once, and a sign-in page shows what it is long before this. */
    public static final int MOST_BYTES = 128 * 1024;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    private final boolean mayBePage;

    public PageStart(String contentType) {
        String type = contentType.toLowerCase(Locale.ROOT);
        this.mayBePage = type.isEmpty() || type.contains("html");
    }

    public void add(byte[] more, int offset, int length) {
        bytes.write(more, offset, mayBePage ? Math.min(length, MOST_BYTES - bytes.size()) : 0);
    }

    /** Reads the start at once, and returns a stream of the whole body. */
    public InputStream peekInto(InputStream body) throws IOException {
        byte[] start = body.readNBytes(mayBePage ? MOST_BYTES : 0);
        add(start, 0, start.length);
        return new SequenceInputStream(new ByteArrayInputStream(start), body);
    }

    public Optional<Objection> judgedBy(Expectation expected, Url reached) {
        return mayBePage ? expected.objectionTo(reached, bytes.toByteArray()) : Optional.empty();
    }
}
