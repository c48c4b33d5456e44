package weft.sim.machine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.sim.trace.Steps;

/**
 * Runs a simulation's strands, one at a time. A strand that becomes ready draws a number, and the lowest goes next.
 *
 * <p>The program is a hub, on the bare carrier. It knows nothing of this: when it parks in its selector, {@link #drive} runs all
 * the others, and moves the clock, until the hub's turn has come again.
 */
public final class Machine {
    /** Where a thread outside was at work, a run that seems deadlocked waits so long for it. */
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    /** What a hub takes the carrier for while that works for others. It is never started. */
    private static final Thread SCHEDULER = new Thread(null, null, "the simulation's scheduler", 0, false);

    private static final AtomicLong RUNS = new AtomicLong();

    final Switches switches;

    private final long number = RUNS.incrementAndGet();
    private final Owner owner;
    private final int variant;
    private final VirtualClock clock;
    private final Threads threads;
    private final Locals locals = new Locals();
    private final Contention contention = new Contention(this);
    private final IdentityHashes hashes = new IdentityHashes(this);
    private final Queue<Strand> ready =
            new PriorityQueue<>(Comparator.<Strand>comparingLong(strand -> strand.readyMillis)
                    .thenComparingLong(strand -> strand.priority));
    private final Queue<Runnable> fromOutside = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<String> initialisers = new ArrayDeque<>();
    private final List<Object> keptFromCollector = new ArrayList<>();
    private final List<Runnable> afterRun = new ArrayList<>();
    private final Runnable unparkCarrier = this::unparkCarrier;

    private @Nullable Strand hubLoop;
    private @Nullable Strand running;

    /** The thread that code on the bare carrier takes itself for. */
    private Thread bareIdentity = SCHEDULER;

    private boolean carrierHasPermit;
    private boolean carrierIsParked;
    private boolean metOutsiders;
    private long turns;
    private int pointsToIgnore;

    public Machine(Owner owner, long seed, Steps steps) {
        this.owner = owner;
        this.variant = steps.variant();
        this.clock = new VirtualClock(owner);
        this.threads = new Threads(this, seed);
        this.switches = new Switches(this, steps, seed);
    }

    /** Runs the program on a new carrier, then stops every thread that is left, and throws what the program threw. */
    public void run(HostProcess host, Callable<?> program) throws Exception {
        Carrier carrier = new Carrier(this, () -> {
            bareIdentity = Thread.currentThread();
            hubLoop = threads.newHubLoop(host);
            running = hubLoop;
            hashes.begin();
            try {
                return program.call();
            } finally {
                stopAll();
            }
        });
        try {
            carrier.runAndWait();
        } finally {
            afterRun.reversed().forEach(Runnable::run);
        }
    }

    /** For clean-up that may take real locks. It runs outside, on the thread that has called for the run. */
    public void afterRun(Runnable action) {
        afterRun.add(action);
    }

    public Owner owner() {
        return owner;
    }

    /** Tells this run from every other of the JVM. */
    public long number() {
        return number;
    }

    public VirtualClock clock() {
        return clock;
    }

    public Threads threads() {
        return threads;
    }

    /** Those of the whole run. */
    public Locals locals() {
        return locals;
    }

    public Contention contention() {
        return contention;
    }

    public IdentityHashes hashes() {
        return hashes;
    }

    public int forcedSwitches() {
        return switches.count();
    }

    /** The caller's strand. */
    public Strand running() {
        return Objects.requireNonNull(running);
    }

    /** Makes the caller that host's, with all that it starts. */
    public void enter(HostProcess host) {
        running().host = host;
    }

    /** The thread that the caller takes itself for. */
    public Thread identity() {
        return Thread.currentThread().isVirtual() ? running().identity() : bareIdentity;
    }

    /** Thread-safe. */
    public boolean isCallerInside() {
        return Carrier.currentMachine() == this;
    }

    /**
     * Whether a class is being initialised. That happens once in a JVM, so it must neither take from the run that it happens in,
     * nor keep anything of it: its clocks, random numbers and threads are real.
     */
    public boolean isInitialising() {
        return !initialisers.isEmpty();
    }

    /** The names of the classes that are being initialised, from the innermost. None can switch. */
    public ArrayDeque<String> initialisers() {
        return initialisers;
    }

    /** Does work that is no part of the run, and cannot switch, as if it were an initialiser's. */
    public <T extends @Nullable Object> T apart(Supplier<T> work) {
        initialisers.push(Machine.class.getName());
        try {
            return work.get();
        } finally {
            initialisers.pop();
        }
    }

