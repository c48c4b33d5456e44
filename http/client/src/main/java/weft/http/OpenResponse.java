package weft.http;

import java.io.IOException;
import java.io.InputStream;
import weft.http.call.FetchCancellation;

/**
 * A response whose body has yet to be read, from {@link Fetcher#open}. It holds a connection until its body has been read to
 * the end, or it is closed. It holds one of the fetcher's slots too, unless nobody reads it for three seconds.
 */
public final class OpenResponse extends ResponseHead implements AutoCloseable {
    private final InputStream body;
    private final Runnable close;
    private final FetchCancellation cancellation;

    OpenResponse(ResponseHead head, InputStream body, Runnable close, FetchCancellation cancellation) {
        super(head);
        this.body = body;
        this.close = close;
        this.cancellation = cancellation;
    }

    /**
     * The decoded body, which any thread may read. If it breaks off, a read throws {@link FetchException}, and the request
     * is not retried. To close it closes the response.
     */
    public InputStream body() {
        return body;
    }

    /** Lets the body take longer than the {@linkplain Request#timeout request's time-out}, which so holds for the headers alone. */
    public void cancelTimeout() {
        cancellation.liftDeadline();
    }

    /** Thread-safe. A read that is under way, or comes later, throws an {@link IOException}. */
    @Override
    public void close() {
        close.run();
    }
}
