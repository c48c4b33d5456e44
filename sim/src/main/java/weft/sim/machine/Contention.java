package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps locks and monitors from letting real time into a run.
 *
 * <p>A strand may find one taken by a thread outside, as a logger's often is. The whole machine then stands still, and the turn
 * goes on as if it had been free. And a thread of the JDK's tells of free monitors, in its own time, so after each turn the machine
 * waits until that has told of all.
 */
public final class Contention {
    static final long NANOS_BETWEEN_LOOKS = 50_000;

    /** The holder may be waiting for the simulation. To give up on it is an escape. */
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    /** Two simulations that both stand still may each hold what the other wants. */
    private static final long PATIENCE_AMONG_SIMULATIONS_NANOS = 2_000_000_000L;

    private static final Comparator<Strand> LATEST_FIRST = Comparator.comparingLong(strand -> -strand.lastTurn);
    private static final AtomicInteger STANDING_STILL = new AtomicInteger();

    private static final String LOCKS = "java.util.concurrent.locks.";
    private static final Class<?> MUTEX = Internals.type(LOCKS + "ReentrantLock$Sync");
    private static final Class<?> READ_WRITE = Internals.type(LOCKS + "ReentrantReadWriteLock$Sync");
    private static final VarHandle FIRST_READER = Internals.field(LOCKS + "ReentrantReadWriteLock$Sync", "firstReader");
    private static final MethodHandle OWNER =
            Internals.method(AbstractOwnableSynchronizer.class.getName(), "getExclusiveOwnerThread");

    /** @param lastTurn as it was when the strand was seen to hold the monitor */
    private record Holder(Strand strand, long lastTurn) {}

    private final Machine machine;
    /** In {@code Object.wait}, and not notified. */
    private final List<Strand> waiting = new ArrayList<>();
    /** Queued for a monitor. */
    private final List<Strand> entering = new ArrayList<>();

    private final Map<Strand, Holder> holders = new HashMap<>();

    private boolean notified;
    private boolean holdersMayHaveChanged;

    Contention(Machine machine) {
        this.machine = machine;
    }

    /** For the JDK's thread, before it stops saying that the strand is being released. */
    public static void release(Strand strand) {
        strand.released = true;
        strand.machine.fromOutside(() -> strand.machine.contention().releaseIfNotifiedFromOutside(strand));
    }

    static boolean waitsForLock(Strand strand) {
        return isLock(LockSupport.getBlocker(strand.thread)) || Monitors.stateOf(strand.thread) == Monitors.BLOCKED;
    }

    /** Whether the strand parked at a lock, and has been unparked. */
    static boolean isLeavingLock(Strand strand) {
        return Monitors.stateOf(strand.thread) == Monitors.UNPARKED && isLock(LockSupport.getBlocker(strand.thread));
    }

    /** Call when the running strand notifies. */
    public void noteNotify() {
        notified = true;
    }

    /** Call when the running strand is about to wait on a monitor. */
    public void noteWait(Object monitor) {
        machine.running().lastWaitedOn = monitor;
    }

    /** Whether the lock, which the caller is about to wait for, is held by a strand that cannot run meanwhile. */
    public boolean isHeldInside(@Nullable Object blocker) {
        return isLock(blocker) && machine.threads().isOurs(holderOf(blocker));
    }

    void beforeTurn(Strand strand) {
        if (Monitors.stateOf(strand.thread) == Monitors.UNBLOCKED) {
            waiting.remove(strand);
            entering.remove(strand);
            holders.remove(strand);
        }
    }

    /** Returns whether the strand has only waited for a thread outside, and is to go on with its turn. */
    boolean turnGoesOn(Strand strand) {
        int state = Monitors.stateOf(strand.thread);
        if (state == Monitors.BLOCKED ? outlastsMonitorHolder(strand) : outlastsLockHolder(strand)) {
            return true;
        }
        if (notified) {
            notified = false;
            waiting.removeIf(waiter -> Monitors.wasNotified(waiter.thread) && entering.add(waiter));
        }
        if (!entering.isEmpty()) {
            holdersMayHaveChanged = true;
            List.copyOf(entering).forEach(this::wakeIfReleased);
        }
        if (state == Monitors.BLOCKED) {
            entering.add(strand);
        } else if (state == Monitors.WAIT || state == Monitors.TIMED_WAIT) {
            waiting.add(strand);
        }
        return false;
    }

    /** Call before the clock moves. Returns whether a strand has become ready. */
    boolean awaitMonitorsHeldOutside() {
        if (holdersMayHaveChanged) {
            holdersMayHaveChanged = false;
            for (Strand strand : List.copyOf(entering)) {
                if (!machine.threads().isAbandoned(strand) && !isMonitorHeldInside(strand)) {
                    machine.owner().escaped("a monitor that a thread outside took, while " + strand + " waited for it");
                    standStill(strand, () -> entering.stream().anyMatch(Contention::isReleased));
                    List.copyOf(entering).forEach(this::wakeIfReleased);
                    return true;
                }
            }
        }
        return false;
    }

