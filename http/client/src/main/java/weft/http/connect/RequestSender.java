package weft.http.connect;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.Fields;
import weft.http.call.Option;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.url.Url;
import weft.http.wire.Exchange;
import weft.http.wire.JettyOnHub;
import weft.http.wire.Message;
import weft.http.wire.Route;
import weft.http.wire.Upload;
import weft.http.wire.WireFault;
import weft.hub.Fiber;

/** The end of the steps: sends the request on a kept-alive connection, or on a new one. */
public final class RequestSender {

    private static final int MOST_REMEMBERED = 1000;

    private static final int MOST_DISCARDING = 16;

    private static final int LONGEST_USUAL_TARGET = 8000;
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})|%00");

    private final ConnectionPool pool;
    private final JettyOnHub jetty;
    private final Connector connector;
    private final OutageDetector outages;
    private final UnattendedExchanges unattended;
    /** The servers that have lately needed HTTP/1.1. */
    private final SequencedSet<Url.Origin> http1Only = new LinkedHashSet<>();

    /** How many closed responses are being read to their end. */
    private int discarding;

    public RequestSender(
            ConnectionPool pool,
            JettyOnHub jetty,
            Connector connector,
            OutageDetector outages,
            UnattendedExchanges unattended) {

        this.pool = pool;
        this.jetty = jetty;
        this.connector = connector;
        this.outages = outages;
        this.unattended = unattended;
    }

    /** Thread-safe: each part that touches a connection runs on the hub, and a streamed body is written in between. */
    public RealReply send(RealCall call) throws FetchException {
        Resends resends = new Resends(call.request());
        try {
            while (true) {
                Upload upload = resends.upload();
                Lease lease = jetty.call(() -> start(call, upload, resends));
                try {
                    return finish(call, upload, lease);
                } catch (FetchException failure) {
                    lease.close();
                    if (!jetty.call(() -> allowsResend(call, upload, lease, resends, failure))) {
                        throw failure;
                    }
                } catch (Throwable killed) {
                    lease.close();
                    throw killed;
                }
            }
        } catch (FetchException last) {
            if (resends.mayLackHttp1(last)) {
                jetty.post(() -> http1Only.remove(call.target().origin()));
            }
            throw resends.blame(last);
        }
    }

    /** See {@link ConnectionPool#ensureOne}. */
    public void preconnect(RealCall call) throws FetchException {
        ConnectionPool.Key key = keyOf(call, mayUseHttp2(call));
        Fiber.current("A fetch").requireUnpinned("a connection");
        pool.ensureOne(key, call, openerFor(key, call));
    }

    private RealReply finish(RealCall call, @Nullable Upload upload, Lease lease) throws FetchException {
        RealRequest.Body body = call.request().body();
        if (upload == null || body == null || upload.isFinished()) {
            return jetty.call(() -> awaitReply(call, upload, lease));
        }
        if (!call.request().has(Option.EXPECT_CONTINUE)
                || jetty.call(() -> call.cancellation().guard(() -> lease.exchange.awaitContinue()))) {
            lease.exchange.writeBody(upload, body.content());
        }
        // The caller's own guard has no timer while a static initialiser stalls its hub.
        return jetty.call(() -> call.cancellation().guard(() -> awaitReply(call, upload, lease)));
    }

    private boolean allowsResend(
            RealCall call, @Nullable Upload sent, Lease lease, Resends resends, FetchException failure) {
        boolean allowed = resends.allowAfter(failure, lease.pooled.connection(), lease.wasKeptAlive, sent);
        if (resends.serverNeedsHttp1()) {
            keepToHttp1(call.target().origin());
        }
        return allowed;
    }

    private static ConnectionPool.Key keyOf(RealCall call, boolean http2) {
        return new ConnectionPool.Key(
                call.target().origin(),
                http2,
                call.request().get(Option.PROXY),
                call.request().proxyAuthorization(),
                call.request().get(Option.TLS));
    }

    private ConnectionPool.Opener<Route> openerFor(ConnectionPool.Key key, RealCall call) {
        call.trail().enter(Phase.CONNECT);
        return () -> connector.connect(ConnectAttempt.of(call), key.http2());
    }

    private ConnectionPool.Pooled openConnection(ConnectionPool.Key key, RealCall call, boolean shares)
            throws FetchException {
        Fiber.current("A fetch").requireUnpinned("a connection");
        ConnectionPool.Opener<Route> opener = openerFor(key, call);
        return call.cancellation()
                .guard(() ->
                        outages.outlast(call, () -> shares ? pool.open(key, call, opener) : pool.openOwn(key, opener)));
    }

    private void keepToHttp1(Url.Origin origin) {
        http1Only.addLast(origin);
        if (http1Only.size() > MOST_REMEMBERED) {
            http1Only.removeFirst();
        }
    }

    private boolean mayUseHttp2(RealCall call) {
        Url url = call.target();
        return url.secure()
                && !call.request().has(Option.HTTP_1)
                && !call.request().has(Option.EXPECT_CONTINUE)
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

    private Lease start(RealCall call, @Nullable Upload upload, Resends resends) throws FetchException {
        ConnectionPool.Key key = keyOf(call, !resends.overHttp1() && mayUseHttp2(call));
        ConnectionPool.Pooled kept = resends.mayShare() ? pool.take(key, call, !resends.foundStale()) : null;
        ConnectionPool.Pooled pooled = kept != null ? kept : openConnection(key, call, resends.mayShare());
        Route route = pooled.route();
        if (call.guards().privateOnly() && route.isPublic()) {
            pool.giveBack(pooled, true);
            throw WireFault.secretsInClearText(call.target());
        }
        Lease lease = new Lease(pooled, kept != null, new Exchange(call, route, jetty));
        try {
            if (upload != null && !upload.isFinished() && route.connection().opening() != null) {
                // Should the server refuse it, a streamed body may not be there to send again.
                call.cancellation().guard(() -> pooled.awaitOpening(call));
            }
            call.trail().connected(route.connection().isHttp2(), route.peer());
            if (call.fetch().mayBeLeftOpen() || call.isReadByCaller()) {
                unattended.watch(
                        lease.exchange,
                        call.attempt().slotRelease(),
                        call.fetch().mayBeLeftOpen());
            }
            lease.exchange.start(message(call, upload, route.forwardingProxy()));
            return lease;
        } catch (Throwable failedOrKilled) {
            lease.close();
            throw failedOrKilled;
        }
    }

    /** A response that has arrived whole needs its connection no more, so another thread can read and close it alone. */
    private RealReply awaitReply(RealCall call, @Nullable Upload upload, Lease lease) throws FetchException {
        ReplyHead head = lease.exchange.awaitHead(upload);

        call.trail().enter(Phase.BODY);
        outages.reached(call);
        if (call.fetch().mayBeLeftOpen()) {
            Runnable slotRelease = call.attempt().slotRelease();
            lease.exchange.prefetch();
            lease.exchange.whenComplete(() -> {
                lease.end();
                slotRelease.run();
            });
        } else if (!call.isReadByCaller()) { // Otherwise the lease keeps the exchange watched until it is closed.
            lease.exchange.whenComplete(lease::end);
        }
        return new RealReply(head, lease.exchange, lease::close);
    }

    private static Message message(RealCall call, @Nullable Upload upload, @Nullable Url proxy) {
        Url url = call.target();
        RealRequest request = call.request();
        HttpFields headers = request.allFields();
        if (!url.userInfo().isEmpty() && !headers.contains(HttpHeader.AUTHORIZATION)) {
            headers = HttpFields.build(headers).add(HttpHeader.AUTHORIZATION, url.basicCredentials());
        }
        if (proxy == null && request.proxyAuthorization() != null) { // It is never the origin's.
            headers = Fields.keeping(headers, name -> !name.equals("proxy-authorization"));
        } else if (proxy != null && !proxy.userInfo().isEmpty()) {
            headers = HttpFields.build(headers).put(HttpHeader.PROXY_AUTHORIZATION, proxy.basicCredentials());
        }
        return new Message(
                request.method(),
                url,
                headers,
                upload,
                proxy != null,
                upload != null && request.has(Option.EXPECT_CONTINUE));
    }

    /** One exchange's use of a connection. */
    private final class Lease {
        final ConnectionPool.Pooled pooled;
        final boolean wasKeptAlive;
        final Exchange exchange;
        private volatile boolean ended;
        private boolean discards;

        Lease(ConnectionPool.Pooled pooled, boolean wasKeptAlive, Exchange exchange) {
            this.pooled = pooled;
            this.wasKeptAlive = wasKeptAlive;
            this.exchange = exchange;
        }

        /** Thread-safe. */
        void close() {
            exchange.close();
            if (!ended) {
                jetty.runUninterruptibly(this::endOrDiscardRest);
            }
        }

        void end() {
            if (!ended) {
                ended = true;
                discarding -= discards ? 1 : 0;
                unattended.forget(exchange);
                pool.giveBack(pooled, exchange.leaveConnection());
            }
        }

        /** A response that is discarded ends its lease when it is complete, or else once it counts as unattended. */
        private void endOrDiscardRest() {
            if (!ended && !discards && discarding < MOST_DISCARDING && exchange.discardRest()) {
                discards = true;
                discarding++;
                unattended.watchDiscarding(exchange, this::end);
            } else {
                end();
            }
        }
    }
}
