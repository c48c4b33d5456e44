package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.CALL;
import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.EXIT;
import static weft.sim.rewrite.Hook.Kind.OWN;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.invoke.MethodHandle;
import java.nio.channels.Channel;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Carrier;
import weft.sim.machine.Contention;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.machine.Shells;
import weft.sim.machine.Strand;
import weft.sim.machine.ThreadReport;
import weft.sim.rewrite.Hook;

/** Parking, yielding and monitors. A virtual thread's own parking needs no hook, but for its timer. */
public final class WaitHooks {
    private static final MethodHandle PARK = Internals.unsafe("park", boolean.class, long.class);
    private static final MethodHandle UNPARK = Internals.unsafe("unpark", Object.class);
    private static final Pattern LOGGING = Pattern.compile(
            "(java\\.util\\.logging|org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(logging|log4j|juli))\\..*");
    private static final long LONGEST_FLUSH_NANOS = 5_000_000_000L;
    private static final long NANOS_BETWEEN_LOOKS = 100_000;

    private WaitHooks() {}

    /** LockSupport comes here for a platform thread, and ForkJoinPool for any. */
    @Hook(
            kind = CALL,
            at = "jdk/internal/misc/Unsafe.park",
            in = "java/util/concurrent/",
            notIn = "java/util/concurrent/locks/Abstract")
    public static void park(@Nullable Machine machine, Object unsafe, boolean absolute, long time) throws Throwable {
        boolean isStrand = machine != null && Thread.currentThread().isVirtual();
        if (machine == null || !(isStrand || machine.isHubLoopCalling())) {
            PARK.invokeExact(absolute, time);
            return;
        }
        long nanos = absolute
                ? TimeUnit.MILLISECONDS.toNanos(time - TimeHooks.currentTimeMillis(machine))
                : time == 0 ? Long.MAX_VALUE : time;
        if (isStrand) {
            LockSupport.parkNanos(nanos);
        } else {
            machine.parkCarrier(nanos);
        }
    }

    @Hook(kind = CALL, at = "jdk/internal/misc/Unsafe.unpark", in = "java/util/concurrent/")
    public static void unpark(@Nullable Machine machine, Object unsafe, @Nullable Object target) throws Throwable {
        if (target instanceof Thread thread) {
            Strand strand = Shells.strandOf(thread);
            Machine carried = Carrier.machineOf(thread);
            if (strand != null) {
                LockSupport.unpark(strand.thread());
            } else if (carried != null) {
                carried.unparkCarrier();
            } else {
                noteIfOutside(machine, thread);
                UNPARK.invokeExact(target);
            }
        }
    }

    /** A thread outside that is woken, other than from a lock, has been given work. */
    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.unpark()")
    public static void noteIfOutside(@Nullable Machine machine, Thread woken) {
        if (machine != null
                && !machine.isInitialising()
                && !machine.threads().isOurs(woken)
                && woken.isAlive()
                && !Contention.isLock(LockSupport.getBlocker(woken))
                && !ThreadHooks.JVM_THREAD.matcher(woken.getName()).matches()
                && !isCallerLoggingOrPrinting()) {
            machine.metOutsider("work for " + ThreadReport.describe(woken) + ", which runs outside, from "
                    + ThreadReport.callSite());
        }
    }