    /** For a thread outside. If it has only let go of a lock that the machine stands still for, nothing has escaped. */
    void wakeFromOutside(Strand strand) {
        long wake = strand.wakesFromOutside.incrementAndGet();
        String escape = "a wake-up by " + ThreadReport.describe(Thread.currentThread());
        machine.fromOutside(() -> {
            if (wake > strand.wakesAwaited && !strand.queued) {
                machine.metOutsider(escape);
                machine.wake(strand);
            }
        });
    }

    private void releaseIfNotifiedFromOutside(Strand strand) {
        if (strand.released && waiting.remove(strand)) {
            machine.metOutsider("a notify from a thread outside, to " + strand);
            entering.add(strand);
        }
        if (strand.released && entering.contains(strand)) {
            machine.metOutsider("a monitor that a thread outside held, while " + strand + " waited for it");
            wakeIfReleased(strand);
        }
    }

    private boolean outlastsMonitorHolder(Strand strand) {
        return !isMonitorHeldInside(strand) && standStill(strand, () -> isReleased(strand)) && takeRelease(strand);
    }

    private boolean outlastsLockHolder(Strand strand) {
        Object blocker = LockSupport.getBlocker(strand.thread);
        if (!isLock(blocker)) {
            return false;
        }
        BooleanSupplier woken = () -> strand.wakesFromOutside.get() > strand.wakesAwaited;
        if (!strand.wokenAsItParked) {
            standStill(strand, () -> woken.getAsBoolean() || isOursToFree(blocker, strand));
        }
        boolean goesOn = strand.wokenAsItParked || woken.getAsBoolean();
        strand.wokenAsItParked = false;
        strand.wakesAwaited = strand.wakesFromOutside.get();
        return goesOn;
    }

    /** Returns false if it has given up. */
    private boolean standStill(Strand strand, BooleanSupplier until) {
        if (until.getAsBoolean()) {
            return true;
        }
        long start = System.nanoTime();
        STANDING_STILL.incrementAndGet();
        try {
            while (!until.getAsBoolean()) {
                if (System.nanoTime() - start
                        > (STANDING_STILL.get() > 1 ? PATIENCE_AMONG_SIMULATIONS_NANOS : PATIENCE_NANOS)) {
                    machine.metOutsider("a lock that a thread outside kept from " + strand);
                    return false;
                }
                LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
            }
            return true;
        } finally {
            STANDING_STILL.decrementAndGet();
        }
    }

    private void wakeIfReleased(Strand strand) {
        if (isReleased(strand) && takeRelease(strand)) {
            entering.remove(strand);
            machine.wake(strand);
        }
    }

    private static boolean isReleased(Strand strand) {
        return Monitors.isBeingReleased(strand.thread) || strand.released;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The JDK's thread may need this core.
    private static boolean takeRelease(Strand strand) {
        while (Monitors.isBeingReleased(strand.thread)) {
            Thread.yield();
        }
        strand.released = false;
        return Monitors.unblock(strand.thread);
    }

    /** To ask the JVM what a thread holds is slow, so the answer is kept until that thread has run again. */
    private boolean isMonitorHeldInside(Strand blocked) {
        if (isReleased(blocked)) {
            return false;
        }
        Holder known = holders.get(blocked);
        if (known != null && known.lastTurn == known.strand.lastTurn) {
            return true;
        }
        Object monitor = Snapshot.of(blocked).awaited();
        Stream<Strand> suspects = known == null ? Stream.empty() : Stream.of(known.strand);
        Optional<Strand> holder = Stream.concat(
                        suspects, machine.threads().alive().stream().sorted(LATEST_FIRST))
                .filter(strand -> Snapshot.of(strand).holds(monitor))
                .findFirst();
        holder.ifPresent(strand -> holders.put(blocked, new Holder(strand, strand.lastTurn)));
        return holder.isPresent();
    }

    /** A free lock is waited for only behind an earlier waiter. Of its readers, only the first is known. */
    private boolean isOursToFree(Object lock, Strand waiter) {
        Thread holder = holderOf(lock);
        if (holder != null) {
            return machine.threads().isOurs(holder);
        }
        Thread first = lock instanceof AbstractQueuedSynchronizer queue ? queue.getFirstQueuedThread() : null;
        return READ_WRITE.isInstance(lock) || (machine.threads().isOurs(first) && !waiter.thread.equals(first));
    }

    public static boolean isLock(@Nullable Object blocker) {
        return MUTEX.isInstance(blocker) || READ_WRITE.isInstance(blocker);
    }

    private static @Nullable Thread holderOf(@Nullable Object lock) {
        Thread owner = Internals.<@Nullable Thread>call(() -> (Thread) OWNER.invoke(lock));
        return owner == null && READ_WRITE.isInstance(lock) ? (Thread) FIRST_READER.get(lock) : owner;
    }
}
