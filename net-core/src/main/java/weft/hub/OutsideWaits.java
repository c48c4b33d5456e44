package weft.hub;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import weft.hub.OutsideWait.Kind;

/**
 * Keeps other threads from deciding the order of a simulation's fibers, and says so where they do.
 *
 * <p>A fiber may find a lock taken by some other thread, as a logger's or a cache's often is. The whole hub then stands
 * still for it, and so the run is the same as if the lock had been free. A lock that stays taken is another fiber's.
 *
 * <pre>
 * while                                        the clock keeps the real pace    with no timer, it is a deadlock
 * a fiber sleeps, or has a real time limit     for 5 s                          never
 * a fiber waits for a future                   for 5 s                          after 30 s
 * a fiber waits on a queue or a latch          for 20 ms in the whole run       after 5 s
 * another thread has been heard of             for 1 s; and each wait for 5 s   30 s after the last word of it
 * </pre>
 *
 * The two in the middle cost nothing where a fiber has ended such a wait before.
 */
final class OutsideWaits {
    /** How long a wait that another thread may end holds the clock to the real pace. */
    static final long PATIENCE_NANOS = 5_000_000_000L;

    /** A thread that has just been heard of is taken to be at work for so long. */
    private static final long AT_WORK_NANOS = 1_000_000_000;

    /** What a simulation that has met no other thread spends, in all, on waits that are most likely its own fibers' to end. */
    private static final long BENEFIT_OF_DOUBT_NANOS = 20_000_000;

    private static final long STANDSTILL_NANOS = 200_000_000;
    private static final long NANOS_BETWEEN_LOOKS = 20_000;

    private static final long NANOS_BEFORE_DEADLOCK = 30_000_000_000L;

    /** Where fibers have waited for each other, so that to allow for other threads would be in vain. It saves only real time. */
    private static final Set<String> AMONG_FIBERS = ConcurrentHashMap.newKeySet();

    private record Wake(Fiber fiber, String thread, boolean byUnblocker) {}

    private final Hub hub;
    private final Simulator simulator;
    private final Map<Fiber, OutsideWait> waits = new HashMap<>();
    private final Queue<Wake> wakes = new ConcurrentLinkedQueue<>();
    private final SortedSet<Fiber> unblocked = new TreeSet<>(Comparator.comparingLong(Fiber::serial));
    private final AtomicLong visits = new AtomicLong();
    private volatile boolean threadsSeen;
    private volatile long lastSeen;
    private long doubtLeft = BENEFIT_OF_DOUBT_NANOS;

    OutsideWaits(Hub hub, Simulator simulator) {
        this.hub = hub;
        this.simulator = simulator;
    }

    /** To be called after each turn. Returns whether the fiber is to go on with it. */
    boolean turnGoesOn(Fiber fiber) {
        OutsideWait ended = waits.isEmpty() ? null : waits.remove(fiber);
        if (ended != null && !ended.isReal()) {
            AMONG_FIBERS.add(ended.site());
        }
        OutsideWait wait = fiber.isAwayFromWeft() && !fiber.isPaused() ? OutsideWait.of(fiber) : null;
        if (wait == null) {
            return false;
        }
        if (wait.isForLock() && (hub.dequeue(fiber) || standStillFor(fiber, wait))) {
            return true;
        }
        if (wait.isReal()) {
            simulator.escaped(wait.toString());
        }
        waits.put(fiber, wait);
        return false;
    }

    /** The fiber is about to be interrupted, because it is killed or timed out. */
    void cutShort(Fiber fiber) {
        OutsideWait wait = waits.get(fiber);
        if (wait != null && !wait.isForLock()) {
            waits.remove(fiber);
        }
        // A worker that is stopped as it waits for its queue is too usual to doubt.
        if (wait != null
                && (wait.kind() == Kind.FUTURE
                        || (wait.kind() == Kind.SIGNAL && !fiber.cancellation().isKilled()))) {
            simulator.escaped(wait + ", was cut short, and another thread might have ended it");
        }
    }

    /** For another thread, which has made the fiber ready to run. */
    void wake(Fiber fiber) {
        wakes.add(new Wake(fiber, Thread.currentThread().getName(), Unblocker.isCalling()));
        hub.poller().submit(this::takeWakes);
    }

