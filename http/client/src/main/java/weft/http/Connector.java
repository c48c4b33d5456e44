package weft.http;

import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.jetty.HttpConnection;
import weft.http.jetty.JettyOnHub;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.sync.Semaphore;

/** Opens connections, in the tasklet that needs them. */
final class Connector {
    /** What is spoken on a socket, once that leads to the server. */
    private interface Protocol {
        HttpConnection start(ConnectAttempt attempt, PendingSocket socket) throws IOException;
    }

    private final Settings settings;
    private final JettyOnHub jetty;
    private final HostResolver resolver;
    private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors());

    Connector(Hub hub, Settings settings, JettyOnHub jetty) {
        this.settings = settings;
        this.jetty = jetty;
        this.resolver = new HostResolver(hub, settings.resolved());
    }

    Route connect(Call call, boolean offerHttp2) throws FetchException {
        if (!call.target().secure()) {
            return open(call, (_, socket) -> jetty.open(call.target(), socket.channel(), socket.descriptor()));
        }
        ServerName name = ServerName.of(call.target());
        try {
            return openSecure(call, name, offerHttp2);
        } catch (FetchException e) {
            throw CertificateFault.isBehind(e) ? inPlainWords(e, call, name) : e;
        }
    }

    private Route openSecure(Call call, ServerName name, boolean offerHttp2) throws FetchException {
        try {
            return open(call, tls(settings.sslContext(), name, offerHttp2));
        } catch (FetchException e) {
            if (e.getCause() instanceof Handshake.NameMismatchException) {
                // Only the context knows whether it cares about names. Under --insecure it does not.
                return open(call, tls(settings.sslContext(), name.leftToContext(), offerHttp2));
            }
            throw e;
        }
    }

    /** Begins one more handshake, to see the certificates that were refused. */
    private FetchException inPlainWords(FetchException refusal, Call call, ServerName name) {
        ChainWitness witness = new ChainWitness();
        try {
            open(call, tls(Weft.offload(witness::context), name, false))
                    .connection()
                    .close();
        } catch (FetchException | GeneralSecurityException _) {
            // The witness ends every handshake.
        }
        return CertificateFault.explain(refusal, witness.chain(), name)
                .map(words -> new FetchException(Code.TLS, words, refusal.getCause()))
                .orElse(refusal);
    }

    private Route open(Call call, Protocol protocol) throws FetchException {
        Url url = call.target();
        ConnectAttempt attempt = ConnectAttempt.of(call, settings.connectTimeout());
        Proxies.Proxy proxy = settings.proxies().proxyFor(url);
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
        if (call.publicOnly() && !isPublic) {
            throw blocked();
        }
        PendingSocket socket = AddressRace.connect(attempt, proxy.url(), resolver.resolve(attempt, proxy.url()));
        boolean forwarding = proxy.kind() == Proxies.Kind.HTTP && !url.secure();
        if (!forwarding) {
            Tunnel.open(attempt, socket, proxy, target);
        }
        return new Route(start(attempt, socket, protocol), null, isPublic, forwarding ? proxy.url() : null);
    }

    /** Whether a connection for another tasklet's call can be opened. Nothing is sent on it. */
    boolean canReach(Call other, Fiber prober) {
        Journal journal = new Journal(prober, settings.connectTimeout(), 0);
        try {
            connect(new Call(other.request(), other.target(), journal, other.publicOnly()), false)
                    .connection()
                    .close();
            return true;
        } catch (FetchException e) {
            return !e.isNetworkFault();
        }
    }

    private List<InetAddress> allowedAddresses(ConnectAttempt attempt) throws FetchException {
        List<InetAddress> addresses = resolver.resolve(attempt, attempt.call().target());
        List<InetAddress> allowed = attempt.call().publicOnly()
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
            HttpConnection connection = protocol.start(attempt, socket);
            for (Clause opening = connection.opening(); opening != null; opening = connection.opening()) {
                attempt.await(opening, "starting HTTP/2");
            }
            return connection;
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
            return jetty.openSecure(
                    attempt.call().target(), socket.channel(), socket.descriptor(), engine, handshake.unread());
        };
    }

    private static FetchException blocked() {
        return new FetchException(Code.BLOCKED, "A public server pointed to a local or private address");
    }
}
