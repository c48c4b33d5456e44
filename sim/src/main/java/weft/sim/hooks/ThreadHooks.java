package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.CALL;
import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.Thread.UncaughtExceptionHandler;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
import weft.sim.machine.Shells;
import weft.sim.machine.Strand;
import weft.sim.rewrite.Hook;

/** Makes each thread that a simulation starts one of its strands. */
public final class ThreadHooks {
    /** The threads that tidy the JVM itself, and run none of the program. */
    static final Pattern JVM_THREAD = Pattern.compile("Cleaner-\\d+|VirtualThread-\\w+|process reaper.*");

    private static final Class<?> JDK_CARRIER = Internals.type("jdk.internal.misc.CarrierThread");

    private static final Object THREAD_NUMBER = new Object();

    private ThreadHooks() {}

    @Hook(kind = CALL, at = "java/lang/Thread.start0")
    public static void startPlatform(@Nullable Machine machine, Thread thread) {
        if (machine == null) {
            sealIfCallerIs(thread);
            Shells.startForReal(thread);
        } else if (JDK_CARRIER.isInstance(thread)
                || JVM_THREAD.matcher(thread.getName()).matches()) {
            Shells.startForReal(thread);
        } else if (machine.isInitialising() && thread.getName().startsWith("ForkJoinPool.commonPool-")) {
            // It serves all initialisers, so no class may hold it back or free it.
            Quarantine.startSealed(thread, "this is the common pool of static initialisers in simulations");
        } else if (machine.isInitialising()) {
            StaticHooks.startForInitialiser(machine, thread);
        } else if (WaitHooks.isCallerLogging()) { // A log starts its thread once, for all runs.
            machine.apart(() -> {
                Quarantine.startSealed(thread, "a log started this thread in a simulation");
                return thread;
            });
        } else {
            machine.threads().unwindIfStopped();
            machine.threads().adoptPlatform(thread);
        }
    }

    @Hook(kind = ENTRY, at = "java/lang/VirtualThread.start(Ljdk")
    public static void startVirtual(@Nullable Machine machine, Thread thread) {
        if (thread.getState() != Thread.State.NEW) {
            return;
        }
        if (machine == null) {
            sealIfCallerIs(thread);
            Strand.disinherit(thread);
        } else if (machine.isInitialising() && !Strand.hasOwnScheduler(thread)) {
            Quarantine.seal(thread, Quarantine.startedBy(machine.initialisers().getFirst()));
            Strand.disinherit(thread);
        } else {
            if (!Strand.hasOwnScheduler(thread)) { // Or a pool would replace its stopped workers for ever.
                machine.threads().unwindIfStopped();
            }
            machine.threads().adoptVirtual(thread);
        }
    }

    /** The JDK's core sees the virtual thread, on which its locks and thread-locals work. */
    @Hook(
            kind = CALL,
            at = "*.currentThread()Ljava/lang/Thread;",
            notIn = {
                "java/lang/",
                "java/nio/",
                "java/util/concurrent/atomic/",
                "java/util/concurrent/locks/",
                "java/util/concurrent/ThreadLocalRandom",
                "jdk/internal/access/",
                "jdk/internal/foreign/",
                "jdk/internal/misc/",
                "jdk/internal/util/",
                "sun/nio/"
            })
    public static Thread currentThread(@Nullable Machine machine) {
        return machine == null ? Thread.currentThread() : machine.identity();
    }

    /** These parts of the core mean the program's own thread. */
    @Hook(
            kind = CALL,
            at = "*.currentThread()Ljava/lang/Thread;",
            in = {"java/lang/Thread.activeCount", "java/lang/Thread.enumerate", "jdk/internal/misc/InnocuousThread.run"
            })
    public static Thread currentShell(@Nullable Machine machine) {
        return currentThread(machine);
    }

    @Hook(kind = RESULT, at = "java/lang/Thread.getAllThreads", in = "java/lang/ThreadGroup.")
    public static Thread[] threadsOfGroups(@Nullable Machine machine, Thread[] real) {
        return machine != null && !machine.isInitialising() ? Shells.ofCallersHost(machine) : real;
    }

