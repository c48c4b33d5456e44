package weft.http;

import java.time.Duration;
import weft.http.FetchException.Code;
import weft.hub.Clause;
import weft.hub.Timers;

/** One try at opening a connection: its call, and the time that it has. Only waits for the network use that up. */
final class ConnectAttempt {
    private final Call call;
    private long nanosLeft;

    private ConnectAttempt(Call call, long nanosLeft) {
        this.call = call;
        this.nanosLeft = nanosLeft;
    }

    static ConnectAttempt of(Call call, Duration limit) {
        return new ConnectAttempt(call, Timers.nanos(limit));
    }

    Call call() {
        return call;
    }

    /** Waits for at most the limit. If the attempt's time is up already, the error names what it was {@code doing}. */
    void await(Clause network, long limitNanos, String doing) throws FetchException {
        if (nanosLeft <= 0) {
            throw new FetchException(Code.TIMEOUT, "Timed out while " + doing);
        }
        nanosLeft -= call.journal().await(network, Math.min(nanosLeft, limitNanos));
    }

    void await(Clause network, String doing) throws FetchException {
        await(network, Long.MAX_VALUE, doing);
    }
}
