package weft.http.jdk;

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

/** See {@link Fetcher#asHttpClient}. It keeps track of its calls, as closing demands. */
public final class FetcherHttpClient extends HttpClient {
    private final Fetcher fetcher;
    private final Redirect redirects;
    private final Duration connectTimeout;
    private final @Nullable SSLContext sslContext;
    private final Set<ClientCall<?>> underWay = ConcurrentHashMap.newKeySet();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutDown;

    private FetcherHttpClient(
            Fetcher fetcher, Redirect redirects, Duration connectTimeout, @Nullable SSLContext sslContext) {
        this.fetcher = fetcher;
        this.redirects = Objects.requireNonNull(redirects);
        this.connectTimeout = connectTimeout;
        this.sslContext = sslContext;
    }

    /** Its type keeps {@link Fetcher} from loading java.net.http, which a small runtime may lack. */
    public static HttpClient of(
            Fetcher fetcher, Redirect redirects, Duration connectTimeout, @Nullable SSLContext sslContext) {
        return new FetcherHttpClient(fetcher, redirects, connectTimeout, sslContext);
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        try {
            return begin(request, handler).run();
        } catch (CancellationException e) {
            Thread.interrupted();
            throw (InterruptedException) new InterruptedException().initCause(e);

        } catch (HandlerException e) {
            throw e.forSend();
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        ClientCall<T> call = begin(request, handler);
        CompletableFuture<HttpResponse<T>> response = new AbortingFuture<>(() -> call.abort("Request cancelled"));
        Thread.ofVirtual().name("weft-send-async").start(() -> {
            try {
                response.complete(call.run());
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
    public WebSocket.Builder newWebSocketBuilder() {
        throw new UnsupportedOperationException("Weft has no WebSocket. Use HttpClient.newHttpClient() for that");
    }

    @Override
    public void shutdown() {
        shutDown = true;
        terminateIfDone();
    }

    @Override
    public void shutdownNow() {
        shutdown();
        underWay.forEach(call -> call.abort("shutdownNow"));
    }

    @Override
    public boolean awaitTermination(Duration limit) throws InterruptedException {
        return terminated.await(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    @Override
    public Redirect followRedirects() {
        return redirects;
    }

    @Override
    public Version version() {
        return Version.HTTP_2;
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return Optional.of(connectTimeout);
    }

    @Override
    public SSLContext sslContext() {
        try {
            return sslContext != null ? sslContext : SSLContext.getDefault();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public SSLParameters sslParameters() {
        return sslContext().getDefaultSSLParameters();
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return Optional.empty();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return Optional.empty();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return Optional.empty();
    }

    @Override
    public Optional<Executor> executor() {
        return Optional.empty();
    }

    /** Listed first and checked second, so that a shutdown sees the call or the call sees that. */
    private <T> ClientCall<T> begin(HttpRequest request, BodyHandler<T> handler) {
        ClientCall<T> call = new ClientCall<>(
                fetcher, redirects, Objects.requireNonNull(request), Objects.requireNonNull(handler), this::ended);
        underWay.add(call);
        if (shutDown) {
            call.abort("closed");
        }
        return call;
    }

    private void ended(ClientCall<?> call) {
        underWay.remove(call);
        terminateIfDone();
    }

    private void terminateIfDone() {
        if (shutDown && underWay.isEmpty()) {
            terminated.countDown();
        }
    }
}
