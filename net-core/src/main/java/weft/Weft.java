package weft;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weft.hub.CancelScope;
import weft.hub.CarriedContext;
import weft.hub.Dump;
import weft.hub.Fiber;
import weft.hub.OnCancel;
import weft.hub.Outcome;
import weft.hub.PinnedException;
import weft.hub.ThreadCancellation;
import weft.hub.Timers;
import weft.hub.Uninterruptibly;
import weft.hub.Workers;

/**
 * Runs plain blocking code concurrently, on one thread.
 *
 * {@snippet :
 * Weft.run(() -> {
 *     Tasklet<String> a = Weft.spawn(() -> fetch("a"));
 *     Tasklet<String> b = Weft.spawn(() -> fetch("b"));
 *     return a.join() + b.join();
 * });
 * }
 *
 * <p>Only one tasklet of a hub runs at a time. It can <i>switch</i>, and let others run, in any call that does I/O,
 * logs, locks or waits. The code between such calls is atomic.
 *
 * <p>Each method takes a lambda with or without a result. What the lambda throws comes out unwrapped.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Weft {
    /** Code without a result. */
    @FunctionalInterface
    public interface Action<X extends Exception> {
        void run() throws X;
    }

    /** Code with a result. */
    @FunctionalInterface
    public interface Computation<T extends @Nullable Object, X extends Exception> {
        T compute() throws X;
    }

    /** Code that makes a result of an item. */
    @FunctionalInterface
    public interface Mapper<T extends @Nullable Object, R extends @Nullable Object, X extends Exception> {
        R apply(T item) throws X;
    }

    private Weft() {}

    /**
     * Runs a hub until {@code body} and the tasklets that it spawned have ended. The body has its caller's thread-locals,
     * as in a plain call, and the tasklets do not. In a tasklet, this is {@link #scope}.
     *
     * @throws Exception the first failure of the body or a tasklet, with later ones suppressed on it
     * @throws InterruptedException if the caller is interrupted, once the tasklets have been killed and have ended
     * @throws DeadlockException if every tasklet waits for another
     */
    public static <T extends @Nullable Object> T run(Callable<T> body) throws Exception {
        return Fiber.currentOrNull() == null ? hub().run(body) : scope(body);
    }

    /** See {@link #run(Callable)}. */
    public static void run(Action<?> body) throws Exception {
        run(callable(body));
    }

    /** Sets up a hub with a name, a virtual clock or another stall threshold, or one that runs in the background. */
    public static HubBuilder hub() {
        return new HubBuilder();
    }

    /**
     * Runs {@code body} in this tasklet, waits for the tasklets spawned in it, and then kills its daemons. If the body
     * or any of them fails, the others are killed. Outside a tasklet, this is {@link #run}.
     *
     * @throws Exception the first failure, with later ones suppressed on it
     */
    public static <T extends @Nullable Object> T scope(Callable<T> body) throws Exception {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? Scope.run(fiber, body) : hub().run(body);
    }

    /** See {@link #scope(Callable)}. */
    public static void scope(Action<?> body) throws Exception {
        scope(callable(body));
    }

    /** Queues a new tasklet at the back, owned by the innermost scope. Does not switch. */
    public static <T extends @Nullable Object> Tasklet<T> spawn(Callable<T> body) {
        return Scope.spawn(Fiber.current("Weft.spawn"), body, false);
    }

    /** See {@link #spawn(Callable)}. */
    public static Tasklet<@Nullable Void> spawn(Action<?> body) {
        return spawn(callable(body));
    }

    /** Like {@link #spawn(Callable)}, but the scope kills the tasklet when its other work is done. */
    public static <T extends @Nullable Object> Tasklet<T> spawnDaemon(Callable<T> body) {
        return Scope.spawn(Fiber.current("Weft.spawn"), body, true);
    }

    /** See {@link #spawnDaemon(Callable)}. */
    public static Tasklet<@Nullable Void> spawnDaemon(Action<?> body) {
        return spawnDaemon(callable(body));
    }

    /** Goes to the back of the run queue. Outside a tasklet, it only looks for an interrupt, as {@link #sleep} does. */
    public static void schedule() {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.yieldTurn();
        }
        ThreadCancellation.throwIfInterrupted();
    }

    /**
     * Lets the other tasklets run for at least {@code duration}. Any other thread sleeps.
     *
     * @throws CancellationException if a thread that is no tasklet is interrupted. The flag stays set
     */
    public static void sleep(Duration duration) {
        Fiber fiber = Fiber.currentOrNull();
        long nanos = Timers.nanos(duration);
        try {
            if (fiber == null) {
                Thread.sleep(Duration.ofNanos(Math.max(0, nanos)));
            } else {
                fiber.await(fiber.hub().timers().after(nanos));
            }
        } catch (InterruptedException e) {
            // In a tasklet, only Tasklet.raise brings one.
            throw fiber == null ? ThreadCancellation.interrupted(e) : Outcome.rethrow(e);
        } catch (PinnedException _) {
            long start = System.nanoTime();
            Uninterruptibly.run(() -> TimeUnit.NANOSECONDS.sleep(nanos - (System.nanoTime() - start)));
        }
    }

    /**
     * Runs {@code work} on one of 64 pool threads while the other tasklets go on. Use it for file I/O and long
     * computation, which would stall them all. A kill interrupts the work, and does not wait for it. Outside a tasklet,
     * the caller does the work itself.
     */
    public static <T extends @Nullable Object, X extends Exception> T offload(Computation<T, X> work) throws X {
        try {
            return Workers.OFFLOAD.call(work::compute);
        } catch (Exception thrownByWork) {
            throw Outcome.<X>rethrow(thrownByWork);
        }
    }

    /** See {@link #offload(Computation)}. */
    public static <X extends Exception> void offload(Action<X> work) throws X {
        offload(computation(work));
    }

    /**
     * Runs {@code body} in this tasklet, and stops it as a kill would once {@code limit} has passed. The tasklet is
     * then fit to go on. Tasklets that the body spawned are stopped only if it opened a {@link #scope} for them.
     * On any other thread, the body is stopped by an interrupt, which is withdrawn afterwards.
     *
     * @throws TimeoutException if the body was stopped; its cause is what the body threw
     */
    public static <T extends @Nullable Object, X extends Exception> T timeout(Duration limit, Computation<T, X> body)
            throws X, TimeoutException {
        return Deadline.run(limit, body);
    }

    /** See {@link #timeout(Duration, Computation)}. */
    public static <X extends Exception> void timeout(Duration limit, Action<X> body) throws X, TimeoutException {
        timeout(limit, computation(body));
    }

    /**
     * Runs {@code body} out of the reach of kills, of time-outs set outside it, and of raised exceptions, which take
     * effect afterwards. That covers the maps and generators that it begins. It is for clean-up that has to wait. Put a {@link #timeout} inside it.
     */
    public static <T extends @Nullable Object, X extends Exception> T shield(Computation<T, X> body) throws X {
        try (var _ = CancelScope.shield()) {
            return body.compute();
        }
    }

    /** See {@link #shield(Computation)}. */
    public static <X extends Exception> void shield(Action<X> body) throws X {
        shield(computation(body));
    }

    /**
     * Runs {@code body}, and lets {@code action} stop it at its source if a kill or a time-out comes meanwhile, or has come. The
     * action runs beside the body, which is not interrupted unless it is still going two seconds later.
     *
     * {@snippet :
     * Weft.onCancel(statement::cancel, () -> statement.execute());
     * }
     *
     * @throws CancellationException once the action and the body have ended, whatever the body made of being stopped. If the
     *     action fails, that failure is thrown in its place
     */
    public static <T extends @Nullable Object, X extends Exception> T onCancel(Action<?> action, Computation<T, X> body)
            throws X {
        try {
            return OnCancel.run(callable(action), body::compute);
        } catch (Exception thrownByBody) {
            throw Outcome.<X>rethrow(thrownByBody);
        }
    }

    /** See {@link #onCancel(Action, Computation)}. */
    public static <X extends Exception> void onCancel(Action<?> action, Action<X> body) throws X {
        onCancel(action, computation(body));
    }

    /**
     * Runs {@code function} on a fresh stack, so that recursion through this call is limited only by the heap. The
     * stack is a new tasklet's, in a scope of its own, so the call switches. Thread-locals and locks stay behind, and so do a pause
     * and a raised exception: the function goes on through the first, and is killed by the second.
     */
    public static <T extends @Nullable Object, X extends Exception> T call(Computation<T, X> function) throws X {
        try {
            return FreshStack.call(function::compute);
        } catch (Exception thrownByFunction) {
            throw Outcome.<X>rethrow(thrownByFunction);
        }
    }

    /** See {@link #call(Computation)}. */
    public static <X extends Exception> void call(Action<X> function) throws X {
        call(computation(function));
    }

    /**
     * Maps up to {@code limit} items at once, each in a tasklet, and yields the results in the order of the input. The
     * input is read lazily: at most {@code limit} items ahead of the loop. The first failure kills the other
     * mappers, and reaches the loop after the results that were due before it.
     *
     * @throws X not here, but in the loop; see {@link Generator}
     */
    public static <T extends @Nullable Object, R extends @Nullable Object, X extends Exception> Generator<R> map(
            Iterable<T> input, int limit, Mapper<T, R, X> mapper) throws X {
        return new Generator<R>(0, new ParallelMap<T, R>(input, limit, mapper, true)::produce);
    }

    /** Like {@link #map}, but yields each result as soon as it is ready. */
    public static <T extends @Nullable Object, R extends @Nullable Object, X extends Exception>
            Generator<R> mapUnordered(Iterable<T> input, int limit, Mapper<T, R, X> mapper) throws X {
        return new Generator<R>(0, new ParallelMap<T, R>(input, limit, mapper, false)::produce);
    }

    /**
     * Carries context, such as a trace or a logger's MDC, across {@code spawn}, {@code offload}, a background
     * hub and all that is built on them, in the whole JVM.
     *
     * {@snippet :
     * Weft.carryContext(task -> Context.current().wrap(task)); // OpenTelemetry
     * }
     *
     * @param hook is called where the work is handed over, and returns a task that runs the given one in that context
     */
    public static ContextHook carryContext(UnaryOperator<Runnable> hook) {
        return CarriedContext.add(hook)::run;
    }

    /** The tasklet that is calling. */
    public static Tasklet<?> current() {
        return Child.of(Fiber.current("Weft.current"));
    }

    /** How many of this hub's tasklets could run now, the caller included. It takes time in proportion. */
    public static int runnableCount() {
        return Fiber.current("Weft.runnableCount").hub().runnableCount();
    }

    /** The time since this hub was made, on the clock of {@link #sleep}, which may be virtual. */
    public static Duration elapsed() {
        return Duration.ofNanos(Fiber.current("Weft.elapsed").hub().timers().now());
    }

    /**
     * Lists each tasklet, what it waits on, and its stack, as a {@link DeadlockException} does. A tasklet gets its own
     * hub's, without a switch. Any other thread gets those of every hub.
     */
    public static String dump() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber == null ? Dump.ofAllHubs() : Dump.of(fiber.hub());
    }

    static Callable<@Nullable Void> callable(Action<?> action) {
        return () -> {
            action.run();
            return null;
        };
    }

    private static <X extends Exception> Computation<@Nullable Void, X> computation(Action<X> action) {
        return () -> {
            action.run();
            return null;
        };
    }
}
