package weft.http.jdk.url;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URL;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import weft.http.connect.ConnectSettings;
import weft.http.connect.address.Proxies;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Opens the JDK's own connection in place of ours, on the same route and with the same trust as the fetcher. */
final class JdkConnections {
    private JdkConnections() {}

    /** With {@code hasBody}, the connection has yet to be given one. */
    static HttpURLConnection open(Hop hop, boolean hasBody, ConnectionSettings settings, ConnectSettings fetcher)
            throws IOException {
        Url url = parse(hop.url());
        if (fetcher.resolvedAddresses(url) != null) {
            throw new IOException(
                    "Only the JDK's connection can make this request, and it cannot use the fetcher's address for "
                            + url.host());
        }
        boolean usesFetchersProxy =
                settings.proxy() == null && fetcher.proxies().isChosen();
        Proxies.Proxy proxy = usesFetchersProxy ? fetcher.proxies().proxyFor(url, null) : null;
        HttpURLConnection connection = (HttpURLConnection)
                FetcherUrlHandler.openWithReplaced(hop.url(), usesFetchersProxy ? toJdk(proxy) : settings.proxy());
        connection.setRequestMethod(hop.method());
        hop.headers().forEach((name, values) -> values.forEach(value -> connection.addRequestProperty(name, value)));
        if (proxy != null
                && proxy.kind() == Proxies.Kind.HTTP
                && !url.secure()
                && !proxy.url().userInfo().isEmpty()) {
            connection.setRequestProperty("Proxy-Authorization", proxy.url().basicCredentials());
        }
        connection.setDoOutput(hasBody);
        connection.setUseCaches(settings.usesCaches());
        connection.setIfModifiedSince(settings.ifModifiedSince());
        connection.setConnectTimeout(settings.connectTimeout());
        connection.setReadTimeout(settings.readTimeout());
        if (settings.fixedLength() >= 0) {
            connection.setFixedLengthStreamingMode(settings.fixedLength());
        } else if (settings.chunkLength() >= 0) {
            connection.setChunkedStreamingMode(settings.chunkLength());
        }
        if (settings.authenticator() != null) {
            connection.setAuthenticator(settings.authenticator());
        }
        if (settings.tls() != null && connection instanceof HttpsURLConnection secure) {
            SSLSocketFactory own = settings.tls().getSSLSocketFactory();
            SSLContext context = fetcher.sslContext();
            secure.setSSLSocketFactory(
                    context != null && JdkInternals.isDefault(own) ? context.getSocketFactory() : own);
            secure.setHostnameVerifier(settings.tls().getHostnameVerifier());
        }
        return connection;
    }

    /** The JDK keeps a connection's route at a redirect. From a host that is exempt from the proxy, that would bypass it. */
    static boolean mayFollowRedirects(URL from, ConnectSettings fetcher) throws IOException {
        return !fetcher.proxies().isChosen() || !fetcher.proxies().isExempt(parse(from));
    }

    private static Proxy toJdk(Proxies.@Nullable Proxy proxy) {
        if (proxy == null) {
            return Proxy.NO_PROXY;
        }
        Proxy.Type type = proxy.kind() == Proxies.Kind.HTTP ? Proxy.Type.HTTP : Proxy.Type.SOCKS;
        return new Proxy(
                type,
                InetSocketAddress.createUnresolved(
                        proxy.url().bareHost(), proxy.url().port()));
    }

    private static Url parse(URL url) throws MalformedURLException {
        try {
            return Url.parse(url.toExternalForm());
        } catch (InvalidUrlException e) {
            throw new MalformedURLException(e.getMessage());
        }
    }
}
