package weft.http.jdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Redirect;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.engine.Engine;
import weft.http.engine.ResponseBody;
import weft.http.steps.Interceptor;
import weft.http.steps.RedirectPolicy;
import weft.http.url.InvalidUrlException;
import weft.http.url.Url;

/** One {@code send}: its request, the JDK's rules for its redirects, and the delivery of its body. */
final class ClientCall<T> implements RedirectPolicy {
    /** The JDK's limit, past which the redirect is the response. */
    private static final int MOST_REDIRECTS = 4;

    private static final Set<String> KEPT_TO_ORIGIN = Set.of("authorization", "cookie", "origin", "referer", "host");

    /** A request, and the redirect that led to it. */
    private record Leg<T>(HttpRequest request, @Nullable HttpResponse<T> previous) {}

    private final Engine engine;
    private final ClientSettings settings;
    private final @Nullable ClientLogins logins;
    private final HttpRequest first;
    private final Abort abort;
    /** By URL, since a step may have several requests under way, and choose among their replies. */
    private final Map<Url, Leg<T>> legs = new ConcurrentHashMap<>();

    ClientCall(Engine engine, ClientSettings settings, @Nullable ClientLogins logins, HttpRequest first, Abort abort) {
        this.engine = engine;
        this.settings = settings;
        this.logins = logins;
        this.first = first;
        this.abort = abort;
    }

    /** Returns when the handler has its result, which may be long before the body's end. */
    HttpResponse<T> run(BodyHandler<T> handler, Runnable onEnd)
            throws IOException, InterruptedException, HandlerException {
        ResponseBody body;
        try {
            body = open();
        } catch (Throwable thrown) {
            onEnd.run();
            throw thrown;
        }
        Leg<T> last = legs.getOrDefault(body.fetch().trail().url(), new Leg<>(first, null));
        ClientResponse<T> head = ClientResponse.of(last.request, body.head(), last.previous);
        return head.with(new BodyPump<T>(body, abort, onEnd).deliver(handler, head));
    }

    @Override
    public @Nullable RealCall follow(RealCall call, ReplyHead head, int followed) {
        Leg<T> leg = followed == 0 ? new Leg<>(first, null) : Objects.requireNonNull(legs.get(call.target()));
        if (settings.redirects() == Redirect.NEVER || !head.isRedirect() || followed == MOST_REDIRECTS) {
            return null;
        }
        try {
            String location = Optional.ofNullable(head.fields().get(HttpHeader.LOCATION))
                    .orElseThrow(IllegalArgumentException::new);
            URI target = URI.create(call.request().url()).resolve(location);
            if (settings.redirects() == Redirect.NORMAL
                    && call.target().secure()
                    && !"https".equalsIgnoreCase(target.getScheme())) {
                return null;
            }
            boolean becomesGet = head.status() == 303
                    || (head.status() < 303 && call.request().method().equals("POST"));
            RealRequest request = becomesGet ? call.request().asGet() : renewed(call.request());
            RealCall next = Adapting.redirected(
                    call,
                    request,
                    target.toASCIIString(),
                    Adapting.crossesOrigins(
                            name -> first.headers().firstValue(name).isPresent(),
                            KEPT_TO_ORIGIN,
                            engine.settings().secrets().isSecret()));
            HttpRequest.Builder shown = HttpRequest.newBuilder(
                            leg.request, (name, _) -> next.request().fields().contains(name))
                    .uri(target);
            legs.put(
                    next.target(),
                    new Leg<>(
                            (becomesGet ? shown.GET() : shown).build(),
                            ClientResponse.of(leg.request, head, leg.previous)));
            return next;
        } catch (IllegalArgumentException | InvalidUrlException e) {
            throw new UncheckedIOException(new IOException("Invalid redirection", e));
        }
    }

    private ResponseBody open() throws IOException {
        RealRequest request = Adapting.request(
                first.method(), first.uri().toASCIIString(), first.headers().map(), abort.signal);
        if (first.version().orElse(settings.version()) == HttpClient.Version.HTTP_1_1) {
            request = request.with(Option.HTTP_1, true);
        }
        if (first.expectContinue()) {
            request = request.with(Option.EXPECT_CONTINUE, true);
        }
        if (settings.connectTimeout() != null) {
            request = request.with(Option.CONNECT_TIMEOUT, settings.connectTimeout());
        }
        if (settings.tls() != null) {
            request = request.with(Option.TLS, settings.tls());
        }
        if (first.timeout().isPresent()) {
            request = request.with(Option.TIMEOUT, first.timeout().get());
        }
        try {
            ResponseBody body = engine.open(withBody(request), this, steps());
            body.fetch().cancellation().liftDeadline();
            return body;
        } catch (IOException | RuntimeException e) {
            throw ClientFailures.translate(e, abort);
        }
    }

    private List<Interceptor> steps() {
        List<Interceptor> steps = new ArrayList<>(0);
        if (settings.proxy() != null) {
            steps.add(ClientSteps.choosingProxy(settings.proxy()));
        }
        if (logins != null) {
            steps.add(logins.step(this::renewed));
        }
        if (settings.cookies() != null) {
            steps.add(ClientSteps.keepingCookies(settings.cookies()));
        }
        return steps;
    }

    /** The JDK subscribes again after a redirect or a challenge, even to a publisher of unknown length. */
    private RealRequest renewed(RealRequest request) {
        return request.isSpent() ? withBody(request) : request;
    }

    private RealRequest withBody(RealRequest request) {
        return first.bodyPublisher()
                .map(PublishedBody::of)
                .map(request::withBody)
                .orElse(request);
    }
}
