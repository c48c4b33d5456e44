package weft.http.schedule;

import java.time.Duration;

/** Finds the pace that a host bears, when it answers 429 without saying for how long. */
final class Throttle {
    private static final long LEAST_GAP_NANOS = 10_000_000;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    /** The pauses add up to two minutes, which outlasts a quota for each minute. */
    private static final int MOST_PAUSES_IN_A_ROW = 9;

    private static final Duration GIVING_UP = Duration.ofMinutes(10);

    private long gapNanos;
    private int refusalsInARow;
    private long grantsAtLastRefusal;

    /** The least time between two requests. */
    long gapNanos() {
        return gapNanos;
    }

    /**
     * Returns how long to leave the host alone.
     *
     * @param grant the number of the refused request. One that was sent before the last refusal tells nothing new
     */
    Duration refused(long grant, long grantsByNow) {
        if (grant <= grantsAtLastRefusal) {
            return Duration.ZERO;
        }
        grantsAtLastRefusal = grantsByNow;
        if (refusalsInARow == 0) {
            gapNanos = Math.max(LEAST_GAP_NANOS, 2 * gapNanos);
        }
        return refusalsInARow < MOST_PAUSES_IN_A_ROW ? FIRST_PAUSE.multipliedBy(1L << refusalsInARow++) : GIVING_UP;
    }

    /** A request that is refused again, while others are accepted, shows that its first refusal was not about the pace. */
    void refusedAgain() {
        if (refusalsInARow == 0) {
            gapNanos /= 2;
        }
    }

    void accepted(long grant) {
        if (grant > grantsAtLastRefusal) {
            refusalsInARow = 0;
            gapNanos = gapNanos < LEAST_GAP_NANOS / 10 ? 0 : gapNanos - gapNanos / 32;
        }
    }
}
