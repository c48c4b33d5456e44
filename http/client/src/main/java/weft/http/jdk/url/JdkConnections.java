package weft.http.jdk.url;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URL;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import weft.http.connect.ConnectSettings;
import weft.http.connect.address.Proxies;
import weft.http.jdk.Adapting;
import weft.http.jdk.url.FetcherUrlHandler.Installation;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** Opens the JDK's own connection in place of ours, on the same route and with the same trust as the fetcher. */
final class JdkConnections {
    private JdkConnections() {}

    /** With {@code hasBody}, the connection has yet to be given one. */
    static HttpURLConnection open(Hop hop, boolean hasBody, ConnectionSettings settings, Installation installation)
            throws IOException {
        ConnectSettings fetcher = installation.engine().settings().connections();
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
        for (Map.Entry<String, List<String>> header : hop.headers().entrySet()) {
            if (!header.getKey().equalsIgnoreCase("Proxy-Authorization")
                    || proxy != null
                    || ProxyChoice.of(hop.url(), settings, installation).usesProxy()) {
                header.getValue().forEach(value -> connection.addRequestProperty(header.getKey(), value));
            }
        }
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
            SSLSocketFactory own = settings.tls().sockets();
            SSLContext context = fetcher.sslContext();
            secure.setSSLSocketFactory(
                    context != null && JdkInternals.isDefault(own) ? context.getSocketFactory() : own);
            secure.setHostnameVerifier(settings.tls().verifier());
        }
        return connection;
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
            return Url.parseVerbatim(Adapting.withoutUserInfo(url.toExternalForm()));
        } catch (InvalidUrlException e) {
            throw new MalformedURLException(e.getMessage());
        }
    }
}
