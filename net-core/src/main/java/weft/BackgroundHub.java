package weft;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weft.hub.CarriedContext;
import weft.hub.Dump;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.hub.Uninterruptibly;
import weft.hub.WaitQueue;

/**
 * A hub on a daemon thread, which lets an existing application use Weft. Every method works from any thread.
 *
 * {@snippet :
 * try (BackgroundHub hub = Weft.hub().start()) {
 *     CompletableFuture<String> page = hub.submit(() -> fetch("a"));
 *     String other = hub.call(() -> fetch("b"));
 * }
 * }
 *
 * <p>Each piece of work is a tasklet with a scope of its own, so its failure goes to its future and harms no other.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class BackgroundHub implements AutoCloseable {
    private static final Duration CLEAN_UP = Duration.ofSeconds(1);

    private final Hub hub;
    private final Root<@Nullable Void> root;
    private final Thread runner;
    private final WaitQueue closing = WaitQueue.internal("work from other threads");
    private final Object submitting = new Object();

    @GuardedBy("submitting")
    private boolean closed;

    /** The main tasklet, whose scope owns the jobs. It has its first turn before any call does. */
    private @Nullable Fiber main;

    private volatile @Nullable Throwable failure;

    BackgroundHub(Hub hub) {
        this.hub = hub;
        hub.expectWork(true);
        this.root = new Root<>(hub, Weft.callable(this::serve));
        this.runner = Thread.ofPlatform()
                .name("weft-background")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .start(this::runToTheEnd);
    }

    /**
     * Queues the work as a tasklet. To cancel the future, or to complete it early, kills that tasklet, and a kill cancels the future.
     *
     * @throws RejectedExecutionException if the hub is closed
     */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        Job<T> job = new Job<>(hub, CarriedContext.around(work));
        synchronized (submitting) {
            if (closed) {
                throw new RejectedExecutionException(hub + " is closed");
            }
            var _ = hub.calls()
                    .submit(() -> job.start(Scope.of(Objects.requireNonNull(main))))
                    .exceptionally(_ -> job.cancel(true));
        }
        return job;
    }

    /** See {@link #submit(Callable)}. */
    public CompletableFuture<@Nullable Void> submit(Weft.Action<?> work) {
        return submit(Weft.callable(work));
    }

    /**
     * Submits the work, and waits for its result. What it throws comes out unwrapped.
     *
     * @throws InterruptedException if the caller is interrupted, which kills the work
     */
    public <T extends @Nullable Object> T call(Callable<T> work) throws Exception {
        Job<T> job = (Job<T>) submit(work);
        try {
            return job.get();
        } catch (ExecutionException | CancellationException wrapper) {
            throw Outcome.rethrow(Objects.requireNonNullElse(job.thrown, wrapper));
        } finally {
            job.cancel(true);
        }
    }

    /** See {@link #call(Callable)}. */
    public void call(Weft.Action<?> work) throws Exception {
        call(Weft.callable(work));
    }

    /** Refuses further work, and kills what is under way. Does not wait: {@link #close} does. */
    public void kill() {
        root.kill(); // This comes first, or the hub might take work that waits for more for a deadlock.
        refuseWork();
    }

    /**
     * Refuses further work, and waits for what is under way. An interrupt kills that, and is kept.
     *
     * @throws DeadlockException if what is left could only have been woken by further work
     */
    @Override
    public void close() {
        var _ = drain(Duration.ofNanos(Readiness.FOREVER));
    }

    /**
     * Like {@link #close()}, but at the limit it kills what is left, and gives that one more second to clean up.
     *
     * @throws TimeoutException then. Its message lists the tasklets that were left, each with its stack
     */
    public void close(Duration limit) throws TimeoutException {
        if (!drain(limit)) {
            String left = Dump.askFor(hub);
            kill();
            var _ = drain(CLEAN_UP);
            throw new TimeoutException("After " + limit.toMillis() + " ms, close() was still waiting for " + left);
        }
    }

    @Override
    public String toString() {
        return hub.toString();
    }

    /** Returns whether the hub has ended within the limit. */
    private boolean drain(Duration limit) {
        if (hub.isCurrent()) {
            throw new IllegalStateException("A tasklet cannot wait for the end of its own " + hub + ". Use kill()");
        }
        refuseWork();
        long end = System.nanoTime() + Math.min(Timers.nanos(limit), Readiness.FOREVER);
        try {
            var _ = runner.join(limit);
        } catch (InterruptedException _) {
            kill();
            Uninterruptibly.run(() -> runner.join(Duration.ofNanos(end - System.nanoTime())));
            Thread.currentThread().interrupt();
        }
        if (runner.isAlive()) {
            return false;
        }
        Throwable thrown = failure;
        failure = null;
        if (thrown != null) {
            throw Outcome.rethrow(thrown);
        }
        return true;
    }

    /** Calls start in order, so every job that was accepted is in the main scope by the time that this closes it. */
    private void refuseWork() {
        synchronized (submitting) {
            closed = true;
        }
        var _ = hub.calls().submit(closing::wakeOne);
    }

    private void serve() {
        main = Fiber.current("A background hub");
        main.thread().setName("inbox");
        try {
            main.await(closing.place());
        } finally {
            hub.expectWork(false);
        }
    }

    private void runToTheEnd() {
        try {
            root.run();
        } catch (CancellationException _) {
            // It was killed.
        } catch (Throwable thrown) {
            failure = thrown;
        } finally {
            refuseWork();
        }
    }

    private static final class Job<T extends @Nullable Object> extends CompletableFuture<T> {
        private final Callable<T> work;
        private final Child<?> tasklet;
        private volatile boolean workEnded;
        private volatile @Nullable Throwable thrown;

        /** The tasklet is made here, on the submitting thread, so that it inherits from that and not from the hub's. */
        Job(Hub hub, Callable<T> work) {
            this.work = work;
            this.tasklet = new Child<>(hub, false, Weft.callable(this::run)).startEvenIfKilled();
        }

        boolean start(Scope scope) {
            scope.adopt(tasklet);
            var _ = whenComplete((_, _) -> {
                if (!workEnded) {
                    tasklet.kill();
                }
            });
            return true;
        }

        /** The future's callbacks run in a scope too, so that what they spawn cannot fail the hub. */
        private void run() {
            Fiber fiber = Fiber.current("A background hub");
            Outcome<T> outcome = Outcome.of(() -> {
                fiber.exitIfCancelled();
                return Scope.run(fiber, work);
            });
            workEnded = true;
            try {
                Weft.scope(() -> settle(outcome, fiber));
            } catch (Throwable late) {
                logLate(fiber.cancellation().failureIn(late));
            }
        }

        private void settle(Outcome<T> outcome, Fiber fiber) throws Exception {
            Throwable failure = outcome.failure();
            thrown = failure == null ? null : fiber.cancellation().failureIn(failure);
            if (thrown == null) {
                thrown = fiber.cancellation().takeRaised();
            }
            if (thrown != null) {
                logLate(completeExceptionally(thrown) ? null : thrown);
            } else if (failure != null) {
                cancel(true);
            } else {
                complete(outcome.get());
            }
        }

        private static void logLate(@Nullable Throwable failure) {
            if (failure != null) {
                System.getLogger("weft").log(Level.WARNING, "Work failed after its future was done", failure);
            }
        }
    }
}
