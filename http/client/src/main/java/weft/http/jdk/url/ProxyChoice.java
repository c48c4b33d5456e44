package weft.http.jdk.url;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URL;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealRequest;
import weft.http.jdk.Adapting;
import weft.http.jdk.url.FetcherUrlHandler.Installation;

/**
 * The proxies for one request. They are chosen once, since a selector may give another answer each time.
 *
 * @param proxies null in {@link #NONE}
 * @param selector the one that chose them, if any did
 */
record ProxyChoice(@Nullable List<Proxy> proxies, @Nullable ProxySelector selector) {
    /** The connection makes no choice: the fetcher does, or the JDK. */
    static final ProxyChoice NONE = new ProxyChoice(null, null);

    static ProxyChoice of(URL url, ConnectionSettings settings, Installation installation) throws IOException {
        if (settings.proxy() != null) {
            return new ProxyChoice(List.of(settings.proxy()), null);
        }
        if (installation.engine().settings().connections().proxies().isChosen()) {
            return NONE;
        }
        ProxySelector selector = ProxySelector.getDefault();
        try {
            return new ProxyChoice(
                    selector == null ? List.of() : List.copyOf(selector.select(Hop.uriOf(url))), selector);
        } catch (IllegalArgumentException e) {
            throw new IOException("Failed to select a proxy", e);
        }
    }

    /** The JDK alone can fall back from one proxy to the next, ask an authenticator for a proxy's password, or speak SOCKS 4. */
    boolean needsJdk(ConnectionSettings settings) {
        if (proxies == null || address() == null) {
            return false;
        }
        return proxies.size() > 1 || proxies.getFirst().type() != Proxy.Type.HTTP || settings.authenticator() != null;
    }

    boolean usesProxy() {
        return address() != null;
    }

    RealRequest applyTo(RealRequest request) {
        if (proxies == null) {
            return request;
        }
        InetSocketAddress address = address();
        return request.with(
                Option.PROXY,
                address == null
                        ? ""
                        : HostAndPort.fromParts(address.getHostString(), address.getPort())
                                .toString());
    }

    /** Tells the selector if that shows its proxy to be out of reach, so that it can choose another. */
    void noteFailure(URL url, IOException failure) throws IOException {
        InetSocketAddress address = address();
        if (selector != null
                && address != null
                && failure.getCause() instanceof FetchException cause
                && blamesProxy(url, cause)) {
            selector.connectFailed(Hop.uriOf(url), address, failure);
        }
    }

    /** A tunnel that fails or stays silent may be the server's fault. */
    private static boolean blamesProxy(URL url, FetchException failure) {
        return Adapting.wasConnecting(failure)
                && switch (failure.code()) {
                    case DNS -> true;
                    case CONNECT ->
                        failure.getCause() instanceof ConnectException
                                || failure.getCause() instanceof NoRouteToHostException;
                    case TIMEOUT ->
                        url.getProtocol().equals("http")
                                && failure.trail().phases().connect().isPositive();
                    default -> false;
                };
    }

    private @Nullable InetSocketAddress address() {
        return proxies == null || proxies.isEmpty()
                ? null
                : (InetSocketAddress) proxies.getFirst().address();
    }
}
