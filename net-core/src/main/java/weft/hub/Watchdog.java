package weft.hub;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reports a fiber that holds its hub for too long. It looks a few times for each threshold while the hub is busy, and
 * sleeps while the hub is idle.
 *
 * <p>It counts looks, not time. A pause of the whole JVM stops the watchdog too, and so counts as one look at most.
 */
final class Watchdog implements AutoCloseable {
    private static final int LOOKS_PER_THRESHOLD = 8;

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
        Turn watched = null;
        long looks = 0;
        while (!closed) {
            sleepWhileIdle();
            pause(Timers.nanos(threshold) / LOOKS_PER_THRESHOLD);
            Turn turn = currentTurn();
            looks = turn != null && turn.equals(watched) ? looks + 1 : 0;
            watched = turn;
            if (turn != null && looks == LOOKS_PER_THRESHOLD) {
                report(turn);
            }
        }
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

    private void report(Turn turn) {
        String stack = Dump.stackOf(turn.fiber);
        if (turn.equals(currentTurn())) { // Or else the stack shows some later, innocent line.
            System.getLogger("weft")
                    .log(
                            Level.WARNING,
                            "%s has held %s for over %d ms, and no other tasklet can run. Move this call into Weft.offload:%s"
                                    .formatted(turn.fiber, hub, threshold.toMillis(), stack));
        }
    }

    private record Turn(Fiber fiber, long number) {}
}
