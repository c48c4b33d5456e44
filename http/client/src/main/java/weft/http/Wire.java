package weft.http;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.IntStream;
import org.eclipse.jetty.client.ByteBufferRequestContent;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException.Code;
import weft.http.jetty.JettyOnHub;
import weft.http.url.Url;

/** The end of the steps: sends the request on a kept-alive connection, or on a new one. */
final class Wire implements Step.Rest {
    /** A body goes out in slices, so that its progress shows. */
    private static final int SLICE = 64 * 1024;

    private final Settings settings;
    private final Links links;
    private final JettyOnHub jetty;
    private final Dialler dialler;
    private final Outages outages;

    Wire(Settings settings, Links links, JettyOnHub jetty, Dialler dialler, Outages outages) {
        this.settings = settings;
        this.links = links;
        this.jetty = jetty;
        this.dialler = dialler;
        this.outages = outages;
    }

    @Override
    public Reply send(Call call) throws FetchException {
        boolean http2 = mayUseHttp2(call);
        boolean resent = false;
        for (int refusals = 0; ; ) {
            Links.Key key = new Links.Key(call.target().origin(), http2);
            Links.Pooled kept = links.take(key, call, !resent);
            Links.Pooled pooled = kept != null
                    ? kept
                    : outages.outlast(call, () -> links.open(key, call, () -> dialler.dial(call, key.http2())));
            Exchange exchange = new Exchange(call, pooled.link(), settings);
            try {
                return perform(call, exchange, pooled);
            } catch (FetchException e) { // None of these three is a failed attempt.
                if (exchange.wantsHttp1()) {
                    http2 = false;
                } else if (exchange.wasRefused() && refusals < mostRefusals()) {
                    refusals++;
                } else if (!resent && (kept != null || pooled.link().isHttp2()) && isStale(call, e)) {
                    resent = true;
                } else {
                    throw e;
                }
            }
        }
    }

    /** A server that takes only a request or two on each connection refuses all the host's others each time. */
    private long mostRefusals() {
        return 10 + 2L * settings.perHost();
    }

    /** A server may close a kept-alive connection just as we use it, or have left junk on it. */
    private static boolean isStale(Call call, FetchException e) {
        return (e.code() == Code.CONNECT || e.code() == Code.PROTOCOL)
                && call.request().isIdempotent();
    }

    private static boolean mayUseHttp2(Call call) {
        return call.target().secure()
                && JettyOnHub.suitsHttp2(call.target())
                && !call.request().fields().contains(HttpHeader.HOST);
    }

    private Reply perform(Call call, Exchange exchange, Links.Pooled pooled) throws FetchException {
        Runnable release = () -> links.giveBack(pooled, exchange.release(), jetty);
        try {
            Route route = pooled.route();
            var head = exchange.send(request(call, route));
            outages.reached(call);
            return new Reply(
                    new Reply.Head(
                            head.getStatus(),
                            Objects.requireNonNullElse(head.getReason(), ""),
                            head.getHeaders(),
                            route.link().isHttp2(),
                            route.peer(),
                            route.isPublic()),
                    exchange,
                    release);
        } catch (Throwable failedOrKilled) {
            release.run();
            throw failedOrKilled;
        }
    }

    private org.eclipse.jetty.client.Request request(Call call, Route route) {
        Url url = call.target();
        Url proxy = route.forwardingProxy();
        HttpFields headers = call.request().allFields();
        var request = jetty.newRequest(url, route.link(), headers, proxy != null)
                .method(call.request().method());
        if (!url.userInfo().isEmpty() && !headers.contains(HttpHeader.AUTHORIZATION)) {
            request.headers(all -> all.add(HttpHeader.AUTHORIZATION, url.basicCredentials()));
        }
        if (proxy != null && !proxy.userInfo().isEmpty()) {
            request.headers(all -> all.put(HttpHeader.PROXY_AUTHORIZATION, proxy.basicCredentials()));
        }
        if (call.request().hasBody()) {
            byte[] body = call.request().body();
            request.body(new ByteBufferRequestContent(IntStream.range(0, Math.ceilDiv(body.length, SLICE))
                    .mapToObj(i -> ByteBuffer.wrap(body, i * SLICE, Math.min(SLICE, body.length - i * SLICE)))
                    .toArray(ByteBuffer[]::new)));
        }
        return request;
    }
}
