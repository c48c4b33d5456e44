package weft.http.jdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.connect.ConnectSettings;
import weft.http.connect.address.Proxies;
import weft.http.url.Url;

/** Sets up one of the JDK's clients to speak WebSocket for one of ours, with the same trust and by the same route. */
final class WebSockets {
    private WebSockets() {}

    static HttpClient clientFor(HttpClient ours, ConnectSettings fetchers) {
        HttpClient.Builder jdk = HttpClient.newBuilder()
                .sslContext(ours.sslContext())
                .sslParameters(ours.sslParameters())
                .followRedirects(ours.followRedirects())
                .proxy(new Route(fetchers, ours.proxy().orElse(null)));
        ours.connectTimeout().ifPresent(jdk::connectTimeout);
        ours.cookieHandler().ifPresent(jdk::cookieHandler);
        ours.executor().ifPresent(jdk::executor);
        ours.authenticator().ifPresent(jdk::authenticator);
        return jdk.build();
    }

    /** Where the JDK cannot take the fetcher's route, the WebSocket fails rather than go round it. */
    private static final class Route extends ProxySelector {
        private final ConnectSettings fetchers;
        private final @Nullable ProxySelector clients;

        Route(ConnectSettings fetchers, @Nullable ProxySelector clients) {
            this.fetchers = fetchers;
            this.clients = clients;
        }

        @Override
        public List<Proxy> select(URI uri) {
            try {
                Url url = Url.tryParse(uri.toASCIIString()).orElseThrow(() -> new IOException("The URL is not valid"));
                if (fetchers.resolvedAddresses(url) != null) {
                    throw new IOException("A WebSocket cannot use the fetcher's own address for " + url.host());
                }
                List<Proxy> route = clients != null
                        ? clients.select(uri)
                        : List.of(asJdks(fetchers.proxies().proxyFor(url, null)));
                if (!route.isEmpty() && route.getFirst().type() == Proxy.Type.SOCKS) {
                    throw new IOException("A WebSocket cannot go through a SOCKS proxy");
                }
                return route;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {}

        private static Proxy asJdks(Proxies.@Nullable Proxy proxy) {
            return proxy == null
                    ? Proxy.NO_PROXY
                    : new Proxy(
                            proxy.kind() == Proxies.Kind.HTTP ? Proxy.Type.HTTP : Proxy.Type.SOCKS,
                            InetSocketAddress.createUnresolved(
                                    proxy.url().bareHost(), proxy.url().port()));
        }
    }
}
