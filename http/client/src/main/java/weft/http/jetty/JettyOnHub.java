package weft.http.jetty;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.Destination;
import org.eclipse.jetty.client.EarlyHintsProtocolHandler;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.client.transport.HttpDestination;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.ClientConnectionFactoryOverHTTP2;
import org.eclipse.jetty.io.ClientConnectionFactory;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.hub.Descriptor;
import weft.hub.Hub;

/**
 * A Jetty client that does nothing but speak HTTP and TLS over sockets that it is given. Queueing, pooling, time-outs,
 * redirects and decoding are left to the caller's tasklet, where a kill can reach them.
 */
public final class JettyOnHub {
    /** The most that a server can send ahead of a slow reader, on one HTTP/2 stream. */
    private static final int STREAM_WINDOW = 1 << 20;

    private final Hub hub;
    private final Pump pump;
    private final Tls tls;
    private final HttpClient client;
    private @Nullable ClientConnectionFactoryOverHTTP2 http2;

    /** Starts the client. {@code cleanUp} runs in its tasklet, after {@link #stop} or at the end of the hub. */
    public JettyOnHub(Hub hub, @Nullable SSLContext sslContext, Runnable cleanUp) {
        Buffers buffers = new Buffers();
        this.hub = hub;
        this.pump = new Pump(hub);
        this.tls = new Tls(sslContext, buffers, pump);
        this.client = startClient(pump, buffers, tls.factory);
        hub.spawnService(() -> {
            try {
                pump.pump();
            } finally {
                cleanUp.run();
                LifeCycle.stop(client);
            }
        });
    }

    /** Whether the URL can go out over HTTP/2 as it is. */
    public static boolean suitsHttp2(Url url) {
        return !VerbatimRequest.hasStrayPercent(url);
    }

    public void stop() {
        pump.finish();
    }

    /** Runs the task in Jetty's tasklet, after the delay. */
    public void schedule(Runnable task, long nanos) {
        pump.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    /** To be called before a secure link is opened. Returns why TLS cannot be had, if so. May switch. */
    public @Nullable Throwable prepareTls() {
        return tls.prepare();
    }

    /** A request for a forwarding proxy has the whole URL as its target. */
    public Request newRequest(Url url, Link link, HttpFields headers, boolean forProxy) {
        return new VerbatimRequest(client, url, link, headers, forProxy);
    }

    /** Starts HTTP, and TLS if the URL asks for it, on a connected socket. Does not wait for the handshakes. */
    public Link open(Url url, SocketChannel channel, Descriptor descriptor, boolean offerHttp2) throws IOException {
        HeadTidier tidier = new HeadTidier();
        HubEndPoint endPoint = new HubEndPoint(hub, pump, channel, descriptor, url.secure() ? null : tidier);
        Link link = new Link(endPoint, tidier, url);
        Map<String, Object> state = stateFor(url, link);
        if (url.secure()) {
            SequencedMap<String, ClientConnectionFactory> protocols = new LinkedHashMap<>();
            if (offerHttp2) {
                protocols.put("h2", (secured, _) -> http2().newConnection(secured, state));
            }
            protocols.put("http/1.1", client.getHttpClientTransport());
            endPoint.setConnection(tls.connection(endPoint, tidier, url, protocols, state));
            endPoint.onOpen();
            pump.execute(endPoint.getConnection()::onOpen); // It writes.
        } else {
            endPoint.setConnection(client.getHttpClientTransport().newConnection(endPoint, state));
            endPoint.onOpen();
            endPoint.getConnection().onOpen();
        }
        return link;
    }

    /** What Jetty's connection factories expect to find. */
    private Map<String, Object> stateFor(Url url, Link link) {
        // A destination of its own, which the client does not know and so does not keep for ever.
        HttpDestination destination = new HttpDestination(client, new Origin(url.scheme(), url.host(), url.port()));
        LifeCycle.start(destination);
        Map<String, Object> state = new HashMap<>();
        Consumer<Connection> opened = connection -> link.opened(
                connection,
                state.get(HTTP2Connection.class.getName()) instanceof HTTP2Connection h2 ? h2.getSession() : null);
        state.put(Destination.CONTEXT_KEY, destination);
        state.put(Connection.PROMISE_CONTEXT_KEY, Promise.from(opened, link::failed));
        state.put(ClientConnector.CONNECTION_PROMISE_CONTEXT_KEY, Promise.from(_ -> {}, link::failed));
        return state;
    }

    private ClientConnectionFactory http2() {
        if (http2 == null) {
            HTTP2Client settings = new HTTP2Client(new Threadless(tls.factory));
            settings.setInitialStreamRecvWindow(STREAM_WINDOW);
            settings.setInitialSessionRecvWindow(1 << 30); // So that one slow reader holds up no other.
            settings.setMaxConcurrentPushedStreams(0);
            http2 = new ClientConnectionFactoryOverHTTP2(settings);
            http2.setHttpClient(client);
        }
        return http2;
    }

    private static HttpClient startClient(Pump pump, Buffers buffers, SslContextFactory.Client tls) {
        HttpClientTransportOverHTTP transport = new HttpClientTransportOverHTTP(new Threadless(tls));
        transport.setHeaderCacheSize(0); // It would cost each connection more memory than all the rest.
        transport.setHeaderCacheCaseSensitive(true);
        transport.setInvocationType(Invocable.InvocationType.NON_BLOCKING);
        HttpClient client = new HttpClient(transport);
        client.setExecutor(pump);
        client.setScheduler(pump);
        client.setByteBufferPool(buffers);
        client.setHttpCompliance(HttpCompliance.RFC7230.with(
                "BROWSER",
                HttpCompliance.Violation.LF_CHUNK_TERMINATION,
                HttpCompliance.Violation.NO_COLON_AFTER_FIELD_NAME));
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
        return client;
    }

    /** A connector that starts no selector, and leaves TLS to {@link Tls}. */
    private static final class Threadless extends ClientConnector {
        private final SslContextFactory.Client tls;

        Threadless(SslContextFactory.Client tls) {
            this.tls = tls;
        }

        @Override
        public SslContextFactory.Client getSslContextFactory() {
            return tls;
        }

        @Override
        public void setSslContextFactory(SslContextFactory.Client same) {}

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
