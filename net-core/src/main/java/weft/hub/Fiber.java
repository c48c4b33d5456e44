package weft.hub;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;

/**
 * The thread under a tasklet, and the one wait primitive.
 *
 * <p>A fiber is a virtual thread and that thread's scheduler. To wait, it yields, and its scheduler keeps the
 * continuation back until a clause fires. That is cheaper than to park, and it cannot hang: where the thread is pinned
 * to its carrier, the yield returns without a switch, and we know.
 */
public final class Fiber extends Ring.Node implements Executor, Thread.UncaughtExceptionHandler {
    /**
     * <pre>
     * state    the fiber is                                      it runs again when
     * ACTIVE   running, queued, or in a wait that is not Weft's  the JDK submits it
     * BACK     yielding, or queued inside a Weft call            its turn comes
     * FRONT    yielding only to learn whether it can             at once
     * HELD     waiting on clauses, yielded                       one fires, or it is cancelled
     * SETTLED  HELD for long, and parked for thread dumps        likewise
     * PARKED   waiting on clauses, parked                        likewise, or it is interrupted
     * ENDED    done                                              never
     * </pre>
     */
    private enum State {
        ACTIVE,
        BACK,
        FRONT,
        HELD,
        SETTLED,
        PARKED,
        ENDED
    }

    /** The id of each of Weft's own fibers. */
    static final long SERVICE = 0;

    private static final int CALLS_PER_TURN = 64;

    private final Hub hub;
    private final Thread thread;
    private final long id;
    private final Runnable body;
    private @Nullable Runnable continuation;
    private State state = State.ACTIVE;
    private boolean switched;
    /** In the run queue, or benched. The JDK submits a thread again whenever someone has read its stack. */
    private boolean queued;

    private boolean resumesFirst;
    private boolean paused;
    /** Its turn came while it was paused. */
    private boolean benched;

    private long turns;
    private long turnsAtSweep = -1;
    private int othersWoken;
    private int callsThisTurn;
    private @Nullable Clause clauses;
    private @Nullable Clause fired;
    private @Nullable Cancellation cancellation;
    private @Nullable Object context;

    Fiber(Hub hub, long id, Runnable body) {
        this.hub = hub;
        this.id = id;
        this.body = body;
        this.thread = VirtualThreads.scheduledBy(this)
                .inheritInheritableThreadLocals(id != SERVICE)
                .uncaughtExceptionHandler(this)
                .unstarted(this::live);
    }

    /** The fiber that is calling, or null on any other thread. */
    public static @Nullable Fiber currentOrNull() {
        // The handler leads from a thread to its fiber faster than a thread-local, and takes no memory.
        Thread thread = Thread.currentThread();
        if (thread.getUncaughtExceptionHandler() instanceof Fiber fiber && fiber.thread.equals(thread)) {
            return fiber;
        }
        return thread.isVirtual() ? Hub.findCallingFiber() : null; // User code may have set its own handler.
    }

    /** The fiber that is calling. Elsewhere, an error says that {@code user} needs one. */
    public static Fiber current(String user) {
        Fiber fiber = currentOrNull();
        if (fiber == null) {
            throw new IllegalStateException(user + " works only in a tasklet, but was used from "
                    + describeCurrentThread() + ". Wrap the program in Weft.run(...)");
        }
        return fiber;
    }

    static String describeCurrentThread() {
        Fiber fiber = currentOrNull();
        if (fiber != null) {
            return fiber + " of " + fiber.hub;
        }
        Thread thread = Thread.currentThread();
        return "thread '" + (thread.getName().isEmpty() ? "#" + thread.threadId() : thread.getName()) + "'";
    }

    public Hub hub() {
        return hub;
    }

    public Runnable body() {
        return body;
    }

    /** Its name is the fiber's. */
    public Thread thread() {
        return thread;
    }

    /** What the layer above keeps with this fiber: its innermost scope. */
    public @Nullable Object context() {
        return context;
    }

    public void setContext(@Nullable Object context) {
        this.context = context;
    }

    public Cancellation cancellation() {
        if (cancellation == null) {
            cancellation = new Cancellation(this);
        }
        return cancellation;
    }

    /**
     * Waits until one of a chain of clauses fires, and returns it. A clause that has fired wins over a later kill, so
     * what it carries is never lost. An interrupt does not end the wait, and is kept.
     *
     * @throws TaskletExit if the fiber is cancelled first; or what was {@linkplain Cancellation#raise raised} in it
     * @throws PinnedException if the fiber cannot leave its carrier
     */
    public Clause await(Clause chain) {
        exitIfCancelled();
        Clause winner = hold(chain);
        if (winner == null) {
            throw Outcome.rethrow(cancellation().takeExit());
        }
        return winner;
    }

    /** Like {@link #await}, for a caller that has something to lose. It only returns when cancelled or pinned. */
    public void awaitUnlessCancelled(Clause chain) {
        try {
            if (!isCancelled()) {
                hold(chain);
            }
        } catch (PinnedException _) {
            // Nothing could have fired the clauses.
        }
    }

