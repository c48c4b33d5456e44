package weft.hub;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.DeadlockException;
import weft.env.Environment;
import weft.sandbox.Sandbox;

/**
 * The loop: one platform thread, the carrier, that runs fibers from a FIFO queue and polls sockets and timers in
 * between. It ends when its main fiber has, and its services after that.
 */
public final class Hub {
    /** How long fibers may keep the hub from polling. One poll costs well under a hundredth of this. */
    private static final long POLL_INTERVAL_NANOS = 200_000;

    /** To read the clock costs a sixth of a switch. */
    private static final int TURNS_PER_CLOCK_READING = 8;

    private static final int MOST_ERRORS_SURVIVED = 100;

    private static final Set<Hub> RUNNING = ConcurrentHashMap.newKeySet();

    private final String name;
    private final Environment environment;
    private final BiFunction<Hub, Runnable, Fiber> newService;
    private final Poller poller;
    private final Watchdog watchdog;
    private final ArrayDeque<Fiber> runQueue = new ArrayDeque<>();
    private final Ring<Fiber> fibers = new Ring<>();
    private final HubCalls calls = new HubCalls(this);
    private final Settler settler;
    private final Consumer<Fiber> settle = this::settle;
    private final Set<Runnable> onEnd = new LinkedHashSet<>();
    private final AtomicLong lastFiberId = new AtomicLong();
    private final Timers timers;
    private final Timers ioTimers;

    /** Whether real time may decide when to poll. Under any other clock it must have no say in the order. */
    private final boolean pollsByTime;

    private @Nullable Fiber main;
    private @Nullable Thread carrier;
    private @Nullable Fiber running;
    private long rounds;
    private long idleNanos;
    private int errorsSurvived;
    private boolean damaged;
    private int stuckFibers;
    private boolean expectsWork;
    private @Nullable Throwable failure;
    private boolean deadlocked;
    private boolean ending;
    private volatile boolean ended;

    /**
     * The caller must go on to {@link #start} the main fiber, and to {@link #run}.
     *
     * @param newService wraps the body of a service in a tasklet, so that a service can use all of the toolkit
     */
    public Hub(
            String name,
            Environment environment,
            boolean virtualClock,
            Duration stallThreshold,
            BiFunction<Hub, Runnable, Fiber> newService) {

        this.name = name;
        this.newService = newService;

        this.environment = environment;
        this.poller = openPoller(environment);
        this.settler = new Settler(fibers, environment.nanoTime());
        this.timers = new Timers(environment, virtualClock);
        this.ioTimers = new Timers(environment, false);
        this.pollsByTime = !virtualClock && environment.equals(Environment.SYSTEM);
        this.watchdog = new Watchdog(this, stallThreshold);
    }

    /**
     * Returns when the hub has ended.
     *
     * @return what went wrong apart from the main fiber: an interrupt of the caller, a deadlock, a failed service
     */
    public @Nullable Throwable run() {
        if (callerMustCarry()) {
            carry();
        } else {
            carryOnNewThread();
        }
        return failure;
    }

    public Environment environment() {
        return environment;
    }

