package weft.http.wire;

import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.hub.Clause;

/** One HTTP connection to an origin. It carries one request at a time, or over HTTP/2 many. */
public abstract class HttpConnection {
    private final HubEndPoint socket;

    public HttpConnection(HubEndPoint socket) {
        this.socket = socket;
    }

    /** What to wait on until the server says that it takes requests; or null once it has, or has closed. */
    public @Nullable Clause opening() {
        return null;
    }

    /** How long the server says that it keeps the connection while that is idle. */
    public @Nullable Duration keepAliveTimeout() {
        return null;
    }

    /** Does not switch. */
    public abstract Transfer send(Message message, Receiver receiver);

    /** How many requests it can carry at once. */
    public abstract int capacity();

    public abstract boolean isHttp2();

    final @Nullable SSLSession tlsSession() {
        return socket.getConnection() instanceof TlsConnection tls
                ? tls.getSSLEngine().getSession()
                : null;
    }

    /** Jetty's HTTP/2 takes a failed read for the end of the stream. */
    public final Throwable tlsFailureOr(Throwable cause) {
        SSLException failure = socket.getConnection() instanceof TlsConnection tls ? tls.failure() : null;
        return failure != null ? failure : cause;
    }

    /** Whether it takes new requests. */
    public boolean isOpen() {
        return socket.isWritable();
    }

    public final void whenClosed(Runnable listener) {
        socket.whenClosed(listener);
    }

    /** See {@link HubEndPoint#moveHere}. */
    public final void moveHere() {
        socket.moveHere();
    }

    /** Begins to read. */
    public final void start() {
        socket.whenFailed(this::abort);
        socket.onOpen();
        socket.getConnection().onOpen();
    }

    /** Fails the requests in flight, and does not wait for the peer's half of a TLS goodbye. */
    public final void close() {
        abort(new ClosedChannelException());
    }

    /** Closes it, and fails the requests in flight with that cause. */
    protected abstract void abort(Throwable cause);
}