    /** For another thread. */
    void noteCallingThread() {
        noteThread(describe(Thread.currentThread().getName()));
    }

    /** Thread-safe. */
    void noteThread(String escape) {
        lastSeen = System.nanoTime();
        threadsSeen = true;
        visits.incrementAndGet();
        simulator.escaped(escape);
    }

    /** How often the real world has made itself felt. */
    long visits() {
        return visits.get();
    }

    /**
     * Queues the fibers whose monitors have come free, and returns whether there were any. A thread of the JDK's tells of
     * those in its own time, so they are held back until it has certainly told of all.
     */
    boolean wakeUnblocked() {
        if (!waits.isEmpty() && waits.keySet().stream().anyMatch(OutsideWaits::mayBeUnblocked)) {
            Unblocker.catchUp();
            takeWakes();
        }
        boolean any = !unblocked.isEmpty();
        unblocked.forEach(Fiber::enqueueUnlessHeld);
        unblocked.clear();
        return any;
    }

    /** How much real time other threads may still need, before the clock jumps. */
    long patienceNanos() {
        if (waits.isEmpty() && !threadsSeen) {
            return 0;
        }
        long now = System.nanoTime();
        long patience = threadsSeen ? AT_WORK_NANOS - (now - lastSeen) : 0;
        for (OutsideWait wait : waits.values()) {
            boolean inDoubt = !AMONG_FIBERS.contains(wait.site());
            if (threadsSeen || wait.isReal() || (wait.kind() == Kind.FUTURE && inDoubt)) {
                patience = Math.max(patience, PATIENCE_NANOS - (now - wait.since()));
            } else if (wait.kind() == Kind.SIGNAL && inDoubt) {
                patience = Math.max(patience, doubtLeft);
            }
        }
        return patience;
    }

    /** The same, where no timer is set. */
    long patienceBeforeDeadlock() {
        long now = System.nanoTime();
        long patience = threadsSeen ? NANOS_BEFORE_DEADLOCK - (now - lastSeen) : 0;
        for (OutsideWait wait : waits.values()) {
            if (wait.isReal()) {
                patience = Timers.FOREVER;
            } else if (wait.kind() == Kind.FUTURE) {
                patience = Math.max(patience, NANOS_BEFORE_DEADLOCK - (now - wait.since()));
            } else if (wait.kind() == Kind.SIGNAL) {
                patience = Math.max(patience, PATIENCE_NANOS - (now - wait.since()));
            }
        }
        return patience;
    }

    void hubHasWaited(long nanos) {
        doubtLeft -= nanos;
    }

    private boolean standStillFor(Fiber fiber, OutsideWait wait) {
        if (AMONG_FIBERS.contains(wait.site())) {
            return false;
        }
        while (!wakes.removeIf(wake -> wake.fiber() == fiber)) {
            if (System.nanoTime() - wait.since() > STANDSTILL_NANOS) {
                AMONG_FIBERS.add(wait.site());
                return false;
            }
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
        return true;
    }

    private void takeWakes() {
        for (Wake wake = wakes.poll(); wake != null; wake = wakes.poll()) {
            if (wake.byUnblocker()) {
                unblocked.add(wake.fiber());
                continue;
            }
            OutsideWait wait = waits.remove(wake.fiber());
            if (wait != null && wait.isReal()) {
                visits.incrementAndGet(); // It has been named already.
            } else {
                noteThread(describe(wake.thread()));
            }
            if (wait != null) {
                AMONG_FIBERS.remove(wait.site());
            }
            wake.fiber().enqueueUnlessHeld();
        }
    }

    /** It is RUNNABLE from when the JDK has found its monitor free. */
    private static boolean mayBeUnblocked(Fiber fiber) {
        Thread.State state = fiber.thread().getState();
        return state == Thread.State.BLOCKED || state == Thread.State.RUNNABLE;
    }

    /** The threads of a pool are one escape. */
    private static String describe(String thread) {
        return thread.isEmpty() ? "a thread with no name" : "thread '" + thread.replaceAll("\\d+", "N") + "'";
    }
}
