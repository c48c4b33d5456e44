package weft.http.judge;

import java.io.ByteArrayOutputStream;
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

    public Optional<Objection> judgedBy(Expectation expected, Url reached) {
        return mayBePage ? expected.objectionTo(reached, bytes.toByteArray()) : Optional.empty();
    }
}
