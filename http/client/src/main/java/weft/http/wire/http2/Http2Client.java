package weft.http.wire.http2;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.Destination;
import org.eclipse.jetty.client.EarlyHintsProtocolHandler;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.transport.HttpDestination;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.HTTP2Session;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.ClientConnectionFactoryOverHTTP2;
import org.eclipse.jetty.http2.client.transport.HttpClientTransportOverHTTP2;
import org.eclipse.jetty.http2.frames.SettingsFrame;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.Invocable;
import weft.http.wire.HttpConnection;
import weft.http.wire.HubEndPoint;
import weft.http.wire.JettyOnHub;
import weft.http.wire.ResponseFields;
import weft.http.wire.TlsConnection;

/** Jetty's client, with no thread, selector or pool of its own. It speaks HTTP/2 on the sockets that it is given. */
public final class Http2Client {
    /** So wide that only the streams' own windows ever hold the server back, and one slow reader holds up no other. */
    private static final int CONNECTION_WINDOW = 1 << 30;

    /** More than a TLS record, which is then decrypted straight into it. */
    private static final int READ_SIZE = 32 * 1024;

    /** Huffman's code gives a rare byte up to 30 bits. */
    private static final int ROOM_FOR_A_REQUEST_HEAD = 4 * Http2Connection.LARGEST_REQUEST_HEAD;

    private final HttpClient client;
    private final ClientConnectionFactoryOverHTTP2 connections;
    private final HttpDestination destination;
    private final ReceiveWindow.Allowance windows = new ReceiveWindow.Allowance();

    public Http2Client(JettyOnHub jetty) {
        HTTP2Client sessions = new HTTP2Client(new Threadless());
        sessions.setInitialSessionRecvWindow(CONNECTION_WINDOW);
        sessions.setInitialStreamRecvWindow(ReceiveWindow.NARROWEST);
        sessions.setFlowControlStrategyFactory(FlowControl::new);
        sessions.setMaxConcurrentPushedStreams(0);
        sessions.setMaxSettingsKeys(Integer.MAX_VALUE); // Jetty counts them over the whole life of a connection.

        connections = new ClientConnectionFactoryOverHTTP2(sessions);

        client = new HttpClient(new HttpClientTransportOverHTTP2(sessions));
        client.getHttpClientTransport().setInvocationType(Invocable.InvocationType.NON_BLOCKING);
        client.setExecutor(jetty.executor());
        client.setScheduler(jetty.executor());
        client.setByteBufferPool(TlsConnection.BUFFERS);
        client.setResponseBufferSize(READ_SIZE);
        client.setMaxRequestHeadersSize(ROOM_FOR_A_REQUEST_HEAD);
        client.setMaxResponseHeadersSize(ResponseFields.MOST_BYTES);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setUserAgentField(null);
        client.setDefaultRequestContentType(null);
        LifeCycle.start(client);
        // Its start has added these, for work that is the steps'.
        client.getContentDecoderFactories().clear();
        client.getProtocolHandlers().clear();
        client.getProtocolHandlers().put(new SkipInterimResponses());

        // Jetty's connections must belong to a destination, whose queue and pool stay empty here.
        destination = new HttpDestination(client, new Origin("https", "unused", 443));
        LifeCycle.start(destination);
    }

    /** {@code secured} is TLS on the socket. */
    public HttpConnection open(HubEndPoint socket, EndPoint secured) throws IOException {
        Promise.Completable<Connection> opened = new Promise.Completable<>();
        Map<String, Object> context = new HashMap<>();
        context.put(Destination.CONTEXT_KEY, destination);
        context.put(Connection.PROMISE_CONTEXT_KEY, opened);
        HTTP2Connection frames = (HTTP2Connection) connections.newConnection(secured, context);
        secured.setConnection(frames);
        HTTP2Session session = frames.getSession();

        // Jetty would wait for the server's settings, which costs the first request a round trip.
        Session.Listener listener = (Session.Listener) context.get(HTTP2Client.SESSION_LISTENER_CONTEXT_KEY);
        Objects.requireNonNull(listener).onSettings(session, new SettingsFrame(Map.of(), false));
        return Http2Connection.open(socket, client, opened.resultNow(), session, windows);
    }

    private static final class Threadless extends ClientConnector {
        @Override
        protected void doStart() {}
    }

    private static final class SkipInterimResponses extends EarlyHintsProtocolHandler {
        @Override
        public boolean accept(Request request, Response response) {
            return HttpStatus.isInterim(response.getStatus());
        }
    }
}