    /** Keeps an object alive until the run has ended, so that the collector has no say in it. */
    public void keepAlive(Object referent) {
        keptFromCollector.add(referent);
    }

    /** Reads the clock for the program. One that does so in a loop sees time pass, and lets other threads run. */
    @SuppressWarnings("ThreadPriorityCheck") // The scheduler is this object.
    public long poll() {
        Strand caller = running();
        if (caller.spin.readClock()) {
            clock.creepForReadings(Spin.ROUND);
            if (!caller.isTasklet() && Thread.currentThread().isVirtual()) {
                Thread.yield();
            }
        }
        return clock.elapsedNanos();
    }

    /** Returns whether to go on to {@link #reach}. Most switch points need no look. */
    public boolean passes(int site) {
        return --pointsToIgnore <= 0 || switches.isSampled(site);
    }

    /** For a caller that spins. A kill ends only a wait, so a tasklet that is to stop is unwound here. */
    @SuppressWarnings("ThreadPriorityCheck")
    public void giveWay() {
        Strand caller = running();
        if (caller.isTasklet() && (caller.host.stopped || owner.hasFailed())) {
            throw new HostStopped(caller.host);
        }
        Thread.yield();
    }

    /** The caller has come to a switch point. */
    public void reach(int site) {
        boolean looksForSpin = pointsToIgnore <= 0;
        pointsToIgnore = looksForSpin ? Spin.ROUND : pointsToIgnore;
        if (isInitialising() || !Thread.currentThread().isVirtual()) {
            return;
        }
        Strand caller = running();
        if (looksForSpin && caller.spin.look(site)) {
            giveWay();
        } else if (switches.isSampled(site) && caller.switchable && !caller.host.stopped) {
            // The script's tasklets keep exact time.
            boolean mayStall = !caller.isTasklet() || !bareIdentity.equals(Carrier.current());
            caller.hold = switches.visit(caller, site, !ready.isEmpty(), mayStall);
            if (caller.hold != null) {
                suspend(caller);
                caller.hold = null;
            }
        }
    }

    /** Runs work in the caller, with no forced switch. It may still wait. */
    public void withoutSwitches(Runnable work) {
        Strand caller = running();
        boolean before = caller.switchable;
        caller.switchable = false;
        try {
            work.run();
        } finally {
            caller.switchable = before;
        }
    }

    /** Whether the caller is the first hub's loop, whose waits are {@link #parkCarrier} and {@link #yieldCarrier}. */
    public boolean isHubLoopCalling() {
        return Objects.equals(running, hubLoop) && Thread.currentThread().equals(bareIdentity);
    }

    public void parkCarrier(long nanos) {
        if (!carrierHasPermit) {
            Timers.Timer timeout = nanos < Readiness.FOREVER ? clock.schedule(nanos, unparkCarrier) : null;
            carrierIsParked = true;
            drive();
            if (timeout != null) {
                timeout.cancel();
            }
        }
        carrierHasPermit = false;
    }

    public void yieldCarrier() {
        enqueue(Objects.requireNonNull(hubLoop));
        drive();
    }

    /** Thread-safe. */
    public void unparkCarrier() {
        if (!isCallerInside()) {
            fromOutside("work from " + ThreadReport.describe(Thread.currentThread()), unparkCarrier);
        } else if (carrierIsParked) {
            carrierIsParked = false;
            enqueue(Objects.requireNonNull(hubLoop));
        } else {
            carrierHasPermit = true;
        }
    }

    /** Notes that the run has set a thread outside to work, which may yet answer. */
    public void metOutsider(String escape) {
        metOutsiders = true;
        owner.escaped(escape);
    }

    long elapsedNanos() {
        return clock.elapsedNanos();
    }

    /** Thread-safe, but the answer may be stale. */
    long turns() {
        return turns;
    }

    /** Has the carrier note the escape and take the action. Thread-safe. */
    void fromOutside(String escape, Runnable action) {
        fromOutside(() -> {
            metOutsider(escape);
            action.run();
        });
    }

    void fromOutside(Runnable action) {
        fromOutside.add(action);
    }

