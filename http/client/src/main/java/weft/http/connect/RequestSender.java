package weft.http.connect;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.body.WrittenContent;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.call.TimeoutPolicy;
import weft.http.url.Url;
import weft.http.wire.Exchange;
import weft.http.wire.JettyOnHub;
import weft.http.wire.Message;
import weft.http.wire.RefusedException;
import weft.http.wire.Route;
import weft.http.wire.Upload;
import weft.http.wire.WireFault;

/** The end of the steps: sends the request on a kept-alive connection, or on a new one. */
public final class RequestSender {
    /** After these, a request opens a connection of its own, on which it comes first. Some servers take only one on each. */
    private static final int REFUSALS_WHILE_SHARING = 2;

    private static final int MOST_REFUSALS = 10;
    private static final int MOST_REMEMBERED = 1000;

    private static final int LONGEST_USUAL_TARGET = 8000;
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})|%00");

    private final TimeoutPolicy timeouts;
    private final ConnectionPool pool;
    private final JettyOnHub jetty;
    private final Connector connector;
    private final OutageDetector outages;
    private final UnattendedExchanges unattended;
    /** The servers that have lately demanded HTTP/1.1. */
    private final SequencedSet<Url.Origin> http1Only = new LinkedHashSet<>();

    public RequestSender(
            TimeoutPolicy timeouts,
            ConnectionPool pool,
            JettyOnHub jetty,
            Connector connector,
            OutageDetector outages,
            UnattendedExchanges unattended) {
        this.timeouts = timeouts;
        this.pool = pool;
        this.jetty = jetty;
        this.connector = connector;
        this.outages = outages;
        this.unattended = unattended;
    }

    public RealReply send(RealCall call) throws FetchException {
        boolean resent = false;
        boolean shares = true;
        for (int refusals = 0; ; ) {
            Upload upload = uploadOf(call.request());
            ConnectionPool.Key key = keyOf(call);
            ConnectionPool.Pooled kept = shares ? pool.take(key, call, !resent) : null;
            ConnectionPool.Pooled pooled = kept != null ? kept : openConnection(key, call, shares);
            if (call.guards().privateOnly() && pooled.route().isPublic()) {
                pool.giveBack(pooled, true);
                throw WireFault.secretsInClearText(call.target());
            }

            try {
                return perform(call, upload, pooled);
            } catch (FetchException e) { // None of these three is a failed attempt.
                RefusedException refusal = e.getCause() instanceof RefusedException refused
                                && !call.request().isSpent()
                        ? refused
                        : null;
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

    /** See {@link ConnectionPool#ensureOne}. */
    public void preconnect(RealCall call) throws FetchException {
        ConnectionPool.Key key = keyOf(call);
        pool.ensureOne(key, call, openerFor(key, call));
    }

    private static @Nullable Upload uploadOf(RealRequest request) throws FetchException {
        if (request.isSpent()) {
            throw WrittenContent.sentBefore();
        }
        RealRequest.Body body = request.body();
        return body == null ? null : Upload.of(body.content());
    }

    private ConnectionPool.Key keyOf(RealCall call) {
        return new ConnectionPool.Key(
                call.target().origin(),
                mayUseHttp2(call),
                call.request().options().proxy());
    }

    private ConnectionPool.Opener<Route> openerFor(ConnectionPool.Key key, RealCall call) {
        call.trail().enter(Phase.CONNECT);
        Duration limit = timeouts.untilHead(call.request()).connect();
        return () -> connector.connect(
                new ConnectAttempt(Destination.of(call), call.time(), call.trail(), limit), key.http2());
    }

    private ConnectionPool.Pooled openConnection(ConnectionPool.Key key, RealCall call, boolean shares)
            throws FetchException {
        ConnectionPool.Opener<Route> opener = openerFor(key, call);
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
                && call.request().isRepeatable();
    }

    private boolean mayUseHttp2(RealCall call) {
        Url url = call.target();
        return url.secure()
                && !call.request().has(RealRequest.Option.HTTP_1)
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

    private RealReply perform(RealCall call, @Nullable Upload upload, ConnectionPool.Pooled pooled)
            throws FetchException {
        Route route = pooled.route();
        Exchange exchange = new Exchange(call, route, jetty, timeouts);
        Lease lease = new Lease(pooled, exchange);
        boolean verbatim = call.request().has(RealRequest.Option.VERBATIM);
        try {
            call.trail().connected(route.connection().isHttp2(), route.peer());
            if (verbatim || call.isReadByCaller()) {
                unattended.watch(exchange, call.attempt().slotRelease(), verbatim);
            }
            ReplyHead head = exchange.send(message(call, upload, route.forwardingProxy()));
            call.trail().enter(Phase.BODY);
            outages.reached(call);
            if (verbatim) {
                lease.endOnceComplete(call.attempt().slotRelease());
            }
            return new RealReply(head, exchange, exchange::abort, lease::close);
        } catch (Throwable failedOrKilled) {
            lease.close();
            throw failedOrKilled;
        }
    }

    private static Message message(RealCall call, @Nullable Upload upload, @Nullable Url proxy) {
        Url url = call.target();
        RealRequest request = call.request();
        HttpFields headers = request.allFields();
        if (!url.userInfo().isEmpty() && !headers.contains(HttpHeader.AUTHORIZATION)) {
            headers = HttpFields.build(headers).add(HttpHeader.AUTHORIZATION, url.basicCredentials());
        }
        if (proxy != null && !proxy.userInfo().isEmpty()) {
            headers = HttpFields.build(headers).put(HttpHeader.PROXY_AUTHORIZATION, proxy.basicCredentials());
        }
        return new Message(request.method(), url, headers, upload, proxy != null);
    }

    /** One exchange's use of a connection. */
    private final class Lease {
        private final ConnectionPool.Pooled pooled;
        private final Exchange exchange;
        private volatile boolean ended;

        Lease(ConnectionPool.Pooled pooled, Exchange exchange) {
            this.pooled = pooled;
            this.exchange = exchange;
        }

        /** For a caller that may never close the reply. */
        void endOnceComplete(Runnable slotRelease) {
            exchange.whenComplete(() -> {
                end();
                slotRelease.run();
            });
        }

        /** For any thread. */
        void close() {
            if (!ended) {
                jetty.runAtHome(() -> {
                    exchange.release();
                    end();
                });
            }
        }

        private void end() {
            if (!ended) {
                ended = true;
                unattended.forget(exchange);
                pool.giveBack(pooled, exchange.leaveConnection());
            }
        }
    }
}
