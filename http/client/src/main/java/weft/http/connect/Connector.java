package weft.http.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Option.TlsSettings;
import weft.http.connect.address.Proxies;
import weft.http.connect.tls.CertificateFault;
import weft.http.connect.tls.ChainWitness;
import weft.http.connect.tls.ServerName;
import weft.http.url.Url;
import weft.http.wire.HttpConnection;
import weft.http.wire.HubEndPoint;
import weft.http.wire.JettyOnHub;
import weft.http.wire.Route;
import weft.http.wire.TlsConnection;
import weft.http.wire.WireFault;
import weft.http.wire.http1.Http1Connection;
import weft.http.wire.http2.Http2Client;
import weft.sandbox.Sandbox;
import weft.sync.Semaphore;

/** Opens connections, in the tasklet that needs them. */
public final class Connector {
    /** What is spoken on a socket, once that leads to the server. */
    private interface Protocol {
        HttpConnection start(ConnectAttempt attempt, PendingSocket socket) throws IOException;
    }

    private final @Nullable Sandbox sandbox = Sandbox.ofCaller();
    private final ConnectSettings settings;
    private final JettyOnHub jetty;
    private final HostResolver resolver;

    private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors());
    private @Nullable Http2Client http2;

    public Connector(ConnectSettings settings, JettyOnHub jetty) {
        this.settings = settings;
        this.jetty = jetty;
        this.resolver = new HostResolver(settings);
    }

    Route connect(ConnectAttempt attempt, boolean offerHttp2) throws FetchException {
        if (!attempt.target().secure()) {
            return open(attempt, this::plain);
        }
        ServerName name = ServerName.of(attempt.target());
        try {
            return openSecure(attempt, name, offerHttp2);
        } catch (FetchException e) {
            throw CertificateFault.isBehind(e) ? inPlainWords(e, attempt, name) : e;
        }
    }

    private Route openSecure(ConnectAttempt attempt, ServerName name, boolean offerHttp2) throws FetchException {
        try {
            return open(attempt, tls(sslContext(attempt), name, offerHttp2));
        } catch (FetchException e) {
            if (e.getCause() instanceof Handshake.NameMismatchException) {
                // Only the context knows whether it cares about names. One that trusts everybody does not.
                return open(attempt, tls(sslContext(attempt), name.leftToContext(), offerHttp2));
            }
            throw e;
        }
    }

    /** Null stands for the JVM's default. */
    private @Nullable SSLContext sslContext(ConnectAttempt attempt) {
        TlsSettings own = attempt.destination().tls();
        if (own != null && own.context() != null) {
            return own.context();
        }
        return settings.sslContext() == null && sandbox != null ? sandbox.sslContext() : settings.sslContext();
    }

    /** Begins one more handshake, to see the certificates that were refused. */
    private FetchException inPlainWords(FetchException refusal, ConnectAttempt attempt, ServerName name) {
        ChainWitness witness = new ChainWitness();
        try {
            open(attempt, tls(Weft.offload(witness::context), name, false))
                    .connection()
                    .close();
        } catch (FetchException | GeneralSecurityException _) {
            // The witness ends every handshake.
        }
        return CertificateFault.explain(refusal, witness.chain(), name)
                .map(words -> new FetchException(Code.TLS, words, refusal.getCause()))
                .orElse(refusal);
    }

    private Route open(ConnectAttempt first, Protocol protocol) throws FetchException {
        ConnectAttempt attempt = first.renewed();
        Url url = attempt.target();
        Proxies.Proxy proxy =
                settings.proxies().proxyFor(url, attempt.destination().proxy());
        if (proxy == null) {
            PendingSocket socket = AddressRace.connect(attempt, url, allowedAddresses(attempt));
            return new Route(
                    start(attempt, socket, protocol),
                    socket.address(),
                    settings.isPublic().test(socket.address()),
                    null);
        }
        InetAddress target =
                proxy.kind() == Proxies.Kind.SOCKS5 ? allowedAddresses(attempt).getFirst() : null;
        boolean isPublic = target != null ? settings.isPublic().test(target) : looksPublic(url);
        if (attempt.publicOnly() && !isPublic) {
            throw blocked();
        }
        PendingSocket socket = AddressRace.connect(attempt, proxy.url(), resolver.resolve(attempt, proxy.url()));
        boolean forwarding = proxy.kind() == Proxies.Kind.HTTP && !url.secure();
        if (!forwarding) {
            Tunnel.open(attempt, socket, proxy, target);
        }
        return new Route(start(attempt, socket, protocol), null, isPublic, forwarding ? proxy.url() : null);
    }

    /** Whether a connection can be opened. Nothing is sent on it. */
    public boolean canReach(Destination destination) {
        Duration limit = settings.timeouts().usual().connect();
        try {
            connect(new ConnectAttempt(destination, limit), false).connection().close();
            return true;
        } catch (FetchException e) {
            return !e.isNetworkFault();
        }
    }

    private List<InetAddress> allowedAddresses(ConnectAttempt attempt) throws FetchException {
        List<InetAddress> addresses = resolver.resolve(attempt, attempt.target());
        List<InetAddress> allowed = attempt.publicOnly()
                ? addresses.stream().filter(settings.isPublic()).toList()
                : addresses;
        if (allowed.isEmpty()) {
            throw blocked();
        }
        return allowed;
    }

    /** A proxy resolves the name, so only the URL itself can be judged. */
    private boolean looksPublic(Url url) {
        if (url.hasLiteralAddress()) {
            return settings.isPublic().test(InetAddress.ofLiteral(url.bareHost()));
        }
        return !url.host().matches("(.*\\.)?localhost\\.?");
    }

    private static HttpConnection start(ConnectAttempt attempt, PendingSocket socket, Protocol protocol)
            throws FetchException {
        try {
            return protocol.start(attempt, socket);
        } catch (IOException e) {
            socket.close();
            throw WireFault.whileOpening(e);
        } catch (Throwable failedOrKilled) {
            socket.close();
            throw failedOrKilled;
        }
    }

    private Protocol tls(@Nullable SSLContext context, ServerName name, boolean offerHttp2) {
        return (attempt, socket) -> {
            Handshake handshake = new Handshake(attempt, socket, name, cores);
            SSLEngine engine = handshake.perform(context, offerHttp2);
            HubEndPoint plain = endPointOf(socket);
            EndPoint secured = TlsConnection.on(plain, engine, handshake.unread());
            return "h2".equals(engine.getApplicationProtocol())
                    ? http2().open(plain, secured)
                    : Http1Connection.open(plain, secured, attempt.target());
        };
    }

    private HttpConnection plain(ConnectAttempt attempt, PendingSocket socket) throws IOException {
        HubEndPoint endPoint = endPointOf(socket);
        return Http1Connection.open(endPoint, endPoint, attempt.target());
    }

    /** A fetcher that never meets HTTP/2 does not load Jetty's client. */
    private Http2Client http2() {
        if (http2 == null) {
            http2 = new Http2Client(jetty);
        }
        return http2;
    }

    private HubEndPoint endPointOf(PendingSocket socket) throws IOException {
        return jetty.endPointOf(socket.channel(), socket.descriptor());
    }

    private static FetchException blocked() {
        return new FetchException(Code.BLOCKED, "A public server pointed to a local or private address");
    }
}
