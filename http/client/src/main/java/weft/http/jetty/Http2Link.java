package weft.http.jetty;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.ConnectionPool;
import org.eclipse.jetty.client.Destination;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.transport.HttpDestination;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.WaitQueue;

/** HTTP/2, through Jetty's client. */
final class Http2Link extends Link {
    private final HttpClient client;
    private final WaitQueue opening = WaitQueue.external("an HTTP/2 server's greeting");
    private final Map<String, Object> state = new HashMap<>();
    private @Nullable Connection connection;
    private @Nullable Session session;
    private @Nullable Throwable failure;

    Http2Link(HubEndPoint socket, HttpClient client, Url origin) {
        super(socket);
        this.client = client;
        // A destination of its own, which the client does not know and so does not keep for ever.
        HttpDestination destination =
                new HttpDestination(client, new Origin(origin.scheme(), origin.host(), origin.port()));
        LifeCycle.start(destination);
        state.put(Destination.CONTEXT_KEY, destination);
        state.put(Connection.PROMISE_CONTEXT_KEY, Promise.from(this::opened, this::failed));
        state.put(ClientConnector.CONNECTION_PROMISE_CONTEXT_KEY, Promise.from(_ -> {}, this::failed));
    }

    /** What Jetty's connection factory expects to find. */
    Map<String, Object> state() {
        return state;
    }

    @Override
    public @Nullable Clause opening() throws IOException {
        if (failure != null) {
            throw new IOException(failure);
        }
        return connection == null ? opening.place() : null;
    }

    @Override
    public Transfer send(Message message, Receiver receiver) {
        Request request = new VerbatimRequest(client, message);
        Http2Transfer transfer = new Http2Transfer(request, receiver);
        Objects.requireNonNull(connection).send(request, transfer);
        return transfer;
    }

    @Override
    public int capacity() {
        int streams = connection instanceof ConnectionPool.MaxMultiplexable many ? many.getMaxMultiplex() : 1;
        return streams < 0 ? Integer.MAX_VALUE : streams;
    }

    @Override
    public boolean isOpen() {
        return super.isOpen() && connection != null && !connection.isClosed() && session != null && !session.isClosed();
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
        }
        super.close();
    }

    private void opened(Connection opened) {
        connection = opened;
        session =
                state.get(HTTP2Connection.class.getName()) instanceof HTTP2Connection http2 ? http2.getSession() : null;
        opening.wakeAll();
    }

    private void failed(Throwable cause) {
        if (connection == null) {
            failure = cause;
            opening.wakeAll();
        }
    }
}