    @Hook(kind = CALL, at = "java/lang/Thread.currentThread", in = "java/lang/Thread.<init>")
    public static Thread parentThread(@Nullable Machine machine) {
        Thread thread = Thread.currentThread();
        return machine != null && thread.isVirtual() ? Shells.asParent(machine.running()) : thread;
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.interrupt()")
    public static @Nullable Object interruptShell(@Nullable Machine machine, Thread thread) {
        Strand strand = Shells.strandOf(thread);
        if (strand == null) {
            return null;
        }
        strand.thread().interrupt();
        return Hooks.DONE;
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.isInterrupted()")
    public static @Nullable Object isShellInterrupted(@Nullable Machine machine, Thread thread) {
        Strand strand = Shells.strandOf(thread);
        return strand == null ? null : strand.thread().isInterrupted();
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.alive()")
    public static @Nullable Object isShellAlive(@Nullable Machine machine, Thread thread) {
        return Shells.strandOf(thread) == null ? null : true;
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.threadState()")
    public static @Nullable Object stateOfShell(@Nullable Machine machine, Thread thread) {
        Strand strand = Shells.strandOf(thread);
        return strand == null ? null : strand.thread().getState();
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.getStackTrace()")
    public static @Nullable Object stackOfShell(@Nullable Machine machine, Thread thread) {
        Strand strand = Shells.strandOf(thread);
        return strand == null ? null : strand.thread().getStackTrace();
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/locks/LockSupport.getBlocker")
    public static @Nullable Object blockerOfShell(@Nullable Machine machine, Thread thread) {
        Strand strand = Shells.strandOf(thread);
        return strand == null ? null : LockSupport.getBlocker(strand.thread());
    }

    /** A host begins with none, since the JVM's would hide its failures. */
    @Hook(kind = RESULT, at = "java/lang/Thread.defaultUncaughtExceptionHandler")
    public static @Nullable UncaughtExceptionHandler defaultHandler(
            @Nullable Machine machine, @Nullable UncaughtExceptionHandler real) {
        return machine != null && !machine.isInitialising()
                ? defaultHandlerOf(machine).get()
                : real;
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.setDefaultUncaughtExceptionHandler")
    public static @Nullable Object setDefaultHandler(
            @Nullable Machine machine, @Nullable UncaughtExceptionHandler handler) {
        if (machine == null || machine.isInitialising()) {
            return null;
        }
        defaultHandlerOf(machine).set(handler);
        return Hooks.DONE;
    }

    /** An exception that would only be printed fails the simulation. */
    @Hook(kind = ENTRY, at = "java/lang/ThreadGroup.uncaughtException")
    public static @Nullable Object uncaughtException(
            @Nullable Machine machine, ThreadGroup group, Thread thread, Throwable failure) {
        if (machine == null
                || (Thread.getDefaultUncaughtExceptionHandler() != null
                        && !machine.running().isDying())) {
            return null;
        }
        if (!machine.running().isDying()) {
            machine.owner().fail(failure);
        }
        return Hooks.DONE;
    }

    /** The JVM itself goes by the id of a virtual thread, so only the program is told another. */
    @Hook(
            kind = CALL,
            at = {"java/lang/Thread.getId", "java/lang/Thread.threadId"},
            notIn = {"java/", "jdk/", "sun/"})
    public static long threadId(@Nullable Machine machine, Thread thread) {
        return machine != null && !machine.isInitialising() ? machine.threads().idOf(thread) : thread.threadId();
    }

    @Hook(
            kind = CALL,
            at = "*Thread.threadId",
            in = {"java/lang/Thread.toString", "java/lang/VirtualThread.toString"})
    public static long threadIdToShow(@Nullable Machine machine, Thread thread) {
        return threadId(machine, thread);
    }

    /** A subclass calls it under its own name. */
    @Hook(kind = ENTRY, at = "java/lang/Thread.threadId")
    public static @Nullable Object idOfShell(@Nullable Machine machine, Thread thread) {
        return machine != null && Shells.strandOf(thread) != null
                ? machine.threads().idOf(thread)
                : null;
    }

    @Hook(kind = ENTRY, at = "java/lang/Thread.genThreadName")
    public static @Nullable Object newThreadName(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising()
                ? "Thread-"
                        + machine.running()
                                .host()
                                .locals()
                                .get(THREAD_NUMBER, AtomicInteger::new)
                                .getAndIncrement()
                : null;
    }

    private static AtomicReference<@Nullable UncaughtExceptionHandler> defaultHandlerOf(Machine machine) {
        return machine.running()
                .host()
                .locals()
                .get(UncaughtExceptionHandler.class, AtomicReference<@Nullable UncaughtExceptionHandler>::new);
    }

    private static void sealIfCallerIs(Thread child) {
        String reason = Quarantine.whyCallerIsSealed();
        if (reason != null) {
            Quarantine.seal(child, reason);
        }
    }
}
