package weft.http.jdk.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URLConnection;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.Transport;

/** Runs each test on the JDK's own {@code HttpURLConnection}, and on ours. */
@ParameterizedClass
@CsvSource({"false, PLAIN", "false, TLS", "true, PLAIN", "true, TLS", "true, HTTP2"})
abstract class UrlHandlerFixture extends FetcherFixture {
    private static final ProxySelector USUAL_SELECTOR = ProxySelector.getDefault();

    @AutoClose
    final Fetcher fetcher;

    final boolean ours;

    UrlHandlerFixture(boolean ours, Transport transport) {
        super(transport);
        this.ours = ours;
        this.fetcher = builderWith(Map.of("http_proxy", "unusable://")).build();
        if (ours) {
            fetcher.installAsUrlHandler();
        }
    }

    @BeforeAll
    static void trustTheTestsAuthority() {
        SSLContext.setDefault(Pki.client());
    }

    @AfterEach
    void restoreDefaults() {
        CookieHandler.setDefault(null);
        Authenticator.setDefault(null);
        ProxySelector.setDefault(USUAL_SELECTOR);
        Stream.of("http.proxyHost", "http.proxyPort").forEach(System::clearProperty);
    }

    static HttpURLConnection open(String url) throws IOException {
        return (HttpURLConnection) URI.create(url).toURL().openConnection();
    }

    static HttpURLConnection post(String url) throws IOException {
        HttpURLConnection connection = open(url);
        connection.setDoOutput(true);
        return connection;
    }

    static String text(URLConnection connection) throws IOException {
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
