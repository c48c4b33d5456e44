package weft.http.jetty;

import java.util.Objects;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.ConnectionPool;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.http2.api.Session;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.WaitQueue;

/** One HTTP connection to an origin. It carries one request at a time, or over HTTP/2 many. */
public final class Link {
    private final HubEndPoint endPoint;
    private final HeadTidier tidier;
    private final HttpField host;
    private final WaitQueue opening = WaitQueue.external("a TLS handshake");
    private @Nullable Connection connection;
    private @Nullable Session session;
    private @Nullable Throwable failure;

    Link(HubEndPoint endPoint, HeadTidier tidier, Url url) {
        this.endPoint = endPoint;
        this.tidier = tidier;
        this.host = new PreEncodedHttpField(HttpHeader.HOST, url.authority());
    }

    /** Whether the handshakes are over, so that the link can be used or has a {@link #failure}. */
    public boolean isSettled() {
        return connection != null || failure != null;
    }

    public Clause settling() {
        return opening.place();
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    public void send(Request request, Response.CompleteListener listener) {
        if (session == null) {
            tidier.expectHead();
        }
        Objects.requireNonNull(connection).send(request, listener);
    }

    public boolean isHttp2() {
        return session != null;
    }

    /** How many requests it can carry at once. */
    public int capacity() {
        int streams = session != null && connection instanceof ConnectionPool.MaxMultiplexable many
                ? many.getMaxMultiplex()
                : 1;
        return streams < 0 ? Integer.MAX_VALUE : streams;
    }

    /** How much HTTP/1 has arrived, after decryption. It says nothing about one request of many. */
    public long bytesReceived() {
        return session == null ? tidier.bytesReceived() : 0;
    }

    /** Whether it takes new requests. */
    public boolean isOpen() {
        return connection != null
                && !connection.isClosed()
                && endPoint.isOpen()
                && (session == null || !session.isClosed());
    }

    public void whenClosed(Runnable listener) {
        endPoint.whenClosed(listener);
    }

    /** Fails the requests in flight. */
    public void close() {
        if (connection != null) {
            connection.close();
        }
        endPoint.close(); // Do not wait for the peer's half of a TLS goodbye.
    }

    HttpField host() {
        return host;
    }

    void opened(Connection opened, @Nullable Session http2) {
        connection = opened;
        session = http2;
        opening.wakeAll();
    }

    void failed(Throwable cause) {
        if (!isSettled()) {
            failure = cause;
            opening.wakeAll();
        }
    }
}
