package weft.http.call;

import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;

/**
 * Measures one fetch's waits for the network, and leaves out what is not the server's doing: time in the hub's queues, and
 * time in which the process did not run, as after SIGSTOP.
 */
final class WaitMeter {
    /** A long wait is made in slices, so that a stop costs the server at most one. */
    private static final int SLICES = 4;

    private static final long SHORTEST_SLICE_NANOS = 250_000_000;

    /** A timer that is later than this shows that we were away. */
    private static final long LATE_NANOS = 100_000_000;

    /** Bytes that have arrived may take so many rounds of a busy hub to reach their reader. */
    private static final int ROUNDS_TO_DELIVER = 16;

    private boolean wasLate;

    /** Returns the nanoseconds that count against the server. It may return before the clause fires or the limit ends. */
    long await(Clause network, long limitNanos) {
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
