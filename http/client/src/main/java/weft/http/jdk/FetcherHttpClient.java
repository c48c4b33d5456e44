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
import weft.http.engine.Engine;

/** See {@link Fetcher#asHttpClient}. It keeps track of its calls, as closing demands. */
public final class FetcherHttpClient extends HttpClient {
    private final Engine engine;
    private final Redirect redirects;
    private final Set<Abort> underWay = ConcurrentHashMap.newKeySet();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean shutDown;

    private FetcherHttpClient(Engine engine, Redirect redirects) {
        this.engine = engine;
        this.redirects = Objects.requireNonNull(redirects);
    }

    /** Its type keeps {@link Fetcher} from loading java.net.http, which a small runtime may lack. */
    public static HttpClient of(Engine engine, Redirect redirects) {
        return new FetcherHttpClient(engine, redirects);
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
        Thread.ofVirtual().name("weft-send-async").start(() -> {
            try {
                response.complete(run(request, handler, abort));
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
        underWay.forEach(call -> call.fire("shutdownNow"));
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
        return Optional.of(engine.settings().connections().timeouts().usual().connect());
    }

    @Override
    public SSLContext sslContext() {
        SSLContext sslContext = engine.settings().connections().sslContext();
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
        return new ClientCall<T>(engine, redirects, request, abort).run(handler, () -> {
            underWay.remove(abort);
            terminateIfDone();
        });
    }

    private void terminateIfDone() {
        if (shutDown && underWay.isEmpty()) {
            terminated.countDown();
        }
    }
}
