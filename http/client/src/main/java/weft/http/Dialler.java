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
import weft.http.jetty.JettyOnHub;
import weft.http.jetty.Link;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.sync.Semaphore;

/** Opens connections, in the tasklet that needs them. */
final class Dialler {
    /** What is spoken on a socket, once that leads to the server. */
    private interface Protocol {
        Link start(Dial dial, Plug plug) throws IOException;
    }

    private final Settings settings;
    private final JettyOnHub jetty;
    private final Lookups lookups;
    private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors());

    Dialler(Hub hub, Settings settings, JettyOnHub jetty) {
        this.settings = settings;
        this.jetty = jetty;
        this.lookups = new Lookups(hub, settings.resolved());
    }

    Route dial(Call call, boolean offerHttp2) throws FetchException {
        if (!call.target().secure()) {
            return open(call, (_, plug) -> jetty.open(call.target(), plug.channel(), plug.descriptor()));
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
            open(call, tls(Weft.offload(witness::context), name, false)).link().close();
        } catch (FetchException | GeneralSecurityException _) {
            // The witness ends every handshake.
        }
        return CertificateFault.explain(refusal, witness.chain(), name)
                .map(words -> new FetchException(Code.TLS, words, refusal.getCause()))
                .orElse(refusal);
    }

    private Route open(Call call, Protocol protocol) throws FetchException {
        Url url = call.target();
        Dial dial = Dial.of(call, settings.connectTimeout());
        Proxies.Proxy proxy = settings.proxies().proxyFor(url);
        if (proxy == null) {
            Plug plug = AddressRace.connect(dial, url, allowedAddresses(dial));
            return new Route(
                    start(dial, plug, protocol),
                    plug.address(),
                    settings.isPublic().test(plug.address()),
                    null);
        }
        InetAddress target =
                proxy.kind() == Proxies.Kind.SOCKS5 ? allowedAddresses(dial).getFirst() : null;
        boolean isPublic = target != null ? settings.isPublic().test(target) : looksPublic(url);
        if (call.publicOnly() && !isPublic) {
            throw blocked();
        }
        Plug plug = AddressRace.connect(dial, proxy.url(), lookups.resolve(dial, proxy.url()));
        boolean forwarding = proxy.kind() == Proxies.Kind.HTTP && !url.secure();
        if (!forwarding) {
            Tunnel.open(dial, plug, proxy, target);
        }
        return new Route(start(dial, plug, protocol), null, isPublic, forwarding ? proxy.url() : null);
    }

    /** Whether a connection for another tasklet's call can be opened. Nothing is sent on it. */
    boolean canReach(Call other, Fiber prober) {
        Journal journal = new Journal(prober, settings.connectTimeout(), 0);
        try {
            dial(new Call(other.request(), other.target(), journal, other.publicOnly()), false)
                    .link()
                    .close();
            return true;
        } catch (FetchException e) {
            return !e.isNetworkFault();
        }
    }

    private List<InetAddress> allowedAddresses(Dial dial) throws FetchException {
        List<InetAddress> addresses = lookups.resolve(dial, dial.call().target());
        List<InetAddress> allowed = dial.call().publicOnly()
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

    private static Link start(Dial dial, Plug plug, Protocol protocol) throws FetchException {
        try {
            Link link = protocol.start(dial, plug);
            for (Clause opening = link.opening(); opening != null; opening = link.opening()) {
                dial.await(opening, "starting HTTP/2");
            }
            return link;
        } catch (IOException e) {
            plug.close();
            throw WireFault.whileOpening(e);
        } catch (Throwable failedOrKilled) {
            plug.close();
            throw failedOrKilled;
        }
    }

    private Protocol tls(@Nullable SSLContext context, ServerName name, boolean offerHttp2) {
        return (dial, plug) -> {
            Handshake handshake = new Handshake(dial, plug, name, cores);
            SSLEngine engine = handshake.perform(context, offerHttp2);
            return jetty.openSecure(
                    dial.call().target(), plug.channel(), plug.descriptor(), engine, handshake.unread());
        };
    }

    private static FetchException blocked() {
        return new FetchException(Code.BLOCKED, "A public server pointed to a local or private address");
    }
}
