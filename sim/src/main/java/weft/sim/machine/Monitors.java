package weft.sim.machine;

import java.lang.invoke.VarHandle;

/** The JDK's own record of where a virtual thread stands with a monitor. */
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
}
