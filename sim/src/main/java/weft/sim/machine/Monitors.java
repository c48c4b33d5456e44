package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the JVM knows of a virtual thread and its monitors. The thread must be off its carrier. */
final class Monitors {
    // The states of a VirtualThread that matter here.
    static final int UNPARKED = 9;
    static final int BLOCKED = 13;
    static final int UNBLOCKED = 14;
    static final int WAIT = 16;
    static final int TIMED_WAIT = 18;

    private static final String VIRTUAL = "java.lang.VirtualThread";
    private static final VarHandle STATE = Internals.field(VIRTUAL, "state");
    private static final VarHandle NOTIFIED = Internals.field(VIRTUAL, "notified");
    private static final VarHandle BEING_RELEASED = Internals.field(VIRTUAL, "onWaitingList");

    private static final String SNAPSHOT = "jdk.internal.vm.ThreadSnapshot";
    private static final MethodHandle TAKE_SNAPSHOT = Internals.method(SNAPSHOT, "create", Thread.class);
    private static final VarHandle AWAITED = Internals.field(SNAPSHOT, "blockerObject");
    private static final VarHandle LOCKS = Internals.field(SNAPSHOT, "locks");
    private static final VarHandle LOCKED = Internals.field(SNAPSHOT + "$ThreadLock", "obj");

    private Monitors() {}

    static int stateOf(Thread virtual) {
        return (int) STATE.getVolatile(virtual);
    }

    static boolean wasNotified(Thread virtual) {
        return (boolean) NOTIFIED.getVolatile(virtual);
    }

    /** True from the moment that its monitor is let go, until a thread of the JDK's has passed that on. */
    static boolean isBeingReleased(Thread virtual) {
        return (boolean) BEING_RELEASED.getVolatile(virtual);
    }

    /** Returns whether it was blocked, and so has to be given a turn. */
    static boolean unblock(Thread virtual) {
        return STATE.compareAndSet(virtual, BLOCKED, UNBLOCKED);
    }

    static @Nullable Object awaitedBy(Thread virtual) {
        return (Object) AWAITED.get(snapshotOf(virtual));
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean holds(Thread virtual, @Nullable Object monitor) {
        Object snapshot = snapshotOf(virtual);
        return snapshot != null
                && (Object) LOCKS.get(snapshot) instanceof Object[] locks
                && (Object) AWAITED.get(snapshot) != monitor // A monitor that it waits on is listed too.
                && Stream.of(locks).anyMatch(lock -> (Object) LOCKED.get(lock) == monitor);
    }

    private static @Nullable Object snapshotOf(Thread virtual) {
        return Internals.<@Nullable Object>call(() -> TAKE_SNAPSHOT.invoke(virtual));
    }
}