    /** That of the caller's hub; or on any other thread, its simulation's or the real one. */
    public static Environment currentEnvironment() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null
                ? fiber.hub().environment
                : Objects.<Environment>requireNonNullElse(Sandbox.ofCaller(), Environment.SYSTEM);
    }

    /** The clock of {@code sleep} and {@code timeout}. While one of these is set, there is no deadlock. */
    public Timers timers() {
        return timers;
    }

    /** The clock of sockets and house-keeping, whose timers alone do not keep a program alive. */
    public Timers ioTimers() {
        return ioTimers;
    }

    /** A fiber that has yet to {@link #start}. It inherits from the calling thread, which may be any. */
    public Fiber newFiber(Runnable body) {
        return new Fiber(this, lastFiberId.incrementAndGet(), body);
    }

    /** Like {@link #newFiber}, for a service. It inherits nothing, and reports leave it out. */
    public Fiber newServiceFiber(Runnable body) {
        return new Fiber(this, Fiber.SERVICE, body);
    }

    /** Queues a new fiber at the back. The first is the main fiber. Does not switch. */
    public void start(Fiber fiber) {
        if (main == null) {
            main = fiber;
        }
        fibers.add(fiber);
        try {
            fiber.thread().start();
        } catch (VirtualMachineError e) {
            fibers.remove(fiber); // The JDK has marked its thread as ended.
            throw e;
        }
    }

    /** Spawns a fiber of Weft's own, which is killed when the main fiber has ended, and whose failure is the hub's. */
    public void spawnService(Runnable body) {
        start(newService.apply(this, body));
    }

    /** Runs {@code task} on the bare carrier, unless the hub ends first. Thread-safe, and never blocks. */
    public void submit(Runnable task) {

        poller.submit(task);
    }

    /** How other threads have work done in a fiber of this hub. */
    public HubCalls calls() {
        return calls;
    }

    /** Whether the caller is this hub's carrier, bare or under a fiber. Thread-safe. */
    public boolean isCurrent() {
        return Thread.currentThread().equals(carrier) || callingFiber() != null;
    }

    /** While other threads may bring work, fibers that all wait for each other are no deadlock. */
    public void expectWork(boolean expected) {
        expectsWork = expected;
    }

    /** The tasklets that could run now, with the one that does. */
    public int runnableCount() {
        return 1 + (int) runQueue.stream().filter(Fiber::isRunnableTasklet).count();
    }

    /**
     * Returns the calling fiber.
     *
     * @throws IllegalStateException naming {@code resident}, if the caller is not a fiber of this hub
     */
    public Fiber requireFiber(Object resident) {
        Fiber fiber = callingFiber();
        if (fiber == null) {
            throw new IllegalStateException(
                    resident + " belongs to " + this + ", but was used from " + Fiber.describeCurrentThread());
        }
        return fiber;
    }

    /** How often this hub's selector has found a socket ready. It tells whether traffic really crosses the hub. */
    public long socketEvents() {
        return poller.socketEvents();
    }

    /** How often the hub has polled. */
    public long rounds() {
        return rounds;
    }

    /** For how long, in all, no fiber could run. */
    public long idleNanos() {
        return idleNanos;
    }

    /** Has {@code action} run on the carrier once every fiber has ended and the selector is closed, unless it is removed. */
    public void whenEnded(Runnable action) {
        onEnd.add(action);
    }

    public void removeEndAction(Runnable action) {
        onEnd.remove(action);
    }

    /** Whether the main fiber has ended. A service that is spawned after that would never be killed. */
    public boolean isEnding() {
        return ending;
    }

    /** Thread-safe. */
    public boolean hasEnded() {
        return ended;
    }

    @Override
    public String toString() {
        return "hub '" + name + "'";
    }

    static List<Hub> allRunning() {
        return List.copyOf(RUNNING);
    }

    /** Asks every hub for its {@link #callingFiber}. */
    static @Nullable Fiber findCallingFiber() {
        for (Hub hub : RUNNING) {
            Fiber fiber = hub.callingFiber();
            if (fiber != null) {
                return fiber;
            }
        }
        return null;
    }

    /** The calling fiber, if it is one of this hub's. Another thread may read a stale value, but never itself. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Fiber callingFiber() {
        Fiber fiber = running;
        return fiber != null && fiber.thread() == Thread.currentThread() ? fiber : null;
    }

    List<Fiber> fibers() {
        return fibers.toList();
    }

    /** Thread-safe, but the answer may be stale. */
    @Nullable
    Fiber running() {
        return running;
    }

    /** Has the loop check its queues, after a fiber has met an Error that may have struck inside Weft. */
    void suspectDamage() {
        damaged = true;
    }

    Poller poller() {
        return poller;
    }

    void enqueue(Fiber fiber, boolean first) {
        if (first) {
            runQueue.addFirst(fiber);
        } else {
            runQueue.addLast(fiber);
        }
    }

    /** Takes a fiber that has just been queued out again, and returns whether it was. */
    boolean dequeue(Fiber fiber) {
        return fiber.isQueued() && runQueue.removeLastOccurrence(fiber);
    }

    /** Keeps count of the fibers that only another fiber or a timer can wake. */
    void countStuck(int change) {
        stuckFibers += change;
    }

    void ended(Fiber fiber) {
        fibers.remove(fiber);
        if (fiber == main) {
            ending = true;
            for (Fiber service = fibers.first(); service != null; service = fibers.after(service)) {
                service.cancellation().kill();
            }
        }
    }

    /** Kills the main fiber, and has {@link #run} return the cause. */
    public void fail(Throwable cause) {
        failure = Outcome.combine(failure, cause);
        killMain();
    }

    /** Fails the hub with a DeadlockException. For the bare carrier. The message is made in a fiber. */
    public void breakDeadlock(Supplier<String> message) {
        if (deadlocked) { // Even the clean-up is stuck, behind its shields.
            fibers.toList().forEach(Fiber::abortWait);
        } else {
            deadlocked = true;
            spawnService(() -> fail(new DeadlockException(message.get())));
        }
    }

    private boolean callerMustCarry() {
        if (environment instanceof Sandbox sandbox) {
            return sandbox.isCarrierCalling();
        }
        // Any other carrier would wait for the class that the caller is initialising.
        return !Thread.currentThread().isVirtual()
                && PinnedException.runningInitialiser().isPresent();
    }

    private void killMain() {
        Objects.requireNonNull(main).cancellation().kill();
    }

    /**
     * The caller does not carry the hub itself, because the JDK erases a carrier's interrupt flag at every switch: most
     * interrupts of a busy hub would be lost.
     */
    private void carryOnNewThread() {
        Thread thread = Thread.ofPlatform()
                .name("weft-hub-" + name)
                .inheritInheritableThreadLocals(false)
                .start(this::carry);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
                submit(this::killMain);
            }
        }
        if (interrupted) {
            Throwable other = failure;
            failure = new InterruptedException();
            if (other != null) {
                failure.addSuppressed(other);
            }
        }
    }

    private void carry() {
        carrier = Thread.currentThread();
        RUNNING.add(this);
        boolean isWatched = !(environment instanceof Sandbox); // That finds spins by count, and not by real time.
        try (poller;
                watchdog;
                var _ = isWatched ? new SpinListener(this) : null) {
            HeapReserve.fill();
            if (isWatched) {
                watchdog.start();
            }

            while (!fibers.isEmpty()) {
                try {
                    if (damaged) {
                        mend();
                    }
                    poll();
                    runFibers();
                } catch (VirtualMachineError e) {
                    survive(e);
                }
            }
        } catch (Throwable fatal) {
            fail(fatal);
        } finally {
            RUNNING.remove(this);
            ended = true;
            carrier = null;
            calls.endAfter(List.copyOf(onEnd));
        }
    }

    /** Some tasklet has used up the heap or its stack, and the loop was the next to need some. All must still unwind. */
    private void survive(VirtualMachineError error) {
        HeapReserve.spendOn(error);
        running = null;
        damaged = true;
        if (++errorsSurvived > MOST_ERRORS_SURVIVED) {
            throw error;
        }
        if (errorsSurvived == 1) {
            fail(error);
        }
    }

    /** Such an Error can strike between any two steps of a wake-up, or while the run queue grows. */
    private void mend() {
        runQueue.clear();
        stuckFibers = 0;
        for (Fiber fiber = fibers.first(); fiber != null; fiber = fibers.after(fiber)) {
            fiber.mend();
        }
        damaged = false;
    }

    /**
     * Gives every queued fiber a turn, and goes on with those that follow while the next poll is not due. To poll sooner
     * would only report sockets again whose readers are still in the queue.
     */
    private void runFibers() {
        if (runQueue.isEmpty()) {
            return;
        }
        long start = System.nanoTime();
        settler.fibersHaveRun();
        watchdog.hubIsBusy();
        do {
            for (int turns = 0; turns < TURNS_PER_CLOCK_READING && !runQueue.isEmpty(); ) {
                turns += runRound();
            }
        } while (!runQueue.isEmpty() && pollsByTime && System.nanoTime() - start < POLL_INTERVAL_NANOS);
        watchdog.hubIsIdle();
    }

    private int runRound() {
        int round = runQueue.size();
        for (int turn = 0; turn < round && !runQueue.isEmpty(); turn++) {
            Fiber fiber = runQueue.remove();
            running = fiber;
            fiber.takeTurn();
            running = null;
        }
        return round;
    }

    private void settle(Fiber fiber) {
        running = fiber;
        fiber.settle();
        running = null;
    }

    private void poll() throws IOException {
        if (Thread.interrupted()) { // A set flag would make the selector spin.
            fail(new InterruptedException());
        }
        rounds++;
        if (runQueue.isEmpty() && stuckFibers == fibers.size() && !poller.hasTasks()) {
            onlyTimeCanHelp();
        }
        long start = environment.nanoTime();
        long untilSweep = environment.equals(Environment.SYSTEM) ? settler.sweep(start, settle) : Timers.FOREVER;
        if (runQueue.isEmpty()) {
            poller.poll(Math.min(untilSweep, nanosUntilTimer()));
            idleNanos += environment.nanoTime() - start;
        } else {
            poller.poll(0);
        }
        ioTimers.fireDue();
        timers.fireDue();
    }

    private long nanosUntilTimer() {
        return Math.min(timers.nanosUntilNext(), ioTimers.nanosUntilNext());
    }

    private void onlyTimeCanHelp() {
        if (timers.isEmpty() && !expectsWork) {
            breakDeadlock(() -> "Deadlock on " + Dump.of(this));
        } else if (!timers.isEmpty() && timers.isVirtual()) {
            timers.jumpToNext();
        }
    }

    private static Poller openPoller(Environment environment) {
        try {
            return new Poller(environment.transport());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot open the hub's selector", e);
        }
    }
}