    /** The strand can run again. Thread-safe. */
    void wake(Strand strand) {
        if (!isCallerInside()) {
            contention.wakeFromOutside(strand);
        } else if (strand.suspended) {
            return;
        } else if (strand.equals(running) && Contention.isLeavingLock(strand)) {
            strand.wokenAsItParked = true;
        } else if (strand.hub != null) {
            strand.hub.execute(strand);
        } else if (strand.guest == null) {
            enqueue(strand);
        }
    }

    /** For a hub's loop. While the tasklet is switched out, other threads run, but none of its hub's tasklets. */
    void runTasklet(Strand tasklet) {
        giveTurn(tasklet);
        while (tasklet.hold != null && !threads.isAbandoned(tasklet)) {
            switches.add(tasklet.hold, running());
            if (Thread.currentThread().isVirtual()) {
                suspend(running());
            } else {
                drive();
            }
            giveTurn(tasklet);
        }
    }

    /** A further hub's loop is itself a virtual thread, and so has the carrier run its tasklets. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void giveTurn(Strand tasklet) {
        if (Thread.currentThread().isVirtual()) {
            running().guest = tasklet;
            Thread.yield();
        } else {
            takeTurn(tasklet);
        }
    }

    /** Returns at once if the caller is pinned. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void suspend(Strand caller) {
        caller.suspended = true;
        try {
            Thread.yield();
        } finally {
            caller.suspended = false;
        }
    }

    private void enqueue(Strand strand) {
        if (!strand.queued) {
            strand.queued = true;
            strand.readyMillis = clock.elapsedNanos() / 1_000_000; // Or an unlucky draw would starve beside a spin.
            strand.priority = Chance.mix(strand.chance.next(Chance.Use.TURN), variant);
            ready.add(strand);
        }
    }

    /** Returns when it is the first hub's turn. */
    private void drive() {
        bareIdentity = SCHEDULER;
        try {
            for (Strand next = takeNext(); !next.equals(hubLoop); next = takeNext()) {
                takeTurn(next);
            }
        } finally {
            bareIdentity = Thread.currentThread();
        }
    }

    private Strand takeNext() {
        clock.tick();
        while (true) {
            for (Runnable action = fromOutside.poll(); action != null; action = fromOutside.poll()) {
                action.run();
            }
            Strand released = switches.release(!ready.isEmpty());
            if (released != null) {
                return released;
            }
            Strand next = ready.poll();
            if (next != null) {
                next.queued = false;
                return next;
            }
            // A monitor may be free and promised to a tasklet whose hub is stalled, which looks like one that is held
            // outside.
            boolean freed = !switches.holdsAny() && contention.awaitMonitorsHeldOutside();
            if (!freed && !clock.jumpToNextTimer() && !awaitOutsider()) {
                owner.giveUp("Deadlock");
            }
        }
    }

    private void takeTurn(Strand strand) {
        if (threads.isAbandoned(strand)) {
            return;
        }
        Strand outer = running;
        strand.lastTurn = ++turns;
        pointsToIgnore = strand.spin.pointsToIgnore();
        switches.beforeTurn(strand);
        do {
            running = strand;
            hashes.startTurn();
            contention.beforeTurn(strand);
            Objects.requireNonNull(strand.continuation).run();
        } while (contention.turnGoesOn(strand) || ranGuest(strand));
        running = outer;
        threads.afterTurn(strand);
        if (strand.hold != null && !strand.isTasklet()) {
            switches.add(strand.hold, strand);
        }
        threads.observersAfter(strand).forEach(this::takeTurn);
    }

    private boolean ranGuest(Strand loop) {
        Strand guest = loop.guest;
        if (guest != null) {
            bareIdentity = loop.identity();
            takeTurn(guest);
            bareIdentity = SCHEDULER;
            loop.guest = null;
        }
        return guest != null;
    }

    private boolean awaitOutsider() {
        long start = System.nanoTime();
        while (metOutsiders && fromOutside.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS) {
            LockSupport.parkNanos(Contention.NANOS_BETWEEN_LOOKS);
        }
        return !fromOutside.isEmpty();
    }

    /** The clock stands still, so each thread runs only until it next has to wait. */
    private void stopAll() {
        bareIdentity = SCHEDULER;
        threads.stopAll();
        threads.takeObservers().forEach(this::enqueue);
        switches.releaseAll().forEach(this::enqueue);
        for (Strand next = ready.poll(); next != null; next = ready.poll()) {
            next.queued = false;
            if (!next.equals(hubLoop)) {
                takeTurn(next);
            }
        }
        threads.abandonAll();
        locals.end();
        keptFromCollector.clear();
    }
}
