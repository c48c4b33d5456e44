package weft.sim.machine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.Ring;

/**
 * One line of control in a simulation, and the scheduler of the virtual thread under it.
 *
 * <pre>
 * it is                     shell   hub   its turn comes
 * a platform thread         yes     no    when the seed says
 * a virtual thread          no      no    likewise
 * a tasklet                 no      yes   when its hub says
 * the first hub's loop      no      no    when the seed says. It runs on the bare carrier.
 * </pre>
 */
public final class Strand extends Ring.Node implements Executor, Runnable {
    private static final String VIRTUAL = "java.lang.VirtualThread";
    private static final VarHandle SCHEDULER = Internals.field(VIRTUAL, "scheduler");
    private static final MethodHandle SET_SCHEDULER = Internals.setter(VIRTUAL, "scheduler");
    private static final VarHandle CONTINUATION = Internals.field(VIRTUAL, "cont");
    private static final List<MethodHandle> STACK_FIELDS =
            setters("jdk.internal.vm.Continuation", "tail", "target", "scopedValueCache");
    private static final List<MethodHandle> THREAD_FIELDS = setters(
            "java.lang.Thread",
            "threadLocals",
            "inheritableThreadLocals",
            "scopedValueBindings",
            "contextClassLoader",
            "uncaughtExceptionHandler",
            "parkBlocker",
            "nioBlocker");
    private static final MethodHandle SET_TIMEOUT = Internals.setter(VIRTUAL, "timeoutTask");
    private static final Object JDK_SCHEDULER =
            Internals.field(VIRTUAL, "DEFAULT_SCHEDULER").get();

    final Machine machine;
    final Thread thread;
    final @Nullable Thread shell;
    final @Nullable Executor hub;
    final long key;
    final Chance chance;
    final Spin spin;
    HostProcess host;

    @Nullable
    Runnable continuation;
    /** A tasklet that this strand, as the loop of a further hub, wants the carrier to run. */
    @Nullable
    Strand guest;

    @Nullable
    Object lastWaitedOn;

    /** Set from a forced switch until the strand goes on. */
    Switches.@Nullable Hold hold;

    /** It yields, and the machine alone decides when it goes on. */
    boolean suspended;

    /** It checks conditions, and runs none of the program. */
    boolean observing;

    boolean switchable = true;

    /** Its last turn ended at a lock. Kept only while there are conditions. */
    boolean contended;

    int locksHeld;
    boolean queued;
    long id;
    long readyMillis;
    long priority;
    long lastTurn;

    /** How often it has been told that its host has stopped, by the depth of its stack at the time. */
    final Map<Integer, Integer> stopsByDepth = new HashMap<>();

    boolean abandoned;

    /** The JDK has found its monitor free. */
    volatile boolean released;

    final AtomicLong wakesFromOutside = new AtomicLong();
    /** How many of those the machine has stood still for. */
    long wakesAwaited;
    /** A thread outside let go of its lock just as it parked. */
    boolean wokenAsItParked;

    private @Nullable Map<Integer, Integer> visits;

    Strand(Machine machine, Thread thread, @Nullable Thread shell, @Nullable Executor hub, HostProcess host, long key) {
        this.machine = machine;
        this.thread = thread;
        this.shell = shell;
        this.hub = hub;
        this.host = host;
        this.key = key;
        this.chance = new Chance(machine, key);
        this.spin = new Spin(hub != null, machine.threads().spinSites);
    }

    /** The strand that runs a thread, in whichever simulation. Thread-safe. */
    public static @Nullable Strand of(Thread thread) {
        if (!thread.isVirtual()) {
            return Shells.strandOf(thread);
        }
        return SCHEDULER.get(thread) instanceof Strand strand && strand.thread.equals(thread) ? strand : null;
    }

    /** The scheduler that a virtual thread was given, unless that is the JDK's or only inherited. */
    static @Nullable Executor ownScheduler(Thread virtual) {
        Object scheduler = SCHEDULER.get(virtual);
        return scheduler.equals(JDK_SCHEDULER) || scheduler instanceof Strand ? null : (Executor) scheduler;
    }

    /** Whether the virtual thread is a tasklet's. */
    public static boolean hasOwnScheduler(Thread virtual) {
        return ownScheduler(virtual) != null;
    }

    /** For a virtual thread that is about to start outside any simulation, but may have been made in one. */
    public static void disinherit(Thread virtual) {
        if (SCHEDULER.get(virtual) instanceof Strand) {
            setScheduler(virtual, JDK_SCHEDULER);
        }
    }

    static void setScheduler(Thread virtual, Object scheduler) {
        Internals.call(() -> SET_SCHEDULER.invoke(virtual, scheduler));
    }

    public Machine machine() {
        return machine;
    }

    /** The virtual thread. */
    public Thread thread() {
        return thread;
    }

    /** The thread that the program knows. */
    public Thread identity() {
        return shell != null ? shell : thread;
    }

    public HostProcess host() {
        return host;
    }

    public Chance chance() {
        return chance;
    }

    public boolean isTasklet() {
        return hub != null;
    }

    /** Call when it takes a lock, or with -1 when it lets go of one. */
    public void countLock(int change) {
        locksHeld = Math.max(0, locksHeld + change);
    }

    /** Whether it is a thread whose host has stopped. A tasklet is killed instead. */
    public boolean isDying() {
        return host.stopped && hub == null && thread.isVirtual();
    }

    /** The JDK calls this, on any thread, when the virtual thread is ready to run. */
    @Override
    public void execute(Runnable task) {
        continuation = task;
        machine.wake(this);
    }

    /** A hub calls this to give its tasklet a turn. */
    @Override
    public void run() {
        machine.runTasklet(this);
    }

    /** An identity hash code would be drawn at a moment that real time decides. */
    @Override
    public int hashCode() {
        return Long.hashCode(thread.threadId());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return title() + " on " + host.name();
    }

    /** The JVM keeps a virtual thread that never ends, for its agents. So one that is abandoned must refer to nothing. */
    void discardStack() {
        Executor nowhere = _ -> {};
        setScheduler(thread, nowhere);
        Internals.call(() -> SET_TIMEOUT.invoke(thread, null));
        Object stack = CONTINUATION.get(thread);
        for (MethodHandle setter : STACK_FIELDS) {
            Internals.call(() -> setter.invoke(stack, null));
        }
        for (MethodHandle setter : THREAD_FIELDS) {
            Internals.call(() -> setter.invoke(thread, null));
        }
    }

    String title() {
        String name = identity().getName();
        return (isTasklet() ? "tasklet" : "thread") + (name.isEmpty() ? "" : " '" + name + "'");
    }

    /** False for the first hub's loop and for the checker of conditions. */
    boolean isProgramsOwn() {
        return thread.isVirtual() && !observing;
    }

    /** How often it has come to each sampled site. */
    Map<Integer, Integer> visits() {
        visits = visits == null ? new HashMap<>() : visits;
        return visits;
    }

    private static List<MethodHandle> setters(String owner, String... fields) {
        return Stream.of(fields).map(field -> Internals.setter(owner, field)).toList();
    }
}
