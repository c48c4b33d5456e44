package weft.http.connect;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.url.Url;
import weft.http.wire.Exchange;
import weft.http.wire.JettyOnHub;
import weft.http.wire.Message;
import weft.http.wire.RefusedException;
import weft.http.wire.Route;
import weft.http.wire.Timeouts;
import weft.http.wire.WireFault;

/** The end of the steps: sends the request on a kept-alive connection, or on a new one. */
public final class RequestSender {
    /** After these, a request opens a connection of its own, on which it comes first. Some servers take only one on each. */
    private static final int REFUSALS_WHILE_SHARING = 2;

    private static final int MOST_REFUSALS = 10;
    private static final int MOST_REMEMBERED = 1000;

    private static final int LONGEST_USUAL_TARGET = 8000;
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})|%00");

    private final Timeouts timeouts;
    private final ConnectionPool pool;
    private final JettyOnHub jetty;
    private final Connector connector;
    private final OutageDetector outages;
    /** The servers that have lately demanded HTTP/1.1. */
    private final SequencedSet<Url.Origin> http1Only = new LinkedHashSet<>();

    public RequestSender(
            Timeouts timeouts, ConnectionPool pool, JettyOnHub jetty, Connector connector, OutageDetector outages) {
        this.timeouts = timeouts;
        this.pool = pool;
        this.jetty = jetty;
        this.connector = connector;
        this.outages = outages;
    }

    public RealReply send(RealCall call) throws FetchException {
        boolean resent = false;
        boolean shares = true;
        for (int refusals = 0; ; ) {
            ConnectionPool.Key key = new ConnectionPool.Key(call.target().origin(), mayUseHttp2(call));
            ConnectionPool.Pooled kept = shares ? pool.take(key, call, !resent) : null;
            ConnectionPool.Pooled pooled = kept != null ? kept : openConnection(key, call, shares);
            if (call.guards().privateOnly() && pooled.route().isPublic()) {
                pool.giveBack(pooled, true);
                throw WireFault.secretsInClearText(call.target());
            }
            Exchange exchange = new Exchange(call, pooled.route(), jetty, timeouts);
            try {
                return perform(call, exchange, pooled);
            } catch (FetchException e) { // None of these three is a failed attempt.
                RefusedException refusal = e.getCause() instanceof RefusedException refused ? refused : null;
                if (refusal != null && refusal.wantsHttp1()) {
                    keepToHttp1(key.origin());
                } else if (refusal != null && refusals < MOST_REFUSALS) {
                    shares &= ++refusals < REFUSALS_WHILE_SHARING;
                } else if (!resent && (kept != null || pooled.connection().isHttp2()) && isStale(call, e)) {
                    resent = true;
                    shares &= !pooled.connection().isOpen(); // Not down the same one again.
                } else {
                    throw e;
                }
            }
        }
    }

    private ConnectionPool.Pooled openConnection(ConnectionPool.Key key, RealCall call, boolean shares)
            throws FetchException {
        ConnectionPool.Opener<Route> opener = () -> connector.connect(Destination.of(call), call.time(), key.http2());
        return outages.outlast(call, () -> shares ? pool.open(key, call, opener) : pool.openOwn(key, opener));
    }

    private void keepToHttp1(Url.Origin origin) {
        http1Only.addLast(origin);
        if (http1Only.size() > MOST_REMEMBERED) {
            http1Only.removeFirst();
        }
    }

    /** A server may close a kept-alive connection just as we use it, or have left junk on it. */
    private static boolean isStale(RealCall call, FetchException e) {
        return (e.code() == Code.CONNECT || e.code() == Code.PROTOCOL)
                && call.request().isIdempotent();
    }

    private boolean mayUseHttp2(RealCall call) {
        Url url = call.target();
        return url.secure()
                && !isOdd(url)
                && !call.request().fields().contains(HttpHeader.HOST)
                && (http1Only.isEmpty() || !http1Only.contains(url.origin()));
    }

    /** Over HTTP/1 a server answers such a target with a status. Over HTTP/2 it may end the connection, for all who share it. */
    private static boolean isOdd(Url url) {
        return url.path().length() + Objects.requireNonNullElse(url.query(), "").length() > LONGEST_USUAL_TARGET
                || (url.path().contains("%")
                        && STRAY_PERCENT.matcher(url.path()).find());
    }

    private RealReply perform(RealCall call, Exchange exchange, ConnectionPool.Pooled pooled) throws FetchException {
        Runnable release = () -> jetty.runAtHome(() -> pool.giveBack(pooled, exchange.release()));
        try {
            Route route = pooled.route();
            ReplyHead head = exchange.send(message(call, route.forwardingProxy()));
            outages.reached(call);
            return new RealReply(head, exchange, exchange::abort, release);
        } catch (Throwable failedOrKilled) {
            release.run();
            throw failedOrKilled;
        }
    }

    private static Message message(RealCall call, @Nullable Url proxy) {
        Url url = call.target();
        RealRequest request = call.request();
        HttpFields headers = request.allFields();
        if (!url.userInfo().isEmpty() && !headers.contains(HttpHeader.AUTHORIZATION)) {
            headers = HttpFields.build(headers).add(HttpHeader.AUTHORIZATION, url.basicCredentials());
        }
        if (proxy != null && !proxy.userInfo().isEmpty()) {
            headers = HttpFields.build(headers).put(HttpHeader.PROXY_AUTHORIZATION, proxy.basicCredentials());
        }
        RealRequest.Body body = request.body();
        return new Message(request.method(), url, headers, body == null ? null : body.bytes(), proxy != null);
    }
}
