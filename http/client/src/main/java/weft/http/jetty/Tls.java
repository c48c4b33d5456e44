package weft.http.jetty;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SequencedMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.ClientConnectionFactory;
import org.eclipse.jetty.io.NegotiatingClientConnection;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.url.Url;
import weft.hub.Outcome;

/** Puts TLS on a connection, and lets the server choose the protocol above it. */
final class Tls {
    final SslContextFactory.Client factory = new SslContextFactory.Client() {
        // The JDK's choice of ciphers stands. Jetty's is narrower than a browser's, and it warns of any other.
        @Override
        protected void checkCiphers(SSLParameters supported) {}
    };

    private final @Nullable SSLContext context;
    private final ByteBufferPool buffers;
    private final Pump pump;

    Tls(@Nullable SSLContext context, ByteBufferPool buffers, Pump pump) {
        this.context = context;
        this.buffers = buffers;
        this.pump = pump;
    }

    /** Loads the trust store, off the hub, unless that is done. Plain HTTP never pays for it. May switch. */
    @Nullable
    Throwable prepare() {
        if (factory.isStarted()) {
            return null;
        }
        return Weft.offload(() -> Outcome.of(() -> {
                    factory.setSslContext(context != null ? context : SSLContext.getDefault());
                    factory.setExcludeCipherSuites();
                    factory.start();
                    return factory;
                }))
                .failure();
    }

    /** When the handshake is over, the factory of the chosen protocol takes the connection, or else HTTP/1's does. */
    SslConnection connection(
            HubEndPoint socket,
            HeadTidier tidier,
            Url url,
            SequencedMap<String, ClientConnectionFactory> protocols,
            Map<String, Object> state) {
        SSLEngine engine = factory.newSSLEngine(url.bareHost(), url.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setApplicationProtocols(protocols.keySet().toArray(String[]::new));
        engine.setSSLParameters(parameters);
        SslConnection secured = new SslConnection(buffers, pump, factory, socket, engine, true, true) {
            @Override
            protected SslEndPoint newSslEndPoint() {
                return new SslEndPoint() {
                    @Override
                    public int fill(ByteBuffer buffer) throws IOException {
                        return tidier.fill(buffer, super::fill);
                    }
                };
            }
        };
        secured.setRenegotiationAllowed(factory.isRenegotiationAllowed());
        secured.setRenegotiationLimit(factory.getRenegotiationLimit());
        ClientConnectionFactory chosen = (endPoint, _) -> protocols
                .getOrDefault(
                        engine.getApplicationProtocol(), protocols.lastEntry().getValue())
                .newConnection(endPoint, state);
        Negotiation negotiation = new Negotiation(secured, chosen, state);
        secured.addHandshakeListener(negotiation);
        secured.getSslEndPoint().setConnection(negotiation);
        return secured;
    }

    private final class Negotiation extends NegotiatingClientConnection implements SslHandshakeListener {
        Negotiation(SslConnection secured, ClientConnectionFactory next, Map<String, Object> state) {
            super(secured.getSslEndPoint(), pump, secured.getSSLEngine(), next, state);
        }

        @Override
        public void handshakeSucceeded(Event event) {
            completed(event.getSSLEngine().getApplicationProtocol());
        }
    }
}
