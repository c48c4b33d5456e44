package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.EXIT;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.io.IOException;
import java.nio.channels.FileLock;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.HostStopped;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Hook;

/** Makes a host seem a process: its processors, its exit and its end. */
public final class ProcessHooks {
    /** The same on every machine, since pools are sized by it. */
    private static final int PROCESSORS = 4;

    private ProcessHooks() {}

    /** Netty keeps the first answer that it got. */
    @Hook(
            kind = RESULT,
            at = {"java/lang/Runtime.availableProcessors", "*/NettyRuntime.availableProcessors"},
            notIn = "java/lang/")
    public static int availableProcessors(@Nullable Machine machine, int real) {
        return machine != null && !machine.isInitialising() ? PROCESSORS : real;
    }

    @Hook(
            kind = ENTRY,
            at = {"java/lang/Runtime.exit", "java/lang/Runtime.halt"})
    public static void exit(@Nullable Machine machine, Runtime runtime, int status) {
        if (machine != null) {
            machine.owner().exit(status);
            throw new HostStopped(machine.running().host());
        }
    }

    /** It would run outside, long after its host. */
    @Hook(kind = ENTRY, at = "java/lang/Runtime.addShutdownHook")
    public static @Nullable Object addShutdownHook(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? Hooks.DONE : null;
    }

    @Hook(kind = EXIT, at = "sun/nio/ch/FileLockTable.add")
    public static void releaseFileLockWithHost(@Nullable Machine machine, Object table, FileLock lock) {
        if (machine != null && !machine.isInitialising()) {
            machine.running().host().locals().atEnd(() -> release(lock));
            machine.locals().atEnd(() -> release(lock)); // Only a host that still has threads is stopped.
        }
    }

    /** A stopped thread's waits end in one of these, once it has left the queue that it waited in. */
    @Hook(
            kind = EXIT,
            at = {"java/lang/InterruptedException.<init>", "java/io/IOException.<init>"})
    @SuppressWarnings("ThreadPriorityCheck")
    public static void unwindIfStopped(@Nullable Machine machine, Exception exception) {
        if (machine != null) {
            machine.threads().unwindIfStopped();
            if (exception instanceof IOException && machine.threads().isCallerAbandoned()) {
                Thread.yield(); // Its loop may never wait.
            }
        }
    }

    /** A crashed process says nothing, and a library would log the Error that unwinds its threads. */
    @Hook(
            kind = ENTRY,
            at = {
                "java/io/PrintStream.write",
                "java/io/PrintStream.writeln",
                "java/io/PrintStream.newLine",
                "java/io/PrintStream+.write",
                "java/io/PrintStream+.print",
                "java/io/PrintStream+.println"
            })
    public static @Nullable Object muteIfStopped(@Nullable Machine machine) {
        return machine != null && machine.running().isDying() ? Hooks.DONE : null;
    }

    private static void release(FileLock lock) {
        try {
            if (lock.isValid()) {
                lock.release();
            }
        } catch (IOException _) {
            // Its channel has been closed, which released it.
        }
    }
}
