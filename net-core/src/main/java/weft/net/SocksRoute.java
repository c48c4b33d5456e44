package weft.net;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Honours the JVM's SOCKS settings. The JDK does so in its default {@code SocketImpl}, which a factory replaces, so
 * without this the traffic would quietly leave directly.
 */
final class SocksRoute {
    /** Connects through one proxy. */
    interface Tunneller {
        void connectThrough(Proxy proxy) throws IOException;
    }

    private SocksRoute() {}

    /**
     * Whether the factory is being called by {@code new Socket(Proxy.NO_PROXY)}. It gets no argument to say so, but that
     * is the only constructor that calls it without a helper in between.
     */
    static boolean callerAskedForNoProxy() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> frame.getClassName().startsWith("weft.net."))
                        .findFirst())
                .filter(frame -> frame.getClassName().equals(Socket.class.getName())
                        && frame.getMethodName().equals("<init>"))
                .isPresent();
    }

    /** Tries the SOCKS proxies for {@code target} in turn. Returns false if the connection is to be direct. */
    static boolean tunnel(InetSocketAddress target, Tunneller tunneller) throws IOException {
        ProxySelector selector = ProxySelector.getDefault();
        if (selector == null) {
            return false;
        }
        URI uri;
        List<Proxy> proxies;
        try {
            uri = uriOf(target);
            proxies = selector.select(uri);
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new IOException("Failed to select a proxy", e);
        }
        SocketException unreachable = null;
        for (Proxy proxy : proxies) {
            if (proxy == null || proxy.type() != Proxy.Type.SOCKS) {
                return false;
            }
            try {
                tunneller.connectThrough(proxy);
                return true;
            } catch (SocketException e) {
                // The JDK gives a cause only where the proxy itself was not reached. Any other answer is final.
                if (!(e.getCause() instanceof IOException cause)
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                selector.connectFailed(uri, proxy.address(), cause);
                unreachable = new SocketException("Can't connect to SOCKS proxy:" + cause.getMessage());
            }
        }
        if (unreachable != null) {
            throw unreachable;
        }
        return false;
    }

    private static URI uriOf(InetSocketAddress target) throws URISyntaxException {
        String host = target.getHostString();
        boolean ipv6 = host.contains(":") && (target.isUnresolved() || target.getAddress() instanceof Inet6Address);
        String authority = ipv6
                ? (host.startsWith("[") ? host : "[" + host + "]")
                : URLEncoder.encode(host, StandardCharsets.UTF_8);
        return new URI("socket://" + authority + ":" + target.getPort());
    }
}
