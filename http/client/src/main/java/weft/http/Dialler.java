package weft.http;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import javax.net.ssl.SSLEngine;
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
        Url url = call.target();
        Dial dial = Dial.of(call, settings.connectTimeout());
        Proxies.Proxy proxy = settings.proxies().proxyFor(url);
        if (proxy == null) {
            Plug plug = AddressRace.connect(dial, url, allowedAddresses(dial));
            return new Route(
                    start(dial, plug, offerHttp2),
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
        return new Route(start(dial, plug, offerHttp2), null, isPublic, forwarding ? proxy.url() : null);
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

    private Link start(Dial dial, Plug plug, boolean offerHttp2) throws FetchException {
        Url url = dial.call().target();
        try {
            Link link = url.secure()
                    ? startSecure(dial, plug, offerHttp2)
                    : jetty.open(url, plug.channel(), plug.descriptor());
            for (Clause opening = link.opening(); opening != null; opening = link.opening()) {
                dial.await(opening, "starting HTTP/2");
            }
            return link;
        } catch (IOException e) {
            plug.close();
            throw e instanceof FetchException known
                    ? known
                    : new FetchException(Code.CONNECT, "Cannot use the connection: " + e.getMessage(), e);
        } catch (Throwable failedOrKilled) {
            plug.close();
            throw failedOrKilled;
        }
    }

    private Link startSecure(Dial dial, Plug plug, boolean offerHttp2) throws IOException {
        Handshake handshake = new Handshake(dial, plug, cores);
        SSLEngine engine = handshake.perform(settings.sslContext(), offerHttp2);
        return jetty.openSecure(dial.call().target(), plug.channel(), plug.descriptor(), engine, handshake.unread());
    }

    private static FetchException blocked() {
        return new FetchException(Code.BLOCKED, "A public server pointed to a local or private address");
    }
}
