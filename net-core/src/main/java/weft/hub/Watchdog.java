package weft.hub;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weft.spin.LoopFinder;

/**
 * Finds a fiber that holds its hub for too long, has it freed if it spins, and reports it otherwise. It looks now and then
 * while the hub is busy, and sleeps while the hub is idle.
 *
 * <p>It counts looks, not time. A pause of the whole JVM stops the watchdog too, and so counts as one look at most.
 */
final class Watchdog implements AutoCloseable {
    private static final int LOOKS_PER_THRESHOLD = 8;
    private static final long MOST_NANOS_BETWEEN_LOOKS = 50_000_000;

    /** A shorter turn is most likely loading classes, and to read its stack would load more. */
    private static final long NANOS_BEFORE_SUSPICION = 250_000_000;

    private final Hub hub;
    private final Duration threshold;
    private final Thread thread = Thread.ofPlatform()
            .name("weft-watchdog")
            .daemon()
            .inheritInheritableThreadLocals(false)
            .unstarted(this::watch);
    private volatile boolean busy;
    private volatile boolean asleep;
    private volatile boolean closed;

    Watchdog(Hub hub, Duration threshold) {
        this.hub = hub;
        this.threshold = threshold;
    }

    void start() {
        thread.start();
    }

    void hubIsBusy() {
        busy = true;
        if (asleep) {
            asleep = false;
            LockSupport.unpark(thread);
        }
    }

    void hubIsIdle() {
        busy = false;
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }

    private void watch() {
        while (!closed) {
            try {
                sleepWhileIdle();
                Turn turn = currentTurn();
                pause(interval());
                if (turn != null) {
                    follow(turn);
                }
            } catch (OutOfMemoryError _) {
                // It is some tasklet's doing, and the hub reports it.
            }
        }
    }

    /** Returns when the turn has ended. */
    private void follow(Turn turn) {
        Stall stall = null;
        long reportAt = Timers.nanos(threshold);
        for (long held = interval(); !closed && turn.goesOn(); held += interval()) {
            if (held >= Math.min(NANOS_BEFORE_SUSPICION, reportAt)) {
                stall = stall == null ? new Stall(turn.fiber, new LoopFinder()) : stall;
                if (stall.look()) {
                    reportAt = Math.max(reportAt, held + NANOS_BEFORE_SUSPICION); // The hooks need a moment.
                } else if (held >= reportAt) {
                    report(turn, stall);
                    reportAt = Long.MAX_VALUE;
                }
            }
            pause(interval());
        }
    }

    private long interval() {
        return Math.min(Timers.nanos(threshold) / LOOKS_PER_THRESHOLD, MOST_NANOS_BETWEEN_LOOKS);
    }

    private void sleepWhileIdle() {
        asleep = true; // Publish first and look second, so that the hub sees this or we see it busy.
        while (asleep && !busy && !closed) {
            Thread.interrupted();
            LockSupport.park(this);
        }
        asleep = false;
    }

    private void pause(long nanos) {
        long start = System.nanoTime();
        for (long left = nanos; left > 0 && !closed; left = nanos - (System.nanoTime() - start)) {
            Thread.interrupted();
            LockSupport.parkNanos(this, left);
        }
    }

    private @Nullable Turn currentTurn() {
        Fiber fiber = hub.running();
        return fiber == null || fiber.isService() ? null : new Turn(fiber, fiber.turns());
    }

    private void report(Turn turn, Stall stall) {
        String diagnosis = stall.diagnosis();
        String stack = Dump.stackOf(turn.fiber);
        if (turn.goesOn()) { // Or else the stack shows some later, innocent line.
            Warnings.log("%s has held %s for over %d ms, and no other tasklet can run. %s:%s"
                    .formatted(turn.fiber, hub, threshold.toMillis(), diagnosis, stack));
        }
    }

    private record Turn(Fiber fiber, long number) {
        boolean goesOn() {
            return fiber.isRunning() && fiber.turns() == number;
        }
    }
}
