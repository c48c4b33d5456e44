package weft.http.jdk.url;

import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.ResponseCache;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * What the user has set on a connection, apart from its URL, method and headers.
 *
 * @param fixedLength or -1
 * @param chunkLength or -1
 * @param proxy null to ask the JVM's selector
 * @param authenticator the connection's own, or the JVM's
 * @param tls the connection, if it is an https one
 */
record ConnectionSettings(
        int connectTimeout,
        int readTimeout,
        boolean followsRedirects,
        boolean usesCaches,
        long ifModifiedSince,
        long fixedLength,
        int chunkLength,
        @Nullable Proxy proxy,
        @Nullable Authenticator authenticator,
        @Nullable CookieHandler cookies,
        @Nullable HttpsURLConnection tls) {
    boolean isStreaming() {
        return fixedLength >= 0 || chunkLength >= 0;
    }

    /** Whether it names some part that works only with the JDK's own sockets or responses. */
    boolean needsJdk() {
        return (usesCaches && ResponseCache.getDefault() != null) || (tls != null && hasOwnTls(tls));
    }

    /** The JDK's own connection, set up alike. With {@code hasBody}, it has yet to be given one. */
    HttpURLConnection openWithJdk(Hop hop, boolean hasBody) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) FetcherUrlHandler.openWithReplaced(hop.url(), proxy);
        connection.setRequestMethod(hop.method());
        hop.headers().forEach((name, values) -> values.forEach(value -> connection.addRequestProperty(name, value)));
        connection.setDoOutput(hasBody);
        connection.setInstanceFollowRedirects(followsRedirects);
        connection.setUseCaches(usesCaches);
        connection.setIfModifiedSince(ifModifiedSince);
        connection.setConnectTimeout(connectTimeout);
        connection.setReadTimeout(readTimeout);
        if (fixedLength >= 0) {
            connection.setFixedLengthStreamingMode(fixedLength);
        } else if (chunkLength >= 0) {
            connection.setChunkedStreamingMode(chunkLength);
        }
        if (authenticator != null) {
            connection.setAuthenticator(authenticator);
        }
        if (tls != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls.getSSLSocketFactory());
            secure.setHostnameVerifier(tls.getHostnameVerifier());
        }
        return connection;
    }

    private static boolean hasOwnTls(HttpsURLConnection connection) {
        return connection.getHostnameVerifier().getClass().getEnclosingClass() != HttpsURLConnection.class
                || !JdkInternals.isDefault(connection.getSSLSocketFactory())
                || System.getProperty("https.protocols") != null
                || System.getProperty("https.cipherSuites") != null;
    }
}
