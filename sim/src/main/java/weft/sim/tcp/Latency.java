package weft.sim.tcp;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** How long a packet takes, one way. */
public record Latency(long leastNanos, long mostNanos) {
    /** A packet always takes some time, so that all that can run now does so before it arrives. */
    static final long LEAST_NANOS = 1000;

    public static Latency between(Duration least, Duration most) {
        if (least.isNegative() || most.compareTo(least) < 0 || most.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(
                    "A latency runs from 0 up to a day, with the least first, not from " + least + " to " + most);
        }
        return new Latency(least.toNanos(), most.toNanos());
    }

    long draw(RandomGenerator random) {
        return Math.max(LEAST_NANOS, random.nextLong(leastNanos, mostNanos + 1));
    }
}