    /** Like {@link #await}, for a wait that is short and must finish. A cancellation takes effect afterwards. */
    void awaitUncancellably(Clause chain) {
        boolean interrupted = thread.isInterrupted();
        try (var _ = cancellation().shield()) {
            await(chain);
        } finally {
            if (interrupted && !thread.isInterrupted()) { // The shield withdrew it.
                cancellation().interrupt();
            }
        }
    }

    /**
     * Like {@link #await}, but waits as the JDK's sockets do: parked, and only until an interrupt. Cancellation counts
     * as one. Returns null then, with the interrupt flag set.
     */
    public @Nullable Clause awaitInterruptibly(Clause chain) {
        // Even a cancelled fiber switches here, so that a loop that swallows the exception cannot starve the hub.
        if (!yieldAs(isCancelled() ? State.BACK : State.FRONT)) {
            throw new PinnedException(chain.toString());
        }
        if (!isCancelled() && !thread.isInterrupted()) {
            try {
                link(chain, State.PARKED);
                while (state == State.PARKED && !thread.isInterrupted()) {
                    LockSupport.park(chain);
                }
            } finally {
                state = State.ACTIVE;
                unlink();
            }
        }
        Clause winner = finishWait();
        if (winner == null && isCancelled()) {
            cancellation().interrupt();
        }
        return winner;
    }

    /** Goes to the back of the run queue. */
    public void yieldTurn() {
        yieldAs(State.BACK);
    }

    /** Throws {@link PinnedException} if a wait would. It costs a switch, but no other fiber runs. */
    public void requireUnpinned(String wait) {
        if (!yieldAs(State.FRONT)) {
            throw new PinnedException(wait);
        }
    }

    /**
     * For calls that may never have to wait, such as reads from a fast peer. Now and then this yields, and returns
     * true: the caller should then check for cancellation, as a wait would have.
     */
    public boolean shareHub() {
        return shareHub(CALLS_PER_TURN);
    }

    /** Like {@link #shareHub()}, for calls so cheap that a turn can have more of them. */
    public boolean shareHub(long callsPerTurn) {
        return ++callsThisTurn >= callsPerTurn && yieldAs(State.BACK);
    }

    /** Raises a pending kill, except in a static initialiser, where an Error would spoil the class for good. */
    public void exitIfCancelled() {
        if (isCancelled() && PinnedException.runningInitialiser().isEmpty()) {
            throw Outcome.rethrow(cancellation().takeExit());
        }
    }

    public boolean isCancelled() {
        return cancellation != null && cancellation.isActive();
    }

    /** The JDK calls this, on any thread, when a thread is ready to run. It must not block, throw, or run it. */
    @Override
    @SuppressWarnings("ReferenceEquality") // A virtual thread submits the same object every time.
    public void execute(Runnable task) {
        if (continuation == null) {
            continuation = task;
        }
        if (task != continuation) {
            VirtualThreads.runStray(task);
        } else if (hub.isCurrent()) {
            Fiber waker = hub.running();
            if (waker != null && waker != this) {
                waker.othersWoken++;
            }
            enqueueUnlessHeld();
        } else {
            hub.submit(this::enqueueUnlessHeld);
        }
    }

    /** Whether it is the caller, and runs the user's code rather than Weft's own waits. */
    boolean mayBeSpinning() {
        return state == State.ACTIVE && !isService() && thread.equals(Thread.currentThread());
    }

    @Override
    public void uncaughtException(Thread failed, Throwable failure) {
        Throwable real = cancellation().failureIn(failure);
        if (real != null) {
            hub.fail(real);
        }
    }

    /** A paused fiber gets no turn, even when its wait has ended. */
    public void setPaused(boolean wanted) {
        paused = wanted && state != State.ENDED;
        if (benched && !paused) {
            benched = false;
            hub.countStuck(-1);
            hub.enqueue(this, false);
        }
    }

    public boolean isPaused() {
        return paused;
    }

    public boolean isRunning() {
        return hub.running() == this;
    }

    public boolean isQueued() {
        return queued;
    }

    /** How many turns the fiber has had. */
    public long turns() {
        return turns;
    }

    /** How many fibers it has woken outside Weft, as by giving up a lock that they wait for. It may wrap around. */
    public int othersWoken() {
        return othersWoken;
    }

    public String name() {
        return thread.getName().isEmpty() ? "tasklet " + id : thread.getName();
    }

    @Override
    public String toString() {
        if (isService()) {
            return "a tasklet of Weft's own";
        }
        return thread.getName().isEmpty() ? name() : "tasklet '" + name() + "'";
    }

    long id() {
        return id;
    }

    public boolean isService() {
        return id == SERVICE;
    }

    boolean isRunnableTasklet() {
        return !paused && !isService();
    }

