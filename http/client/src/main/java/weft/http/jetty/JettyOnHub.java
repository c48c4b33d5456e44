package weft.http.jetty;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.EarlyHintsProtocolHandler;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.client.transport.HttpDestination;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.Transport;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.url.Url;
import weft.hub.Descriptor;
import weft.hub.Hub;

/**
 * A Jetty client that does nothing but speak HTTP and TLS over sockets that it is given. Queueing, pooling, redirects
 * and decoding are left to the caller's tasklet, where a kill can reach them.
 */
public final class JettyOnHub {
    private static final int MOST_HEADER_BYTES = 256 * 1024;

    /** What browsers put up with. Two different lengths are still an error. */
    private static final HttpCompliance LENIENT = HttpCompliance.RFC7230.with(
            "BROWSER",
            HttpCompliance.Violation.MULTILINE_FIELD_VALUE,
            HttpCompliance.Violation.MULTIPLE_CONTENT_LENGTHS,
            HttpCompliance.Violation.TRANSFER_ENCODING_WITH_CONTENT_LENGTH,
            HttpCompliance.Violation.WHITESPACE_AFTER_FIELD_NAME,
            HttpCompliance.Violation.NO_COLON_AFTER_FIELD_NAME,
            HttpCompliance.Violation.LF_CHUNK_TERMINATION);

    private final Hub hub;
    private final Pump pump;
    private final HttpClient client;
    private final SslContextFactory.Client tls = new SslContextFactory.Client();
    private final @Nullable SSLContext sslContext;
    private final Duration idleTimeout;

    /** Starts the client. {@code cleanUp} runs in its tasklet, after {@link #stop} or at the end of the hub. */
    public JettyOnHub(Hub hub, @Nullable SSLContext sslContext, Duration idleTimeout, Runnable cleanUp) {
        this.hub = hub;
        this.pump = new Pump(hub);
        this.sslContext = sslContext;
        this.idleTimeout = idleTimeout;
        this.client = startClient(pump, tls);
        hub.spawnService(() -> {
            try {
                pump.pump();
            } finally {
                cleanUp.run();
                LifeCycle.stop(client);
            }
        });
    }

    public void stop() {
        pump.finish();
    }

    /** Loads the trust store, off the hub, unless that is done. Plain HTTP never pays for it. May switch. */
    public void prepareTls() throws SSLException {
        if (tls.isStarted()) {
            return;
        }
        try {
            Weft.offload(() -> {
                tls.setSslContext(sslContext != null ? sslContext : SSLContext.getDefault());
                tls.start();
            });
        } catch (Exception e) {
            throw new SSLException(e.getMessage(), e);
        }
    }

    public Request newRequest(Url url, Link link) {
        return new VerbatimRequest(client, url, link.host());
    }

    /** Starts HTTP, and TLS if the URL asks for it, on a connected socket. */
    public Link open(Url url, SocketChannel channel, Descriptor descriptor) throws IOException {
        HubEndPoint endPoint = new HubEndPoint(hub, pump, channel, descriptor);
        endPoint.setIdleTimeout(Math.max(1, TimeUnit.MILLISECONDS.convert(idleTimeout)));
        Origin origin = new Origin(
                url.scheme(),
                new Origin.Address(url.host(), url.port()),
                null,
                HttpClientTransportOverHTTP.HTTP11,
                new Connected(endPoint, InetSocketAddress.createUnresolved(url.bareHost(), url.port())));
        // A destination of its own, which the client does not know and so does not keep for ever.
        HttpDestination destination = new HttpDestination(client, origin);
        LifeCycle.start(destination);
        Promise.Completable<Connection> opened = new Promise.Completable<>();
        destination.newConnection(opened);
        if (opened.state() != Future.State.SUCCESS) {
            endPoint.close();
            throw new IOException(opened.exceptionNow());
        }
        Link link = new Link(endPoint, opened.resultNow(), channel.socket().getInetAddress(), url);
        if (endPoint.getConnection() instanceof SslConnection secured) {
            secured.addHandshakeListener(link);
        }
        return link;
    }

    private static HttpClient startClient(Pump pump, SslContextFactory.Client tls) {
        HttpClientTransportOverHTTP transport = new HttpClientTransportOverHTTP(new Threadless(tls));
        transport.setHeaderCacheSize(0); // It would cost each connection more memory than all the rest.
        transport.setHeaderCacheCaseSensitive(true);
        HttpClient client = new HttpClient(transport);
        client.setExecutor(pump);
        client.setScheduler(pump);
        client.setByteBufferPool(new Buffers());
        client.setHttpCompliance(LENIENT);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setMaxRequestHeadersSize(MOST_HEADER_BYTES);
        client.setMaxResponseHeadersSize(MOST_HEADER_BYTES);
        client.setUserAgentField(null);
        LifeCycle.start(client);
        // These are filled in by start().
        client.getContentDecoderFactories().clear();
        client.getProtocolHandlers().clear();
        client.getProtocolHandlers().put(new SkipInterimResponses());
        return client;
    }

    /** A connector that starts no selector, and leaves TLS to {@link #prepareTls}. */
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

    /** A transport whose "connect" hands Jetty a socket that is connected already. */
    private record Connected(HubEndPoint endPoint, InetSocketAddress server) implements Transport {
        @Override
        public void connect(@Nullable SocketAddress unused, Map<String, Object> context) {
            context.put(ClientConnector.REMOTE_SOCKET_ADDRESS_CONTEXT_KEY, server); // The name that TLS verifies.
            try {
                org.eclipse.jetty.io.Connection connection = newConnection(endPoint, context);
                endPoint.setConnection(connection);
                endPoint.onOpen();
                connection.onOpen();
            } catch (IOException | RuntimeException e) {
                ((Promise<?>) Objects.requireNonNull(context.get(Connection.PROMISE_CONTEXT_KEY))).failed(e);
            }
        }
    }

    private static final class SkipInterimResponses extends EarlyHintsProtocolHandler {
        @Override
        public boolean accept(Request request, Response response) {
            return HttpStatus.isInterim(response.getStatus());
        }
    }
}
