package weft.hub;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;

/**
 * A tasklet that stands in for a plain thread. The two take turns, like coroutines: each can hand work to the other, and
 * does the other's work while it waits. So Weft's part of a call runs on a hub, and the user's part on the user's thread,
 * with its thread-locals, scoped values and locks.
 */
public final class StandIn {
    private static final long NANOS_BETWEEN_INTERRUPTS = 50_000_000;
    private static final ScopedValue<StandIn> OF_THREAD = ScopedValue.newInstance();

    private final Thread thread = Thread.currentThread();
    private final BlockingQueue<Runnable> forThread = new LinkedBlockingQueue<>();
    private final Queue<Runnable> forTasklet = new ConcurrentLinkedQueue<>();
    private final WaitQueue idle = WaitQueue.external("the thread that it stands in for");
    private volatile @Nullable Fiber tasklet;
    private volatile boolean interrupted;
    private boolean running;
    private boolean ownsInterrupt;

    /** The stand-in that takes the calling thread's calls of Weft, if any. See {@link #asTaskletOnThread}. */
    public static @Nullable StandIn ofCurrentThread() {
        return OF_THREAD.isBound() ? OF_THREAD.get() : null;
    }

    /**
     * Runs the work as the stand-in, and serves it until it has ended. An interrupt kills the work, and is kept.
     *
     * @param hub starts a tasklet, and completes the future even if that never runs
     */
    public <T extends @Nullable Object> T run(
            Function<Callable<Outcome<T>>, CompletableFuture<Outcome<T>>> hub, Callable<T> work) throws Exception {
        CompletableFuture<Outcome<T>> result = hub.apply(() -> {
            tasklet = Fiber.current("A stand-in");
            return Outcome.of(() -> {
                killIfInterrupted();
                return work.call();
            });
        });
        var _ = result.whenComplete((_, _) -> forThread.add(() -> {}));
        running = true;
        serveTasklet(result::isDone);
        running = false;
        return asOnAThread(
                result.state() == Future.State.FAILED ? new Outcome.Failure<>(result.exceptionNow()) : result.join());
    }

    /** Whether the caller may use {@link #onTasklet}. */
    public boolean isItsThread() {
        return Thread.currentThread().equals(thread) && running;
    }

    public boolean isOnItsHub() {
        Fiber fiber = tasklet;
        return fiber != null && fiber.hub().isCurrent();
    }

    public boolean isItsTasklet() {
        Fiber fiber = tasklet;
        return fiber != null && fiber.thread().equals(Thread.currentThread());
    }

    /** For the tasklet. It waits through a kill, which the thread meets at its next {@link #onTasklet}. */
    public <T extends @Nullable Object> T onThread(Callable<T> work) throws Exception {
        return handToThread(work, () -> {}).get();
    }

    /**
     * Like {@link #onThread}, for work that was written for a tasklet. What it asks of Weft, such as a scope or a sleep, is
     * done by the tasklet, and a kill or a time-out interrupts it.
     */
    public <T extends @Nullable Object> T asTaskletOnThread(Callable<T> work) throws Exception {
        Interruptible stretch = new Interruptible();
        Outcome<T> outcome = handToThread(
                () -> {
                    stretch.enter();
                    try {
                        return ScopedValue.where(OF_THREAD, this).call(work::call);
                    } finally {
                        stretch.leave();
                    }
                },
                stretch::interrupt);
        if (outcome instanceof Outcome.Failure(Throwable failure) && Cancellation.blamesInterrupt(failure)) {
            Objects.requireNonNull(tasklet).exitIfCancelled();
        }
        return outcome.get();
    }

    private <T extends @Nullable Object> Outcome<T> handToThread(Callable<T> work, Runnable whileCancelled) {
        Fiber fiber = Objects.requireNonNull(tasklet);
        AtomicReference<@Nullable Outcome<T>> outcome = new AtomicReference<>();
        forThread.add(() -> {
            Outcome<T> result = Outcome.of(work);
            handToTasklet(() -> outcome.set(result));
        });
        while (outcome.get() == null) {
            Runnable next = forTasklet.poll();
            if (next != null) {
                next.run();
            } else if (fiber.isCancelled()) { // Again and again, since an interrupt may be swallowed.
                whileCancelled.run();
                if (forTasklet.isEmpty()) { // That may have switched.
                    fiber.awaitUncancellably(
                            idle.place().or(fiber.hub().ioTimers().after(NANOS_BETWEEN_INTERRUPTS)));
                }
            } else {
                fiber.awaitUnlessCancelled(idle.place());
            }
        }
        return Objects.requireNonNull(outcome.get());
    }

    /** For the thread, while it does work for the tasklet. A kill comes out as a CancellationException. */
    public <T extends @Nullable Object> T onTasklet(Callable<T> work) throws Exception {
        AtomicReference<@Nullable Outcome<T>> outcome = new AtomicReference<>();
        if (!withdrawOwnInterrupt() && thread.isInterrupted()) {
            killTasklet();
        }
        handToTasklet(() -> {
            Outcome<T> result = Outcome.of(work);
            forThread.add(() -> outcome.set(result));
        });
        serveTasklet(() -> outcome.get() != null);
        return asOnAThread(Objects.requireNonNull(outcome.get()));
    }

    private void handToTasklet(Runnable work) {
        forTasklet.add(work);
        Objects.requireNonNull(tasklet).hub().submit(idle::wakeAll);
    }

    private void serveTasklet(BooleanSupplier done) {
        boolean flagTaken = false;
        while (!done.getAsBoolean()) {
            try {
                Runnable next = forThread.take();
                if (flagTaken) {
                    flagTaken = false;
                    thread.interrupt();
                }
                next.run();
            } catch (InterruptedException _) {
                if (!withdrawOwnInterrupt()) {
                    flagTaken = true;
                    killTasklet();
                }
            }
        }
        if (flagTaken) {
            thread.interrupt();
        }
    }

    /** For the thread. Returns whether the last interrupt was the tasklet's, and not the application's. */
    private synchronized boolean withdrawOwnInterrupt() {
        boolean own = ownsInterrupt;
        if (own) {
            ownsInterrupt = false;
            Thread.interrupted();
        }
        return own;
    }

    private void killTasklet() {
        interrupted = true; // Publish first and look second, so that a tasklet that starts now sees this or we see it.
        Fiber fiber = tasklet;
        if (fiber != null) {
            fiber.hub().submit(() -> fiber.cancellation().kill());
        }
    }

    private void killIfInterrupted() {
        if (interrupted) {
            Objects.requireNonNull(tasklet).cancellation().kill();
        }
    }

    private static <T extends @Nullable Object> T asOnAThread(Outcome<T> outcome) throws Exception {
        try {
            return outcome.get();
        } catch (TaskletExit exit) {
            throw Cancellation.asException(exit);
        }
    }

    /** The tasklet's interrupts reach the thread only inside one of these, and never outlast it. */
    private final class Interruptible {
        private boolean inside;

        void enter() {
            synchronized (StandIn.this) {
                inside = true;
            }
        }

        void interrupt() {
            synchronized (StandIn.this) {
                if (inside && !interrupted && !thread.isInterrupted()) {
                    ownsInterrupt = true;
                    thread.interrupt();
                }
            }
        }

        void leave() {
            synchronized (StandIn.this) {
                inside = false;
                withdrawOwnInterrupt();
            }
        }
    }
}