    /** Runs the fiber until it next leaves the carrier. */
    void takeTurn() {
        if (paused) {
            benched = true;
            hub.countStuck(1);
            return;
        }
        queued = false;
        switched = true;
        callsThisTurn = 0;
        turns += state == State.FRONT ? 0 : 1;
        if (continuation != null) {
            continuation.run();
        }
        if (cancellation != null) {
            cancellation.deliver();
        }
    }

    /** Whether it is held now, as it was at the last call. Notes its turn for the next. */
    boolean isHeldSinceLastSweep() {
        boolean same = turnsAtSweep == turns;
        turnsAtSweep = turns;
        return same && canSettle();
    }

    boolean canSettle() {
        return state == State.HELD && !paused && !queued && !thread.isInterrupted();
    }

    /** Runs a held fiber, out of turn, just far enough to park. */
    void settle() {
        state = State.SETTLED;
        switched = true;
        Objects.requireNonNull(continuation).run();
    }

    /** For the bare carrier. See {@link Hub#mend}. */
    void mend() {
        if (benched || (clauses != null && !clauses.anyIsExternal())) {
            hub.countStuck(1);
        }
        boolean halfWoken = clauses == null && state != State.ACTIVE;
        if (halfWoken) {
            state = State.BACK;
            queued = true;
            LockSupport.unpark(thread);
        }
        if (!benched && queued) {
            hub.enqueue(this, false);
        }
    }

    /** The last resort against a deadlock: it ends even a shielded wait. */
    void abortWait() {
        setPaused(false);
        if (isWaiting()) {
            wake(null, false);
        }
    }

    /** Ends the wait: for the given clause, or with null for a cancellation. */
    void wake(@Nullable Clause winner, boolean first) {
        State before = state;
        unlink();
        fired = winner;
        state = State.BACK;
        if (before == State.PARKED) {
            LockSupport.unpark(thread);
        } else if (before == State.SETTLED) {
            resumesFirst = first;
            LockSupport.unpark(thread);
            resumesFirst = false;
        } else {
            enqueue(first);
        }
    }

    boolean isWaiting() {
        return clauses != null;
    }

    /** Whether the fiber is off the carrier somewhere outside Weft, where only an interrupt reaches it. */
    boolean isAwayFromWeft() {
        return state == State.ACTIVE && switched && Thread.currentThread() != thread;
    }

    String describeActivity() {
        if (paused) {
            return "is paused";
        }
        if (isRunning() || queued) {
            return queued ? "is ready to run" : "is running";
        }
        return clauses != null ? "waits on " + clauses.describeAll() : "waits outside Weft";
    }

    private void live() {
        try {
            body.run();
        } catch (Throwable failure) {
            uncaughtException(thread, failure);
        } finally {
            state = State.ENDED;
            paused = false;
            unlink();
            hub.ended(this);
        }
    }

    void enqueueUnlessHeld() {
        if (state != State.HELD) {
            enqueue(state == State.FRONT || resumesFirst);
        }
    }

    private void enqueue(boolean first) {
        if (!queued) {
            queued = true;
            hub.enqueue(this, first);
        }
    }

    private @Nullable Clause hold(Clause chain) {
        try {
            link(chain, State.HELD);
            do {
                if (!leaveCarrier()) {
                    throw new PinnedException(chain.describeAll());
                }
                if (state == State.SETTLED) {
                    parkSettled();
                }
            } while (state == State.HELD);
        } catch (Throwable pinnedOrOutOfRoom) {
            state = State.ACTIVE;
            unlink();
            throw pinnedOrOutOfRoom;
        }
        return finishWait();
    }

    /** The permit that this takes may have been the user's, and to grant one too many is harmless. */
    private void parkSettled() {
        LockSupport.park(clauses);
        if (state == State.SETTLED && !thread.isInterrupted()) {
            LockSupport.park(clauses);
        }
        LockSupport.unpark(thread);
        if (state == State.SETTLED) {
            state = State.HELD;
            turnsAtSweep = -1;
        }
    }

    /** Returns false if the fiber is pinned. */
    private boolean yieldAs(State how) {
        state = how;
        try {
            return leaveCarrier();
        } finally {
            state = State.ACTIVE;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // No hint to an unknown scheduler: the scheduler is this object.
    private boolean leaveCarrier() {
        switched = false;
        try {
            Thread.yield();
            return switched;
        } finally {
            switched = true;
        }
    }

    private void link(Clause chain, State how) {
        clauses = chain;
        state = how;
        for (Clause clause = chain; clause != null; clause = clause.sibling) {
            clause.waiter = this;
            clause.link(hub);
        }
        hub.countStuck(chain.anyIsExternal() ? 0 : 1);
    }

    private void unlink() {
        if (clauses == null) {
            return;
        }
        hub.countStuck(clauses.anyIsExternal() ? 0 : -1);
        for (Clause clause = clauses; clause != null; clause = clause.sibling) {
            clause.waiter = null;
            clause.unlink();
        }
        clauses = null;
    }

    private @Nullable Clause finishWait() {
        Clause winner = fired;
        fired = null;
        state = State.ACTIVE;
        return winner;
    }
}
