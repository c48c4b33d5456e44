package weft.http.call;

import java.io.InputStream;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import weft.Weft;

/** What is inside a {@code Reply}. It holds its connection and its slot until it is closed. Not thread-safe. */
public final class RealReply implements AutoCloseable {
    private final ReplyHead head;
    private final InputStream body;

    private final Runnable release;
    private boolean closed;

    public RealReply(ReplyHead head, InputStream body, Runnable release) {
        this.head = head;
        this.body = body;

        this.release = release;
    }

    public ReplyHead head() {
        return head;
    }

    public int status() {
        return head.status();
    }

    public HttpFields fields() {
        return head.fields();
    }

    public InputStream body() {
        return body;
    }

    /** {@code onClose} runs while this is still open. */
    public RealReply withBody(InputStream other, Runnable onClose) {
        return new RealReply(head, other, () -> {
            try {
                onClose.run();
            } finally {
                close();
            }
        });
    }

    /** {@code action} runs once this is closed. */
    public RealReply thenOnClose(Runnable action) {
        return new RealReply(head, body, () -> {
            try {
                close();
            } finally {
                action.run();
            }
        });
    }

    /** Does some work, and closes this reply if that throws. */
    public <T extends @Nullable Object, X extends Exception> T closedOnFailure(Weft.Computation<T, X> work) throws X {
        try {
            return work.compute();
        } catch (Throwable thrown) {
            close();
            throw thrown;
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            release.run();
        }
    }
}
