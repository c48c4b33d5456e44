package weft.http.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import weft.http.wire.FetcherClosedException;
import weft.hub.Cancellation;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.WaitQueue;

/**
 * Runs Weft's own work for plain threads, on a hub. Each caller parks once. The fibers that do the work are used again, and
 * the callers are woken in batches, since on a busy core each single wake-up would cost the hub its turn.
 */
final class Errands {
    private static final int MOST_IDLE_WORKERS = 1024;

    private final Hub hub;
    private final Queue<Errand<?>> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unannounced = new AtomicInteger();
    private final Runnable startWorkers = this::startWorkers;
    private final WaitQueue idle = WaitQueue.internal("work from other threads");
    private final List<Thread> served = new ArrayList<>();
    private volatile boolean ended;

    /** For a tasklet of the hub. */
    Errands() {
        this.hub = Fiber.current("Errands").hub();
        hub.whenEnded(this::end);
    }

    /**
     * What the work throws comes out unwrapped. An interrupt cancels the work, and is kept. Even then this returns only once the
     * work has ended, or a reply could come that nobody closes.
     */
    <T extends @Nullable Object> T run(Callable<T> work) throws Exception {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedException();
        }
        Errand<T> errand = new Errand<>(work);
        inbox.add(errand);
        if (ended) {
            refuseAll();
        } else if (unannounced.getAndIncrement() == 0) {
            hub.submit(startWorkers);
        }
        return errand.await().get();
    }

    private void startWorkers() {
        for (int count = unannounced.getAndSet(0); count > 0 && !hub.isEnding(); count--) {
            if (!idle.wakeOne()) {
                hub.spawnService(this::work);
            }
        }
    }

    private void work() {
        Fiber fiber = Fiber.current("A worker");
        while (true) {
            Errand<?> errand = Objects.requireNonNull(inbox.poll());
            errand.perform(fiber);
            wakeLater(errand.caller);
            if (idle.size() >= MOST_IDLE_WORKERS) {
                return;
            }
            fiber.await(idle.place());
        }
    }

    private void wakeLater(Thread caller) {
        if (served.isEmpty()) {
            hub.submit(this::wakeServed);
        }
        served.add(caller);
    }

    /** Virtual threads are woken by one of their kind, which is cheaper on their own scheduler. For the bare carrier. */
    private void wakeServed() {
        List<Thread> virtual = new ArrayList<>(served.size());
        for (Thread caller : served) {
            if (caller.isVirtual()) {
                virtual.add(caller);
            } else {
                LockSupport.unpark(caller);
            }
        }
        served.clear();
        if (virtual.size() > 1) {
            Thread.ofVirtual().name("weft-wake").start(() -> virtual.forEach(LockSupport::unpark));
        } else {
            virtual.forEach(LockSupport::unpark);
        }
    }

    private void end() {
        ended = true;
        served.forEach(LockSupport::unpark);
        refuseAll();
    }

    private void refuseAll() {
        for (Errand<?> errand = inbox.poll(); errand != null; errand = inbox.poll()) {
            errand.refuse();
        }
    }

    private final class Errand<T extends @Nullable Object> {
        final Thread caller = Thread.currentThread();
        private final Callable<T> work;
        private volatile @Nullable Outcome<T> outcome;

        // For the hub.
        private Cancellation.@Nullable Region region;
        private boolean cancelled;

        Errand(Callable<T> work) {
            this.work = work;
        }

        Outcome<T> await() {
            boolean interrupted = false;
            while (outcome == null) {
                LockSupport.park(this);
                if (Thread.interrupted() && !interrupted) {
                    interrupted = true;
                    hub.submit(this::cancel);
                }
            }
            if (interrupted) {
                caller.interrupt();
            }
            return Objects.requireNonNull(outcome);
        }

        void perform(Fiber fiber) {
            try (Cancellation.Region own = fiber.cancellation().enter()) {
                region = own;
                if (cancelled) {
                    own.cancel();
                }
                fiber.exitIfCancelled();
                outcome = new Outcome.Value<>(work.call());
            } catch (Throwable thrown) {
                outcome = new Outcome.Failure<>(thrown);
            }
        }

        void refuse() {
            outcome = new Outcome.Failure<>(new FetcherClosedException());
            LockSupport.unpark(caller);
        }

        private void cancel() {
            cancelled = true;
            if (region != null && outcome == null) {
                region.cancel();
            }
        }
    }
}
