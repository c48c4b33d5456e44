package weft.http;

import java.time.Duration;
import weft.http.FetchException.Code;
import weft.hub.Clause;
import weft.hub.Readiness;
import weft.hub.Timers;

/** One try at opening a connection: its call, and the time that it has. */
record Dial(Call call, long deadline) {
    static Dial of(Call call, Duration limit) {
        return new Dial(call, System.nanoTime() + Math.min(Timers.nanos(limit), Readiness.FOREVER));
    }

    /** Waits for at most the limit. If the dial's time is up already, the error names what it was {@code doing}. */
    void await(Clause network, long limitNanos, String doing) throws FetchException {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            throw new FetchException(Code.TIMEOUT, "Timed out while " + doing);
        }
        call.journal().await(network, Math.min(left, limitNanos));
    }

    void await(Clause network, String doing) throws FetchException {
        await(network, Long.MAX_VALUE, doing);
    }
}
