package weft.http.jetty;

import java.io.IOException;
import org.eclipse.jetty.client.EarlyHintsProtocolHandler;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.ClientConnectionFactoryOverHTTP2;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.Invocable;
import weft.http.url.Url;

/** A Jetty client that does nothing but speak HTTP/2 on end points that it is given. */
final class Http2Client {
    /** The most that a server can send ahead of a slow reader, on one stream. */
    private static final int STREAM_WINDOW = 1 << 20;

    private final HttpClient client;
    private final ClientConnectionFactoryOverHTTP2 connections;

    Http2Client(Pump pump, Buffers buffers) {
        client = new HttpClient(new HttpClientTransportOverHTTP(new Threadless()));
        client.getHttpClientTransport().setInvocationType(Invocable.InvocationType.NON_BLOCKING);
        client.setExecutor(pump);
        client.setScheduler(pump);
        client.setByteBufferPool(buffers);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setMaxRequestHeadersSize(Heads.MOST_BYTES);
        client.setMaxResponseHeadersSize(Heads.MOST_BYTES);
        client.setUserAgentField(null);
        client.setDefaultRequestContentType(null);
        LifeCycle.start(client);
        // These are filled in by start().
        client.getContentDecoderFactories().clear();
        client.getProtocolHandlers().clear();
        client.getProtocolHandlers().put(new SkipInterimResponses());

        HTTP2Client settings = new HTTP2Client(new Threadless());
        settings.setInitialStreamRecvWindow(STREAM_WINDOW);
        settings.setInitialSessionRecvWindow(1 << 30); // So that one slow reader holds up no other.
        settings.setMaxConcurrentPushedStreams(0);
        connections = new ClientConnectionFactoryOverHTTP2(settings);
        connections.setHttpClient(client);
    }

    Link open(HubEndPoint socket, EndPoint secured, Url origin) throws IOException {
        Http2Link link = new Http2Link(socket, client, origin);
        secured.setConnection(connections.newConnection(secured, link.state()));
        return link;
    }

    /** A connector that starts no selector, and has no part in TLS. */
    private static final class Threadless extends ClientConnector {
        @Override
        protected void doStart() {}

        @Override
        protected void doStop() {}
    }

    private static final class SkipInterimResponses extends EarlyHintsProtocolHandler {
        @Override
        public boolean accept(Request request, Response response) {
            return HttpStatus.isInterim(response.getStatus());
        }
    }
}
