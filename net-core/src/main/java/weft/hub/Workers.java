package weft.hub;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.sandbox.Sandbox;

/** A bounded pool of daemon threads, for work that would stall a hub. Thread-safe. */
public final class Workers {
    /** The pool behind {@code Weft.offload}. */
    public static final Workers OFFLOAD = new Workers("offload", 64);

    /** How many threads the pool may add, for each of its own, in place of those that abandoned work still holds. */
    private static final int MOST_EXTRA_PER_THREAD = 16;

    private final String purpose;
    private final int threads;
    private final ThreadPoolExecutor pool;

    @GuardedBy("this")
    private int abandonedJobs;

    @GuardedBy("this")
    private boolean reported;

    public Workers(String purpose, int threads) {
        this(purpose, threads, threads, new LinkedBlockingQueue<>());
    }

    private Workers(String purpose, int eagerThreads, int threads, BlockingQueue<Runnable> queue) {
        this.purpose = purpose;
        this.threads = threads;
        this.pool = new ThreadPoolExecutor(
                eagerThreads,
                threads,
                10,
                TimeUnit.SECONDS,
                queue,
                Thread.ofPlatform()
                        .name("weft-" + purpose + "-", 1)
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .factory(),
                (work, _) -> queue.add(work));
        pool.allowCoreThreadTimeOut(true);
    }

    /** A pool that starts a thread only when none is idle, so that a high limit costs nothing until it is needed. */
    public static Workers onDemand(String purpose, int mostThreads) {
        return new Workers(purpose, 0, mostThreads, new HandOff());
    }

    /** Refuses an offer that no idle thread takes, which makes the pool grow. A full pool then adds the work to it. */
    @SuppressWarnings("serial") // It is never serialised.
    private static final class HandOff extends LinkedTransferQueue<Runnable> {
        @Override
        public boolean offer(Runnable work) {
            return tryTransfer(work);
        }
    }

    /**
     * Has a pool thread do the work while the calling fiber waits. Any other caller does the work itself.
     *
     * @throws TaskletExit if the fiber is cancelled; the work is then interrupted, or never begun
     */
    public <T extends @Nullable Object> T call(Callable<T> work) throws Exception {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null) {
            return work.call();
        }
        fiber.exitIfCancelled();
        Job<T> job = new Job<>(fiber.hub(), CarriedContext.around(work));
        fiber.hub().environment().offload(job, pool);
        try {
            if (!job.delivered) { // To submit takes a lock, and so may have switched.
                fiber.await(job);
            }
        } catch (PinnedException _) {
            if (Sandbox.ofCaller() != null) { // Its offloads are fibers, which cannot run now.
                job.run();
            }
            Uninterruptibly.run(job.finished::await);
        } catch (Throwable exit) {
            job.abandon(exit);
            throw exit;
        }
        return job.outcome().get();
    }

    /** Has a pool thread do work that must be done, whatever becomes of the caller. */
    public Future<?> submit(Runnable work) {
        return pool.submit(work);
    }

    /** Work that ignores its interrupt keeps its thread, so the pool grows by one until that work has ended. */
    private synchronized void countAbandoned(int change) {
        abandonedJobs += change;
        int size = threads + Math.min(abandonedJobs, threads * MOST_EXTRA_PER_THREAD);
        pool.setCorePoolSize(Math.min(size, pool.getCorePoolSize()));
        pool.setMaximumPoolSize(size);
        boolean staysLazy =
                pool.getQueue() instanceof HandOff && pool.getQueue().isEmpty();
        pool.setCorePoolSize(staysLazy ? 0 : size);
        reported &= abandonedJobs > 0;
    }

    /** Work that answers its interrupt is gone within a second. */
    private void reportIfStillHeld(Job<?> job) {
        Thread holder = job.worker();
        int count = holder == null ? 0 : takeCountToReport();
        if (holder != null && count > 0) {
            Throwable stack = new Throwable("One of them is here");
            stack.setStackTrace(holder.getStackTrace());
            System.getLogger("weft")
                    .log(
                            Level.WARNING,
                            count + " " + purpose + " threads ignore the interrupt that a kill or a time-out sent."
                                    + " Weft replaces up to " + threads * MOST_EXTRA_PER_THREAD + " of them",
                            stack);
        }
    }

    private synchronized int takeCountToReport() {
        boolean due = abandonedJobs >= threads && !reported;
        reported |= due;
        return due ? abandonedJobs : 0;
    }

    private final class Job<T extends @Nullable Object> extends Clause implements Runnable {
        private final Hub hub;
        private final Callable<T> work;
        private final @Nullable ClassLoader callersLoader =
                Thread.currentThread().getContextClassLoader();
        private final CountDownLatch finished = new CountDownLatch(1);
        private boolean delivered;

        @GuardedBy("this")
        private @Nullable Thread worker;

        @GuardedBy("this")
        private @Nullable Outcome<T> outcome;

        @GuardedBy("this")
        private boolean abandoned;

        Job(Hub hub, Callable<T> work) {
            this.hub = hub;
            this.work = work;
        }

        @Override
        public void run() {
            if (!begin()) {
                return;
            }
            Thread thread = Thread.currentThread();
            ClassLoader own = thread.getContextClassLoader();
            thread.setContextClassLoader(callersLoader);
            Outcome<T> result = Outcome.of(work);
            thread.setContextClassLoader(own);
            if (finish(result)) {
                finished.countDown();
                hub.submit(() -> {
                    delivered = true;
                    fire();
                });
            } else if (result instanceof Outcome.Failure(Throwable failure) && !Cancellation.blamesInterrupt(failure)) {
                System.getLogger("weft").log(Level.WARNING, "Work failed after its tasklet had been killed", failure);
            }
        }

        private synchronized boolean begin() {
            worker = abandoned || outcome != null ? null : Thread.currentThread();
            return worker != null;
        }

        private synchronized boolean finish(Outcome<T> result) {
            if (abandoned && holdsPoolThread()) {
                countAbandoned(-1);
            }
            worker = null;
            outcome = result;
            return !abandoned;
        }

        synchronized void abandon(Throwable exit) {
            abandoned = true;
            if (holdsPoolThread()) {
                countAbandoned(1);
                CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(() -> reportIfStillHeld(this));
            }
            if (worker != null) {
                worker.interrupt();
            } else if (outcome instanceof Outcome.Failure(Throwable failure)) {
                exit.addSuppressed(failure);
            }
        }

        synchronized Outcome<T> outcome() {
            return Objects.requireNonNull(outcome);
        }

        synchronized @Nullable Thread worker() {
            return worker;
        }

        /** A simulation runs its offloads in fibers. */
        @GuardedBy("this")
        private boolean holdsPoolThread() {
            return worker != null && !worker.isVirtual();
        }

        @Override
        protected void link(Hub unused) {}

        @Override
        protected void unlink() {}

        @Override
        protected boolean isExternal() {
            return true;
        }

        @Override
        public String toString() {
            return "the " + purpose + " pool";
        }
    }
}
