package weft.http.connect;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.TimeBudget;
import weft.http.call.TrailRecorder;
import weft.http.url.Url;
import weft.http.wire.HttpConnection;
import weft.http.wire.NetworkWait;
import weft.hub.Clause;
import weft.hub.Outcome;
import weft.hub.Timers;

/** One try at opening a connection: where to, and the time that it has. Only waits for the network use that up. */
final class ConnectAttempt {
    private final Destination destination;
    private final TimeBudget fetchTime;
    private final TrailRecorder trail;
    private final Duration limit;
    private final @Nullable RealCall call;
    private long nanosLeft;

    /** For a probe, which is part of no fetch. */
    ConnectAttempt(Destination destination, Duration limit) {
        this(destination, new TimeBudget(limit), new TrailRecorder(), limit, null);
    }

    private ConnectAttempt(
            Destination destination,
            TimeBudget fetchTime,
            TrailRecorder trail,
            Duration limit,
            @Nullable RealCall call) {
        this.call = call;
        this.trail = trail;
        this.limit = limit;
        this.destination = destination;
        this.fetchTime = fetchTime;
        this.nanosLeft = Timers.nanos(limit);
    }

    static ConnectAttempt of(RealCall call) {
        Duration limit = call.fetch().timeouts().untilHead(call.request()).connect();
        return new ConnectAttempt(Destination.of(call), call.time(), call.trail(), limit, call);
    }

    /** Another try, with its time afresh. */
    ConnectAttempt renewed() {
        return new ConnectAttempt(destination, fetchTime, trail, limit, call);
    }

    /** Whether it is for a list or a crawl. */
    boolean isInBulk() {
        return call != null && call.caller().isDispatched();
    }

    /** What a list has found for the target's name. It serves once, so a later try asks again. */
    @Nullable
    Outcome<List<InetAddress>> takeLookedUp() {
        return call == null ? null : call.attempt().takeLookedUp();
    }

    void enter(Phase phase) {
        trail.enter(phase);
    }

    Destination destination() {
        return destination;
    }

    Url target() {
        return destination.url();
    }

    boolean publicOnly() {
        return destination.publicOnly();
    }

    /** Waits for at most the limit. If the attempt's time is up already, the error names what it was {@code doing}. */
    void await(Clause network, long limitNanos, String doing) throws FetchException {
        if (nanosLeft <= 0) {
            throw new FetchException(Code.TIMEOUT, "Timed out while " + doing);
        }
        nanosLeft -= NetworkWait.await(fetchTime, network, Math.min(nanosLeft, limitNanos));
    }

    void await(Clause network, String doing) throws FetchException {
        await(network, Long.MAX_VALUE, doing);
    }

    void awaitOpening(HttpConnection connection) throws FetchException {
        for (Clause opening = connection.opening(); opening != null; opening = connection.opening()) {
            await(opening, "waiting for the HTTP/2 server to take a request");
        }
    }
}
