package weft.hub;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.DeadlockException;

/**
 * Moves a simulation's clock for its hub.
 *
 * <pre>
 * the hub                                    the clock
 * has fibers to run                          stands still, or creeps once they have polled for long
 * is idle, and another thread may be at work goes at the real pace, for five seconds at most
 * is idle                                    jumps to the next timer; without one, that is a deadlock
 * </pre>
 */
final class Lockstep implements AutoCloseable {
    /** Fibers that poll for something would otherwise keep it from ever happening. */
    private static final int ROUNDS_BEFORE_CREEPING = 1000;

    private static final long CREEP_NANOS = 5000;

    private final Hub hub;
    private final Simulator simulator;
    private final OutsideWaits outside;

    private volatile @Nullable Thread fiberMaker;
    private volatile boolean begun;
    private int busyRounds;
    private long jumps;
    private boolean givenUp;
    /** The real time that has gone by since a timer was due. */
    private long pacedNanos;

    Lockstep(Hub hub, Simulator simulator) {
        this.hub = hub;
        this.simulator = simulator;
        this.outside = new OutsideWaits(hub, simulator);
    }

    void begin() {
        begun = true;
        simulator.begin(this);
    }

    Hub hub() {
        return hub;
    }

    OutsideWaits outside() {
        return outside;
    }

    /** A fiber's thread is no escape. */
    Fiber make(Supplier<Fiber> fiber) {
        fiberMaker = Thread.currentThread();
        try {
            return fiber.get();
        } finally {
            fiberMaker = null;
        }
    }

    void threadWasMade() {
        if (!Thread.currentThread().equals(fiberMaker)) {
            outside.noteThread("a new thread, made at " + OutsideWait.siteIn(new Throwable().getStackTrace()));
        }
    }

    /** For any thread, before it hands the hub a task. */
    void taskComes() {
        if (begun && !hub.isCurrent()) {
            outside.noteCallingThread();
        }
    }

    /** For another thread than the hub's, which has made the fiber ready to run. */
    void wake(Fiber fiber) {
        if (begun) {
            outside.wake(fiber);
        } else {
            hub.submit(fiber::enqueueUnlessHeld);
        }
    }

    void hubIsBusy(long untilTimer) {
        if (++busyRounds > ROUNDS_BEFORE_CREEPING) {
            simulator.advance(Math.clamp(untilTimer, 0, CREEP_NANOS));
        }
        if (busyRounds % ROUNDS_BEFORE_CREEPING == 0) {
            outside.wakeUnblocked();
        }
    }

    /** Lets time pass, and returns false if nothing can ever happen again. */
    boolean hubIsIdle(long untilTimer) throws IOException {
        busyRounds = 0;
        if (outside.wakeUnblocked() || untilTimer <= 0) {
            return true;
        }
        boolean hasTimer = untilTimer < Timers.FOREVER;
        long patience = hasTimer
                ? Math.min(outside.patienceNanos(), OutsideWaits.PATIENCE_NANOS - pacedNanos)
                : outside.patienceBeforeDeadlock();
        if (patience > 0) {
            keepPace(patience, untilTimer);
        } else if (hasTimer) {
            jump(untilTimer);
        }
        return hasTimer || patience > 0;
    }

    @Override
    public void close() {
        simulator.end();
    }

    /** Unless another thread does come, real time leaves no mark on the clock. */
    private void keepPace(long patience, long untilTimer) throws IOException {
        long visitsBefore = outside.visits();
        long start = System.nanoTime();
        hub.poller().poll(Math.min(patience, untilTimer));
        long waited = System.nanoTime() - start;
        outside.hubHasWaited(waited);
        pacedNanos += waited;
        if (waited >= untilTimer) {
            jump(untilTimer);
        } else if (outside.visits() != visitsBefore) {
            simulator.advance(waited);
        }
    }

    private void jump(long nanos) {
        pacedNanos = 0;
        simulator.advance(nanos);
        if (!givenUp && simulator.isOverdue(++jumps)) {
            givenUp = true;
            hub.spawnService(() -> hub.fail(new DeadlockException("Still running after "
                    + Duration.ofNanos(simulator.nanoTime()).toSeconds()
                    + " s of virtual time. If that is meant, raise the timeLimit. On " + Dump.of(hub))));
        }
    }
}
