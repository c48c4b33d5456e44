package weft.http.jdk.url;

import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.Proxy;
import java.net.ResponseCache;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * What the user has set on a connection, apart from its URL, method and headers.
 *
 * @param fixedLength or -1
 * @param chunkLength or -1
 * @param proxy null to ask the JVM's selector
 * @param authenticator the connection's own, or the JVM's
 * @param tls null over plain http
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
        @Nullable Tls tls) {
    /** A copy, since a fetch that referred to its connection would keep that from being collected. */
    record Tls(SSLSocketFactory sockets, HostnameVerifier verifier) {}

    static boolean keepsAlive() {
        return Boolean.parseBoolean(System.getProperty("http.keepAlive", "true"));
    }

    boolean isStreaming() {
        return fixedLength >= 0 || chunkLength >= 0;
    }

    /** Whether it names some part that works only with the JDK's own sockets or responses. */
    boolean needsJdk() {
        return (usesCaches && ResponseCache.getDefault() != null) || (tls != null && hasOwnTls(tls));
    }

    private static boolean hasOwnTls(Tls tls) {
        return tls.verifier.getClass().getEnclosingClass() != HttpsURLConnection.class
                || !JdkInternals.isDefault(tls.sockets)
                || System.getProperty("https.protocols") != null
                || System.getProperty("https.cipherSuites") != null;
    }
}
