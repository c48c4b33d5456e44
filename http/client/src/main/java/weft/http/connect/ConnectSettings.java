package weft.http.connect;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.TimeoutPolicy;
import weft.http.connect.address.Proxies;
import weft.http.url.Url;

/**
 * How connections are opened and kept.
 *
 * @param mostOpen over all hosts and hubs, or a long list would use up descriptors
 * @param resolved addresses that need no look-up, by host and port
 */
public record ConnectSettings(
        int mostOpen,
        TimeoutPolicy timeouts,
        Proxies proxies,
        Map<String, List<InetAddress>> resolved,
        @Nullable SSLContext sslContext,
        Predicate<InetAddress> isPublic) {
    private static final List<InetAddress> LOOPBACK =
            List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"));

    /** Null unless the user has given the host's addresses. */
    public @Nullable List<InetAddress> resolvedAddresses(Url url) {
        return resolved.getOrDefault(url.host() + ":" + url.port(), resolved.get("*:" + url.port()));
    }

    /** Whether a connection for that call would have us, and no proxy, ask the resolver for its host. */
    public boolean needsLookup(RealCall call) {
        Url url = call.target();
        if (url.hasLiteralAddress() || knownAddresses(url) != null) {
            return false;
        }
        try {
            Proxies.Proxy proxy = proxies.proxyFor(url, call.request().get(Option.PROXY));
            return proxy == null || proxy.kind() == Proxies.Kind.SOCKS5;
        } catch (FetchException reportedWhenConnecting) {
            return false;
        }
    }

    /** Null unless the host is a name that needs no look-up. */
    @Nullable
    List<InetAddress> knownAddresses(Url url) {
        List<InetAddress> given = resolvedAddresses(url);
        // RFC 6761: no name server may say where these lead, and many systems would ask one.
        boolean local = url.host().endsWith(".localhost")
                || url.host().endsWith(".localhost.")
                || url.host().equals("localhost.");
        return given == null && local ? LOOPBACK : given;
    }
}
