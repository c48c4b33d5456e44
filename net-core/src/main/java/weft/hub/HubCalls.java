package weft.hub;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one way for another thread to have work done on a hub. The work runs in a service fiber, which is reused. Every call
 * ends: with the work's outcome, or with {@link HubEndedException} once the hub and its end actions are done. Thread-safe.
 */
public final class HubCalls {
    /** Bounds the idle workers, and the calls that start in one round of the hub. */
    private static final int BATCH = 1024;

    private final Hub hub;
    private final Queue<Call<?>> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unstarted = new AtomicInteger();
    private final Runnable startWorkers = this::startWorkers;
    /** The thread that runs the end actions, and so cannot wait for them. */
    private volatile @Nullable Thread ender;

    private volatile boolean ended;

    private final WaitQueue idleWorkers = WaitQueue.internal("work from other threads");
    private final List<WaitingCall<?>> toWake = new ArrayList<>();

    HubCalls(Hub hub) {
        this.hub = hub;
    }

    /**
     * Waits for the work, and throws what it throws, unwrapped. An interrupt or a kill cancels the work. Even then this returns
     * only once the work has ended, so a result that needs closing is never lost.
     *
     * @throws CancellationException if an interrupt ended the work. The flag stays set
     */
    public <T extends @Nullable Object> T call(Callable<T> work) {
        ThreadCancellation.throwIfInterrupted();
        return new WaitingCall<>(work).run(true);
    }

    /** Like {@link #call}, for short work that must be done. An interrupt is kept for later. */
    public <T extends @Nullable Object> T callUninterruptibly(Callable<T> work) {
        return new WaitingCall<>(work).run(false);
    }

    /** Starts the work, in the order of submission. Cancelling the future cancels the work. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Call<T> call = new Call<>(work) {
            @Override
            void finish(Outcome<T> outcome) {
                var _ = switch (outcome) {
                    case Outcome.Value(T value) -> result.complete(value);
                    case Outcome.Failure(Throwable failure) -> result.completeExceptionally(failure);
                };
            }
        };
        var _ = result.whenComplete((_, failure) -> {
            if (failure instanceof CancellationException) {
                hub.submit(call::cancel);
            }
        });
        enqueue(call);
        return result;
    }

    /** Calls are refused only once the actions have run, so that a refused caller sees what those have done. */
    void endAfter(List<Runnable> endActions) {
        ender = Thread.currentThread();
        toWake.forEach(call -> LockSupport.unpark(call.caller));
        toWake.clear();
        try {
            endActions.forEach(Runnable::run);
        } finally {
            ended = true;
            refuseAll();
        }
    }

    private void enqueue(Call<?> call) {
        inbox.add(call); // Publish first and look second, so that endAfter sees this call or we see the end.
        if (ended) {
            refuseAll();
        } else if (unstarted.getAndIncrement() == 0) {
            hub.submit(startWorkers);
        }
    }

    private void refuseAll() {
        for (Call<?> call = inbox.poll(); call != null; call = inbox.poll()) {
            call.finish(new Outcome.Failure<>(new HubEndedException(hub)));
        }
    }

    private void startWorkers() {
        if (hub.isEnding()) {
            return;
        }
        int count = Math.min(unstarted.get(), BATCH);
        for (int i = 0; i < count; i++) {
            if (!idleWorkers.wakeOne()) {
                hub.spawnService(this::work);
            }
        }
        if (unstarted.addAndGet(-count) > 0) {
            hub.ioTimers().schedule(0, startWorkers);
        }
    }

    private void work() {
        Fiber worker = Fiber.current("A worker");
        while (true) {
            // No variable holds the call, or an idle worker would keep its result alive.
            Objects.requireNonNull(inbox.poll()).perform(worker);
            if (idleWorkers.size() >= BATCH) {
                return;
            }
            worker.await(idleWorkers.place());
        }
    }

    /** Callers are woken in batches, since on a busy core each wake-up would cost the hub its time slice. */
    private void wakeLater(WaitingCall<?> call) {
        if (toWake.isEmpty()) {
            hub.submit(this::wakeCallers);
        }
        toWake.add(call);
    }

    /** A virtual thread wakes the other virtual threads, which is cheaper from inside their own scheduler. */
    private void wakeCallers() {
        List<Thread> virtual = new ArrayList<>(toWake.size());
        for (WaitingCall<?> call : toWake) {
            if (call.isFromJdkScheduler) {
                virtual.add(call.caller);
            } else {
                LockSupport.unpark(call.caller);
            }
        }
        toWake.clear();
        if (virtual.size() > 1) {
            Thread.ofVirtual().name("weft-wake").start(() -> virtual.forEach(LockSupport::unpark));
        } else {
            virtual.forEach(LockSupport::unpark);
        }
    }

    /** Its fields are confined to the hub. */
    private abstract class Call<T extends @Nullable Object> {
        private final Callable<T> work;
        private Cancellation.@Nullable Region region;
        private boolean cancelled;

        Call(Callable<T> work) {
            this.work = work;
        }

        abstract void finish(Outcome<T> outcome);

        final void perform(Fiber worker) {
            Outcome<T> outcome;
            try (Cancellation.Region entered = worker.cancellation().enter()) {
                region = entered;
                if (cancelled) {
                    entered.cancel();
                }
                outcome = Outcome.of(() -> {
                    worker.exitIfCancelled();
                    return work.call();
                });
                Throwable failure = outcome.failure();
                if (failure != null && worker.cancellation().caused(failure)) {
                    if (hub.isEnding()) {
                        inbox.add(this); // It is refused once the hub has ended.
                        return;
                    }
                    outcome = new Outcome.Failure<>(new CancellationException("The call was interrupted"));
                }
            } finally {
                region = null;
            }
            finish(outcome);
        }

        final void cancel() {
            cancelled = true;
            if (region != null) {
                region.cancel();
            }
        }
    }

    private final class WaitingCall<T extends @Nullable Object> extends Call<T> {
        final Thread caller = Thread.currentThread();
        final boolean isFromJdkScheduler = caller.isVirtual() && Fiber.currentOrNull() == null;
        private volatile @Nullable Outcome<T> outcome;

        WaitingCall(Callable<T> work) {
            super(work);
        }

        T run(boolean interruptible) {
            if (caller.equals(ender)) {
                throw new HubEndedException(hub);
            }
            enqueue(this);
            boolean interrupted = false;
            while (outcome == null) {
                LockSupport.park(this);
                if (Thread.interrupted() && !interrupted) {
                    interrupted = true;
                    if (interruptible) {
                        hub.submit(this::cancel);
                    }
                }
            }
            if (interrupted) {
                caller.interrupt();
            }
            try {
                return Objects.requireNonNull(outcome).get();
            } catch (Exception thrownByWork) {
                throw Outcome.rethrow(thrownByWork);
            }
        }

        @Override
        void finish(Outcome<T> result) {
            outcome = result;
            if (ended) {
                LockSupport.unpark(caller);
            } else {
                wakeLater(this);
            }
        }
    }
}
