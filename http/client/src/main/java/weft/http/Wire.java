package weft.http;

import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.jetty.JettyOnHub;
import weft.http.jetty.Message;
import weft.http.url.Url;

/** The end of the steps: sends the request on a kept-alive connection, or on a new one. */
final class Wire implements Step.Rest {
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
            if (call.privateOnly() && pooled.route().isPublic()) {
                links.giveBack(pooled, true, jetty);
                throw SecretHeaders.inClearText(call.target());
            }
            Exchange exchange = new Exchange(call, pooled.route(), settings);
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
            Reply.Head head = exchange.send(message(call, route.forwardingProxy()));
            outages.reached(call);
            return new Reply(head, exchange, release);
        } catch (Throwable failedOrKilled) {
            release.run();
            throw failedOrKilled;
        }
    }

    private static Message message(Call call, @Nullable Url proxy) {
        Url url = call.target();
        Request request = call.request();
        HttpFields headers = request.allFields();
        if (!url.userInfo().isEmpty() && !headers.contains(HttpHeader.AUTHORIZATION)) {
            headers = HttpFields.build(headers).add(HttpHeader.AUTHORIZATION, url.basicCredentials());
        }
        if (proxy != null && !proxy.userInfo().isEmpty()) {
            headers = HttpFields.build(headers).put(HttpHeader.PROXY_AUTHORIZATION, proxy.basicCredentials());
        }
        return new Message(request.method(), url, headers, request.hasBody() ? request.body() : null, proxy != null);
    }
}
