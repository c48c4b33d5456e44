package weft.http;

import java.time.Duration;
import weft.hub.Clause;
import weft.hub.Timers;

/** The time that an attempt has left. Only waits for the network use it up, so neither a queue nor a slow reader does. */
final class TimeBudget {
    private final Duration whole;
    private final WaitMeter meter = new WaitMeter();
    private long nanosLeft;

    TimeBudget(Duration whole) {
        this.whole = whole;
        restart();
    }

    Duration whole() {
        return whole;
    }

    boolean isSpent() {
        return nanosLeft <= 0;
    }

    /** Waits for the network, for at most the limit, and returns how much of that time counts. It may return early. */
    long spendOn(Clause network, long limitNanos) {
        long waited = meter.await(network, Math.min(limitNanos, nanosLeft));
        nanosLeft -= waited;
        return waited;
    }

    void restart() {
        nanosLeft = Timers.nanos(whole);
    }

    TimeBudget renewed() {
        return new TimeBudget(whole);
    }

    TimeBudget copy() {
        TimeBudget copy = renewed();
        copy.nanosLeft = nanosLeft;
        return copy;
    }
}
