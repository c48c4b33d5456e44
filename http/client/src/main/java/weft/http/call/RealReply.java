package weft.http.call;

import java.io.InputStream;
import org.eclipse.jetty.http.HttpFields;

/** What is inside a {@code Reply}. It holds its connection and its slot until it is closed. For one thread at a time. */
public final class RealReply implements AutoCloseable {
    private final ReplyHead head;
    private final InputStream body;
    private final Runnable abort;
    private final Runnable release;
    private boolean closed;

    public RealReply(ReplyHead head, InputStream body, Runnable abort, Runnable release) {
        this.head = head;
        this.body = body;
        this.abort = abort;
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

    /** The same response, read and closed in another way. {@code closing} has to close this one. */
    public RealReply wrapped(InputStream other, Runnable closing) {
        return new RealReply(head, other, abort, closing);
    }

    /** {@code onClose} runs while this is still open. */
    public RealReply withBody(InputStream other, Runnable onClose) {
        return wrapped(other, () -> {
            try {
                onClose.run();
            } finally {
                close();
            }
        });
    }

    /** {@code action} runs once this is closed. */
    public RealReply thenOnClose(Runnable action) {
        return wrapped(body, () -> {
            try {
                close();
            } finally {
                action.run();
            }
        });
    }

    /** Fails a read that waits for the server. For any thread. */
    public void abort() {
        abort.run();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            release.run();
        }
    }
}
