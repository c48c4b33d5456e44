package weft.http.wire;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import weft.hub.Clause;

/** One HTTP connection to an origin. It carries one request at a time, or over HTTP/2 many. */
public abstract class HttpConnection {
    private final HubEndPoint socket;

    public HttpConnection(HubEndPoint socket) {
        this.socket = socket;
    }

    /** What to wait on before it can be used; or null once it can. */
    public @Nullable Clause opening() throws IOException {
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
        socket.execute(socket.getConnection()::onOpen);
    }

    /** Fails the requests in flight, and does not wait for the peer's half of a TLS goodbye. */
    public final void close() {
        abort(new ClosedChannelException());
    }

    /** Closes it, and fails the requests in flight with that cause. */
    protected abstract void abort(Throwable cause);
}
