package weft.http.body;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;

/** A body that the user's code writes as it goes out. */
public final class WrittenContent implements Content {
    /** Writes all of the body. */
    public interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Writer writer;
    private final long length;
    private final boolean replayable;

    /** Shared with its copies, which have the same writer. */
    private final AtomicBoolean begun;

    public WrittenContent(Writer writer) {
        this(writer, UNKNOWN_LENGTH, false, new AtomicBoolean());
    }

    private WrittenContent(Writer writer, long length, boolean replayable, AtomicBoolean begun) {
        this.writer = writer;
        this.length = length;
        this.replayable = replayable;
        this.begun = begun;
    }

    /** For a request whose body {@linkplain Content#isSpent is spent}. */
    public static IllegalStateException sentBefore() {
        return new IllegalStateException(
                "The request's body has been sent before, and cannot be read again. Use bytes, a file, or a replayable writer");
    }

    public WrittenContent withLength(long bytes) {
        return new WrittenContent(writer, bytes, replayable, begun);
    }

    public WrittenContent replayable() {
        return new WrittenContent(writer, length, true, begun);
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        if (begun.getAndSet(true) && !replayable) {
            throw sentBefore();
        }
        writer.writeTo(out);
    }

    @Override
    public boolean isSpent() {
        return !replayable && begun.get();
    }
}
