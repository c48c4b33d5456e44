package weft.http;

import java.io.IOException;
import java.io.InputStream;

/**
 * A response whose body has yet to be read, from {@link Fetcher#open}. It holds a connection and one of the fetcher's
 * slots until its body has been read to the end, or it is closed.
 */
public final class OpenResponse extends ResponseHead implements AutoCloseable {
    private final InputStream body;
    private final Runnable close;

    OpenResponse(ResponseHead head, InputStream body, Runnable close) {
        super(head);
        this.body = body;
        this.close = close;
    }

    /**
     * The decoded body, which any thread may read. If it breaks off, a read throws {@link FetchException}, and the request
     * is not retried. To close it closes the response.
     */
    public InputStream body() {
        return body;
    }

    /** For any thread. A read that is under way, or comes later, throws an {@link IOException}. */
    @Override
    public void close() {
        close.run();
    }
}
