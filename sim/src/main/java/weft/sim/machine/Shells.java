package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Platform threads in a simulation. The program keeps its own Thread object, the shell, which may be of any subclass. A virtual
 * thread calls its {@code run}, and the hooks pass on what is done to it.
 */
public final class Shells {
    private static final String THREAD = "java.lang.Thread";
    /** A thread that never runs has no use for this field, so it leads to the strand. */
    private static final VarHandle STRAND = Internals.field(THREAD, "scopedValueBindings");

    private static final VarHandle INHERITABLE_LOCALS = Internals.field(THREAD, "inheritableThreadLocals");
    private static final VarHandle INTERRUPTED = Internals.field(THREAD, "interrupted");
    private static final VarHandle HOLDER = Internals.field(THREAD, "holder");
    private static final VarHandle STATUS = Internals.field(THREAD + "$FieldHolder", "threadStatus");
    private static final MethodHandle START = Internals.method(THREAD, "start0");
    private static final MethodHandle EXIT = Internals.method(THREAD, "exit");

    // The JVM's own codes.
    private static final int RUNNABLE = 5;
    private static final int TERMINATED = 2;

    private Shells() {}

    /** The strand of a shell that has started and not ended. Thread-safe. */
    public static @Nullable Strand strandOf(Thread shell) {
        return STRAND.get(shell) instanceof Strand strand ? strand : null;
    }

    /** Those of the caller's host that are alive. */
    public static Thread[] ofCallersHost(Machine machine) {
        return machine.threads().alive().stream()
                .filter(strand -> strand.host.equals(machine.running().host))
                .map(strand -> strand.shell)
                .filter(Objects::nonNull)
                .toArray(Thread[]::new);
    }

    /** Starts a platform thread that is to be no shell. */
    public static void startForReal(Thread thread) {
        Internals.call(() -> START.invoke(thread));
    }

    /** The thread that a new one is to inherit from. */
    public static Thread asParent(Strand strand) {
        if (strand.shell != null) {
            INHERITABLE_LOCALS.set(strand.shell, (Object) INHERITABLE_LOCALS.get(strand.thread));
        }
        return strand.identity();
    }

    static Thread newThreadFor(Thread shell) {
        Thread virtual = Thread.ofVirtual()
                .name(shell.getName())
                .inheritInheritableThreadLocals(false)
                .unstarted(() -> run(shell));
        INHERITABLE_LOCALS.set(virtual, (Object) INHERITABLE_LOCALS.get(shell));
        INTERRUPTED.set(virtual, (boolean) INTERRUPTED.getAndSet(shell, false));
        virtual.setContextClassLoader(shell.getContextClassLoader());
        return virtual;
    }

    static void markStarted(Thread shell, Strand strand) {
        STRAND.set(shell, (Object) strand);
        STATUS.setVolatile((Object) HOLDER.get(shell), RUNNABLE);
    }

    @SuppressWarnings("DoNotCall") // This is the thread's start.
    private static void run(Thread shell) {
        Strand strand = Objects.requireNonNull(strandOf(shell));
        try {
            strand.machine.threads().unwindIfStopped();
            shell.run();
        } catch (Throwable failure) {
            if (!strand.isDying()) {
                shell.getUncaughtExceptionHandler().uncaughtException(shell, failure);
            }
        } finally {
            end(shell, strand);
        }
    }

    private static void end(Thread shell, Strand strand) {
        Internals.call(() -> EXIT.invoke(shell));
        synchronized (shell) {
            INTERRUPTED.set(shell, strand.thread.isInterrupted());
            STATUS.setVolatile((Object) HOLDER.get(shell), TERMINATED);
            STRAND.set(shell, (Object) null);
            strand.machine.contention().noteNotify();
            shell.notifyAll();
        }
    }
}
