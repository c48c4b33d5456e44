package weft.http.jdk;

import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import weft.http.Fetcher;
import weft.http.call.Option.TlsSettings;
import weft.http.engine.Engine;

/** See {@link Fetcher#newHttpClientBuilder}. */
public final class ClientBuilder implements HttpClient.Builder {
    private final Engine engine;
    private HttpClient.Redirect redirects = HttpClient.Redirect.NEVER;
    private HttpClient.Version version = HttpClient.Version.HTTP_2;
    private @Nullable Duration connectTimeout;
    private @Nullable SSLContext sslContext;
    private @Nullable SSLParameters sslParameters;
    private @Nullable ProxySelector proxy;
    private @Nullable Authenticator authenticator;
    private @Nullable CookieHandler cookies;
    private @Nullable Executor executor;

    private ClientBuilder(Engine engine) {
        this.engine = engine;
    }

    /** Its type keeps {@link Fetcher} from loading java.net.http, which a small runtime may lack. */
    public static HttpClient.Builder of(Engine engine) {
        return new ClientBuilder(engine);
    }

    /** The JDK copies them, and has no public way to. */
    static SSLParameters copyOf(SSLParameters given) {
        SSLParameters copy = new SSLParameters(given.getCipherSuites(), given.getProtocols());
        copy.setAlgorithmConstraints(given.getAlgorithmConstraints());
        copy.setServerNames(given.getServerNames());
        copy.setNamedGroups(given.getNamedGroups());
        copy.setSignatureSchemes(given.getSignatureSchemes());
        return copy;
    }

    @Override
    public HttpClient.Builder followRedirects(HttpClient.Redirect redirects) {
        this.redirects = Objects.requireNonNull(redirects);
        return this;
    }

    @Override
    public HttpClient.Builder version(HttpClient.Version version) {
        this.version = Objects.requireNonNull(version);
        return this;
    }

    @Override
    public HttpClient.Builder connectTimeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("Invalid duration: " + limit);
        }
        connectTimeout = limit;
        return this;
    }

    @Override
    public HttpClient.Builder sslContext(SSLContext sslContext) {
        this.sslContext = Objects.requireNonNull(sslContext);
        return this;
    }

    @Override
    public HttpClient.Builder sslParameters(SSLParameters sslParameters) {
        this.sslParameters = copyOf(sslParameters);
        return this;
    }

    @Override
    public HttpClient.Builder proxy(ProxySelector proxy) {
        this.proxy = Objects.requireNonNull(proxy);
        return this;
    }

    @Override
    public HttpClient.Builder authenticator(Authenticator authenticator) {
        this.authenticator = Objects.requireNonNull(authenticator);
        return this;
    }

    @Override
    public HttpClient.Builder cookieHandler(CookieHandler cookies) {
        this.cookies = Objects.requireNonNull(cookies);
        return this;
    }

    @Override
    public HttpClient.Builder executor(Executor executor) {
        this.executor = Objects.requireNonNull(executor);
        return this;
    }

    /** As in the JDK, it has no effect. */
    @Override
    public HttpClient.Builder priority(int priority) {
        if (priority < 1 || priority > 256) {
            throw new IllegalArgumentException("priority must be between 1 and 256");
        }
        return this;
    }

    @Override
    public HttpClient.Builder localAddress(@Nullable InetAddress address) {
        if (address != null) {
            throw new UnsupportedOperationException("A fetcher cannot choose its local address");
        }
        return this;
    }

    @Override
    public HttpClient build() {
        TlsSettings tls =
                sslContext == null && sslParameters == null ? null : new TlsSettings(sslContext, sslParameters);
        return new FetcherHttpClient(
                engine,
                new ClientSettings(redirects, version, connectTimeout, tls, proxy, authenticator, cookies, executor));
    }
}
