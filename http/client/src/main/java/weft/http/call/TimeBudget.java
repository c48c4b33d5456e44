package weft.http.call;

import java.time.Duration;
import weft.hub.Clause;
import weft.hub.Timers;

/** The time that an attempt has left. Only waits for the network use it up, so neither a queue nor a slow reader does. */
public final class TimeBudget {
    private Duration whole;
    private final WaitMeter meter = new WaitMeter();
    private long nanosLeft;

    public TimeBudget(Duration whole) {
        this.whole = whole;
        restart();
    }

    public Duration whole() {
        return whole;
    }

    public boolean isSpent() {
        return nanosLeft <= 0;
    }

    /** Waits for the network, for at most the limit, and returns how much of that time counts. It may return early. */
    public long spendOn(Clause network, long limitNanos) {
        long waited = meter.await(network, Math.min(limitNanos, nanosLeft));
        nanosLeft -= waited;
        return waited;
    }

    public void restart() {
        nanosLeft = Timers.nanos(whole);
    }

    /** Changes the limit, and keeps what has been spent. */
    public void limitTo(Duration other) {
        nanosLeft += Timers.nanos(other) - Timers.nanos(whole);
        whole = other;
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
