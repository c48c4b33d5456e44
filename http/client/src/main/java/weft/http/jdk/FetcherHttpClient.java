package weft.http.jdk;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Redirect;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.WebSocket;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import weft.http.Fetcher;
import weft.http.call.Option.TlsSettings;
import weft.http.call.Timeouts;
import weft.http.engine.Engine;
import weft.hub.CarriedContext;

/** See {@link Fetcher#asHttpClient}. It keeps track of its calls, as closing demands. */
final class FetcherHttpClient extends HttpClient {
    private final Engine engine;
    private final ClientSettings settings;
    private final @Nullable ClientLogins logins;
    private final Set<Abort> underWay = ConcurrentHashMap.newKeySet();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutDown;

    @GuardedBy("this")
    private @Nullable HttpClient forWebSockets;

    FetcherHttpClient(Engine engine, ClientSettings settings) {
        Authenticator authenticator = settings.authenticator();
        this.engine = engine;
        this.settings = settings;
        this.logins = authenticator == null
                ? null
                : new ClientLogins(
                        authenticator, engine.settings().connections().proxies());
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        try {
            return run(request, handler, begin(request, handler));
        } catch (CancellationException e) {
            Thread.interrupted();
            throw (InterruptedException) new InterruptedException().initCause(e);

        } catch (HandlerException e) {
            throw e.forSend();
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        Abort abort = begin(request, handler);
        CompletableFuture<HttpResponse<T>> response = new AbortingFuture<>(() -> abort.fire("Request cancelled"));
        Callable<HttpResponse<T>> call = CarriedContext.around(() -> run(request, handler, abort));
        Thread.ofVirtual().name("weft-send-async").start(() -> {
            try {
                response.complete(call.call());
            } catch (Throwable thrown) {
                response.completeExceptionally(
                        new CompletionException(thrown instanceof HandlerException ? thrown.getCause() : thrown));
            }
        });
        return response;
    }

    /** The fetcher tells servers not to push, so the third argument is never called. */
    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> pushes) {
        return sendAsync(request, handler);
    }

    @Override
    public synchronized WebSocket.Builder newWebSocketBuilder() {
        if (forWebSockets == null) {
            forWebSockets = WebSockets.clientFor(this, engine.settings().connections());
        }
        if (shutDown) {
            forWebSockets.shutdown();
        }
        return forWebSockets.newWebSocketBuilder();
    }

    @Override
    public void shutdown() {
        shutDown = true;
        webSocketClient().ifPresent(HttpClient::shutdown);
        terminateIfDone();
    }

    @Override
    public void shutdownNow() {
        shutdown();
        webSocketClient().ifPresent(HttpClient::shutdownNow);
        underWay.forEach(call -> call.fire("shutdownNow"));
    }

    @Override
    public boolean awaitTermination(Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        if (!terminated.await(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)) {
            return false;
        }
        Optional<HttpClient> webSockets = webSocketClient();
        return webSockets.isEmpty() || webSockets.get().awaitTermination(limit.minusNanos(System.nanoTime() - start));
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0
                && webSocketClient().map(HttpClient::isTerminated).orElse(true);
    }

    @Override
    public Redirect followRedirects() {
        return settings.redirects();
    }

    @Override
    public Version version() {
        return settings.version();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        Duration fetchers = engine.settings()
                .connections()
                .timeouts()
                .withoutDefaults()
                .usual()
                .connect();
        return Optional.of(Objects.requireNonNullElse(settings.connectTimeout(), fetchers))
                .filter(limit -> !limit.equals(Timeouts.NEVER));
    }

    @Override
    public SSLContext sslContext() {
        TlsSettings own = settings.tls();
        SSLContext sslContext = own != null && own.context() != null
                ? own.context()
                : engine.settings().connections().sslContext();
        try {
            return sslContext != null ? sslContext : SSLContext.getDefault();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public SSLParameters sslParameters() {
        TlsSettings own = settings.tls();
        return own != null && own.parameters() != null
                ? ClientBuilder.copyOf(own.parameters())
                : sslContext().getDefaultSSLParameters();
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return Optional.ofNullable(settings.cookies());
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return Optional.ofNullable(settings.proxy());
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return Optional.ofNullable(settings.authenticator());
    }

    @Override
    public Optional<Executor> executor() {
        return Optional.ofNullable(settings.executor());
    }

    /** Listed first and checked second, so that a shutdown sees the call or the call sees the shutdown. */
    private Abort begin(HttpRequest request, BodyHandler<?> handler) {
        Objects.requireNonNull(request);
        Objects.requireNonNull(handler);
        Abort abort = new Abort();
        underWay.add(abort);
        if (shutDown) {
            abort.fire("closed");
        }
        return abort;
    }

    private <T> HttpResponse<T> run(HttpRequest request, BodyHandler<T> handler, Abort abort)
            throws IOException, InterruptedException, HandlerException {
        return new ClientCall<T>(engine, settings, logins, request, abort).run(handler, () -> {
            underWay.remove(abort);
            terminateIfDone();
        });
    }

    private synchronized Optional<HttpClient> webSocketClient() {
        return Optional.ofNullable(forWebSockets);
    }

    private void terminateIfDone() {
        if (shutDown && underWay.isEmpty()) {
            terminated.countDown();
        }
    }
}
