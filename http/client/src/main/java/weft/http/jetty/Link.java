package weft.http.jetty;

import java.net.InetAddress;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import weft.http.url.Url;
import weft.hub.Ring;

/** One HTTP connection to an origin. It carries one request at a time. */
public final class Link extends Ring.Node implements SslHandshakeListener {
    private final HubEndPoint endPoint;
    private final Connection connection;
    private final InetAddress peer;
    private final Url.Origin origin;
    private final HttpField host;
    private boolean handshaking;

    Link(HubEndPoint endPoint, Connection connection, InetAddress peer, Url url) {
        this.endPoint = endPoint;
        this.connection = connection;
        this.peer = peer;
        this.origin = url.origin();
        this.host = new PreEncodedHttpField(HttpHeader.HOST, url.authority());
        this.handshaking = url.secure();
    }

    public void send(Request request, Response.CompleteListener listener) {
        connection.send(request, listener);
    }

    public Url.Origin origin() {
        return origin;
    }

    HttpField host() {
        return host;
    }

    public InetAddress peer() {
        return peer;
    }

    public boolean isHandshaking() {
        return handshaking;
    }

    /** How much HTTP has arrived, after decryption. */
    public long bytesReceived() {
        return ((org.eclipse.jetty.io.Connection) connection).getBytesIn();
    }

    public boolean isOpen() {
        return !connection.isClosed() && endPoint.isOpen();
    }

    public void whenClosed(Runnable listener) {
        endPoint.whenClosed(listener);
    }

    /** Fails the request in flight, if there is one. */
    public void close() {
        connection.close();
        endPoint.close(); // Do not wait for the peer's half of a TLS goodbye.
    }

    @Override
    public void handshakeSucceeded(Event event) {
        handshaking = false;
    }
}
