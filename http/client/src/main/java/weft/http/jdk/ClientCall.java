package weft.http.jdk;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Redirect;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;

/** One {@code send}: its redirects, and the delivery of its body. */
final class ClientCall<T> {
    /** The JDK's limit, past which the redirect is the response. */
    private static final int MOST_REQUESTS = 5;

    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<String> KEPT_TO_ORIGIN = Set.of("authorization", "cookie", "origin", "referer", "host");

    private final Fetcher fetcher;
    private final Redirect redirects;
    private final HttpRequest first;
    private final BodyHandler<T> handler;
    private final Runnable onEnd;
    private final CompletableFuture<String> aborted = new CompletableFuture<>();

    ClientCall(
            Fetcher fetcher,
            Redirect redirects,
            HttpRequest first,
            BodyHandler<T> handler,
            Consumer<ClientCall<?>> onEnd) {
        this.fetcher = fetcher;
        this.redirects = redirects;
        this.first = first;
        this.handler = handler;
        this.onEnd = () -> onEnd.accept(this);
    }

    /** For any thread. The call, or its body, fails with an IOException that gives the reason. */
    void abort(String reason) {
        aborted.complete(reason);
    }

    /** Returns when the handler has its result, which may be long before the body's end. */
    HttpResponse<T> run() throws IOException, InterruptedException, HandlerException {
        BodyPump<T> pump = null;
        try {
            HttpRequest request = first;
            ClientResponse<T> head = null;
            boolean leftOrigin = false;
            for (int sent = 1; ; sent++) {
                OpenResponse response = open(request, leftOrigin);
                head = ClientResponse.of(request, response, head);
                HttpRequest next = sent < MOST_REQUESTS ? redirectOf(head, response) : null;
                if (next == null) {
                    pump = new BodyPump<>(response, aborted, onEnd);
                    return head.with(pump.deliver(handler, head));
                }
                leftOrigin |= !isSameOrigin(request.uri(), next.uri());
                request = next;
            }
        } finally {
            if (pump == null) {
                onEnd.run();
            }
        }
    }

    private OpenResponse open(HttpRequest request, boolean leftOrigin) throws IOException {
        Request translated = translate(request).abortOn(aborted);
        try {
            OpenResponse response = fetcher.open(leftOrigin ? translated.withoutSecrets() : translated);
            response.cancelTimeout();
            return response;
        } catch (IOException | RuntimeException e) {
            throw ClientFailures.translate(e, aborted);
        }
    }

    private static Request translate(HttpRequest source) {
        Request request = Request.of(
                        source.method(), Adapting.withoutUserInfo(source.uri().toASCIIString()))
                .verbatim();
        request = Adapting.withHeaders(request, source.headers().map());
        if (source.version().orElse(null) == HttpClient.Version.HTTP_1_1) {
            request = request.http1();
        }
        request = source.timeout().map(request::timeout).orElse(request);
        return source.bodyPublisher().map(PublishedBody::of).map(request::body).orElse(request);
    }

    /** Closes the response if it is a redirect that is to be followed, or cannot be. */
    private @Nullable HttpRequest redirectOf(ClientResponse<T> head, OpenResponse response) throws IOException {
        if (redirects == Redirect.NEVER || !REDIRECTS.contains(head.statusCode())) {
            return null;
        }
        HttpRequest request = head.request();
        try {
            URI target = request.uri().resolve(response.header("Location").orElseThrow(IllegalArgumentException::new));
            if (redirects == Redirect.NORMAL && isSecure(request.uri()) && !isSecure(target)) {
                return null;
            }
            boolean sameOrigin = isSameOrigin(request.uri(), target);
            HttpRequest.Builder next = HttpRequest.newBuilder(
                            request, (name, _) -> sameOrigin || !KEPT_TO_ORIGIN.contains(name.toLowerCase(Locale.ROOT)))
                    .uri(target);
            boolean becomesGet = head.statusCode() == 303
                    || (head.statusCode() < 303 && request.method().equals("POST"));
            response.close();
            return (becomesGet ? next.GET() : next).build();
        } catch (IllegalArgumentException e) {
            response.close();
            throw new IOException("Invalid redirection", e);
        }
    }

    private static boolean isSecure(URI uri) {
        return "https".equalsIgnoreCase(uri.getScheme());
    }

    private static boolean isSameOrigin(URI one, URI other) {
        return Adapting.isSameOrigin(one.toString(), other.toString());
    }
}
