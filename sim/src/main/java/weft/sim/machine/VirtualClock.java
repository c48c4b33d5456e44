package weft.sim.machine;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import weft.env.Environment;
import weft.hub.Readiness;
import weft.hub.Timers;

/**
 * A simulation's time.
 *
 * <pre>
 * while                                    the clock
 * anything can run                         stands still
 * that has gone on for long                creeps, since a poller would otherwise keep its event from ever coming
 * nothing can run                          jumps to the next timer
 * </pre>
 */
public final class VirtualClock {
    public static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    /** Ten years, so that any reading that was taken outside lies in the past. */
    private static final long FIRST_NANO_TIME = Duration.ofDays(3650).toNanos();

    private static final long TURNS_BEFORE_CREEPING = 1000;
    private static final long CREEP_NANOS = 5000;
    private static final long TURNS_PER_SPEEDUP = 100_000;
    private static final long NANOS_PER_READING = 1000;

    private static final long LAST_MOMENT_NANOS = 1000;

    private record Watcher(long quietNanos, Runnable action) {}

    private final List<Watcher> watchers = new ArrayList<>();
    private final Owner owner;
    private final Timers timers;
    private volatile long elapsed;
    private long busyTurns;
    private long moves;

    VirtualClock(Owner owner) {
        this.owner = owner;
        this.timers = new Timers(
                new Environment() {
                    @Override
                    public long nanoTime() {
                        return elapsed;
                    }
                },
                false);
    }

    /** What {@code System.nanoTime} reads at that time. */
    public static long nanoTimeAt(long elapsedNanos) {
        return FIRST_NANO_TIME + elapsedNanos;
    }

    public static long epochMillisAt(long elapsedNanos) {
        return START.toEpochMilli() + elapsedNanos / 1_000_000;
    }

    /** Thread-safe. */
    public long elapsedNanos() {
        return elapsed;
    }

    /** Runs the action on the bare carrier, after the delay. */
    public Timers.Timer schedule(long nanos, Runnable action) {
        return timers.schedule(nanos, action);
    }

    /**
     * Runs the action on the bare carrier, a microsecond before the next timer that ends so long a wait of the whole simulation. That is
     * how a time-out looks from here.
     */
    public void beforeNextTimeout(long quietNanos, Runnable action) {
        watchers.add(new Watcher(Math.max(quietNanos, 2 * LAST_MOMENT_NANOS), action));
    }

    long nanosToNextTimer() {
        return timers.nanosUntilNext();
    }

    /** Call between turns. */
    void tick() {
        if (++busyTurns > TURNS_BEFORE_CREEPING) {
            move(Math.clamp(timers.nanosUntilNext(), 0, CREEP_NANOS * (1 + busyTurns / TURNS_PER_SPEEDUP)));
        }
        timers.fireDue();
    }

    /** Returns false if no timer is set. */
    boolean jumpToNextTimer() {
        long nanos = timers.nanosUntilNext();
        if (nanos >= Readiness.FOREVER) {
            return false;
        }
        busyTurns = 0;
        if (watchers.isEmpty() || !stopsShortOf(nanos)) {
            move(Math.max(nanos, 0));
            timers.fireDue();
        }
        return true;
    }

    /** For a strand that does nothing but read the clock. */
    void creepForReadings(int count) {
        advance(count * NANOS_PER_READING);
    }

    private boolean stopsShortOf(long jump) {
        List<Watcher> due =
                watchers.stream().filter(watcher -> watcher.quietNanos <= jump).toList();
        if (!due.isEmpty()) {
            watchers.removeAll(due);
            move(jump - LAST_MOMENT_NANOS);
            due.forEach(watcher -> watcher.action.run());
        }
        return !due.isEmpty();
    }

    private void move(long nanos) {
        advance(nanos);
        if (owner.isOverdue(++moves)) {
            owner.giveUp("Still running after " + Duration.ofNanos(elapsed).toSeconds()
                    + " s of virtual time. If that is meant, raise the timeLimit. Stuck");
        }
    }

    private void advance(long nanos) {
        elapsed = elapsedNanos() + nanos; // Only the carrier writes it.
    }
}