    /** A wait at a lock or a condition has to end by itself, or the thread would stay in its queue. */
    @Hook(
            kind = ENTRY,
            at = {"java/lang/VirtualThread.park(", "java/lang/VirtualThread.parkNanos("})
    public static void unwindAtPark(@Nullable Machine machine, Thread virtual) {
        if (machine != null && machine.running().isDying()) {
            Object blocker = LockSupport.getBlocker(virtual);
            if (!Contention.isLock(blocker) && !(blocker instanceof Condition)) {
                machine.threads().unwindIfStopped();
            }
        }
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.yield()")
    public static @Nullable Object yieldTurn(@Nullable Machine machine) {
        if (machine == null) {
            return null;
        }
        if (machine.isHubLoopCalling()) {
            machine.yieldCarrier();
            return Hooks.DONE;
        }
        machine.threads().unwindIfStopped();
        return null;
    }

    @Hook(
            kind = RESULT,
            at = "java/lang/Thread.onSpinWait",
            notIn = {"java/", "jdk/"})
    public static void afterSpinHint(@Nullable Machine machine) {
        if (machine != null
                && !machine.isInitialising()
                && Thread.currentThread().isVirtual()) {
            machine.giveWay();
        }
    }

    @Hook(kind = OWN)
    public static void switchPoint(@Nullable Machine machine, int site) {
        if (machine != null && machine.passes(site)) {
            machine.reach(site);
        }
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/locks/AbstractOwnableSynchronizer.setExclusiveOwnerThread")
    public static void countLock(@Nullable Machine machine, AbstractOwnableSynchronizer lock, @Nullable Thread owner) {
        if (machine != null && Contention.isLock(lock)) {
            machine.running().countLock(owner == null ? -1 : 1);
        }
    }

    @Hook(
            kind = EXIT,
            at = {
                "java/util/concurrent/locks/StampedLock.writeLock(",
                "java/util/concurrent/locks/StampedLock.writeLockInterruptibly"
            })
    public static void countStampedLock(@Nullable Machine machine) {
        if (machine != null) {
            machine.running().countLock(1);
        }
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/locks/StampedLock.releaseWrite")
    public static void countStampedUnlock(@Nullable Machine machine) {
        if (machine != null) {
            machine.running().countLock(-1);
        }
    }

    /** The thread cannot leave the carrier, so only a thread outside can end its wait. */
    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.parkOnCarrierThread")
    public static void parkPinned(@Nullable Machine machine, Thread virtual, boolean timed) {
        Object blocker = LockSupport.getBlocker(virtual);
        // A map's bin only waits for its readers. To link a lambda here could need that very bin, in the JDK's table of
        // method types.
        if (machine == null
                || (blocker != null && blocker.getClass().getName().endsWith("ConcurrentHashMap$TreeBin"))) {
            return;
        }
        boolean awaitsOutsider =
                Contention.isLock(blocker) ? !machine.contention().isHeldInside(blocker) : machine.isInitialising();
        if (!awaitsOutsider || blocker instanceof Channel || blocker instanceof Selector) {
            throw new IllegalStateException(SealHooks.refusal(
                    machine,
                    "A wait inside "
                            + (machine.isInitialising()
                                    ? "the static initialiser of "
                                            + machine.initialisers().getFirst()
                                    : "a call from native code"),
                    "nothing else can run until that returns"));
        }
        machine.initialisers().forEach(Quarantine::startThreadsOf);
    }

    @Hook(
            kind = RESULT,
            at = {"*.notify()V", "*.notifyAll()V"})
    public static void afterNotify(@Nullable Machine machine) {
        if (machine != null) {
            machine.contention().noteNotify();
        }
    }

    @Hook(kind = ENTRY, at = "java/lang/Object.wait(J)")
    public static void beforeWait(@Nullable Machine machine, Object monitor) {
        if (machine != null) {
            machine.contention().noteWait(monitor);
        }
    }

    /** A log that stops waits for its own thread, which is real. So the whole simulation waits, and no virtual time passes. */
    @Hook(kind = ENTRY, at = "java/lang/Thread.join(J)")
    public static void awaitLogsThread(@Nullable Machine machine, Thread thread) throws Throwable {
        if (machine != null && !machine.threads().isOurs(thread) && thread.isAlive() && isCallerLogging()) {
            long start = System.nanoTime();
            while (thread.isAlive() && System.nanoTime() - start < LONGEST_FLUSH_NANOS) {
                PARK.invokeExact(false, NANOS_BETWEEN_LOOKS);
            }
        }
    }

    /** On the JDK's thread that tells of free monitors. */
    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.compareAndSetOnWaitingList")
    public static void monitorIsFree(@Nullable Machine machine, Thread virtual) {
        Strand strand = Strand.of(virtual);
        if (strand != null) {
            Contention.release(strand);
        }
    }

    /** The machine does this itself, between turns. */
    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.unblock()")
    public static @Nullable Object unblock(@Nullable Machine machine, Thread virtual) {
        return Strand.of(virtual);
    }

    /** A log's own thread never answers, and so decides nothing. */
    static boolean isCallerLogging() {
        return Hooks.isCalledFrom(LOGGING.asMatchPredicate());
    }

    /** A test runner may pass standard output to a thread of its own. */
    static boolean isCallerLoggingOrPrinting() {
        return Hooks.isCalledFrom(LOGGING.asMatchPredicate().or("java.io.PrintStream"::equals));
    }
}
