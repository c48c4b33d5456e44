package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a thread dump would say of a virtual thread.
 *
 * @param depth of its stack
 * @param awaited the monitor that it is blocked or waiting on
 * @param held the monitors that it has entered, and not given up for a wait
 */
@SuppressWarnings("ReferenceEquality") // Monitors are identities.
record Snapshot(int depth, @Nullable Object awaited, List<Object> held) {
    private static final String JDK_CLASS = "jdk.internal.vm.ThreadSnapshot";
    private static final MethodHandle TAKE = Internals.method(JDK_CLASS, "create", Thread.class);
    private static final VarHandle STACK = Internals.field(JDK_CLASS, "stackTrace");
    private static final VarHandle AWAITED = Internals.field(JDK_CLASS, "blockerObject");
    private static final VarHandle LOCKS = Internals.field(JDK_CLASS, "locks");
    private static final VarHandle LOCKED = Internals.field(JDK_CLASS + "$ThreadLock", "obj");

    static Snapshot of(Strand strand) {
        Object taken = Internals.<@Nullable Object>call(() -> TAKE.invoke(strand.thread));
        if (taken == null) { // It has ended.
            return new Snapshot(0, null, List.of());
        }
        StackTraceElement[] stack =
                (Object) STACK.get(taken) instanceof StackTraceElement[] frames ? frames : new StackTraceElement[0];
        // Once Object.wait has been compiled, the JVM no longer says what it waits on.
        boolean waits = stack.length > 0 && stack[0].getMethodName().equals("wait0");
        Object awaited = waits ? strand.lastWaitedOn : (Object) AWAITED.get(taken);
        List<Object> held = (Object) LOCKS.get(taken) instanceof Object[] locks
                ? Stream.of(locks)
                        .map(lock -> (Object) LOCKED.get(lock))
                        .filter(monitor -> monitor != awaited)
                        .toList()
                : List.of();
        return new Snapshot(stack.length, awaited, held);
    }

    boolean holds(@Nullable Object monitor) {
        return held.stream().anyMatch(candidate -> candidate == monitor);
    }

    boolean holdsAnyMonitor() {
        return !held.isEmpty();
    }
}
