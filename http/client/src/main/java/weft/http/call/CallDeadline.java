package weft.http.call;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.hub.Hub;
import weft.hub.Timers;

/** When the whole of a fetch must have ended. Unlike a {@link TimeBudget}, it counts all time. For any thread. */
public final class CallDeadline {
    private static final CallDeadline NONE = new CallDeadline(Timeouts.NEVER, Environment.SYSTEM, false);

    private final Duration limit;
    private final Environment clock;
    private final long start;
    private volatile boolean set;

    private CallDeadline(Duration limit, Environment clock, boolean set) {
        this.limit = limit;
        this.clock = clock;
        this.start = clock.nanoTime();
        this.set = set;
    }

    public static CallDeadline after(@Nullable Duration limit) {
        return limit == null ? NONE : new CallDeadline(limit, Hub.currentEnvironment(), true);
    }

    public Duration limit() {
        return limit;
    }

    public boolean isSet() {
        return set;
    }

    public long nanosLeft() {
        return set ? Timers.nanos(limit) - (clock.nanoTime() - start) : Long.MAX_VALUE;
    }

    public boolean hasPassed() {
        return nanosLeft() <= 0;
    }

    public void lift() {
        set = false;
    }
}
