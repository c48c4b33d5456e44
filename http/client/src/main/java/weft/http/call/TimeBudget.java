package weft.http.call;

import java.time.Duration;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;

/**
 * The time that an attempt has left. Only the server's own delays use it up: not a queue, a slow reader, a busy hub or a
 * process that was stopped.
 */
public final class TimeBudget {
    /** A long wait is made in slices, so that a stopped process costs the server at most one. */
    private static final int SLICES = 4;

    private static final long SHORTEST_SLICE_NANOS = 250_000_000;
    /** A timer that is later than this shows that the process was not running. */
    private static final long LATE_NANOS = 100_000_000;
    /** Bytes that have arrived may take this many rounds of a busy hub to reach their reader. */
    private static final int ROUNDS_TO_DELIVER = 16;

    private Duration whole;
    private long nanosLeft;
    private boolean wasLate;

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
        long waited = await(network, Math.min(limitNanos, nanosLeft));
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

    private long await(Clause network, long limitNanos) {
        Fiber fiber = Fiber.current("A fetch");
        Hub hub = fiber.hub();
        long slice = Math.min(limitNanos, Math.max(SHORTEST_SLICE_NANOS, limitNanos / SLICES));
        long idleBefore = hub.idleNanos();
        long roundsBefore = hub.rounds();
        long start = hub.ioTimers().now();
        Clause timer = hub.ioTimers().after(slice);
        boolean silent = timer.equals(fiber.await(timer.or(network)));
        long waited = hub.ioTimers().now() - start;

        // The answer may be lying in the socket, so look again. Not twice, or a hub that is always late would never
        // give up.
        wasLate = waited - slice > LATE_NANOS && !wasLate;
        if (wasLate) {
            return 0;
        }
        if (silent) {
            return slice;
        }
        long busy = waited - (hub.idleNanos() - idleBefore);
        long rounds = Math.max(ROUNDS_TO_DELIVER, hub.rounds() - roundsBefore);
        return Math.clamp(waited - busy / rounds * ROUNDS_TO_DELIVER, 0, slice);
    }
}
