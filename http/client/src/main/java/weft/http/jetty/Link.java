package weft.http.jetty;

import java.net.InetAddress;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import weft.hub.Ring;

/** One HTTP connection to an origin. It carries one request at a time. */
public final class Link extends Ring.Node implements SslHandshakeListener {
    private final HubEndPoint endPoint;
    private final Connection connection;
    private final InetAddress peer;
    private boolean handshaking;

    Link(HubEndPoint endPoint, Connection connection, InetAddress peer, boolean secure) {
        this.endPoint = endPoint;
        this.connection = connection;
        this.peer = peer;
        this.handshaking = secure;
    }

    public void send(Request request, Response.CompleteListener listener) {
        connection.send(request, listener);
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
