package weft.http.wire;

import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.Weft;
import weft.http.FetchException;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;

/** Lets any thread have work done on whichever hub a fetcher's connections are on. Between two hubs, the work waits. */
final class RemoteCalls {
    private final Queue<Job> pending = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Hub home;
    private volatile boolean closed;

    boolean isAtHome() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null && fiber.hub().equals(home);
    }

    void settleOn(Hub hub) {
        if (!closed) {
            home = hub;
            startPending(hub);
        }
    }

    void leave() {
        home = null;
    }

    void close() {
        closed = true;
        leave();
        refusePending();
    }

    void post(Runnable task) {
        submit(new Job(task::run));
    }

    void run(Runnable task) {
        Job job = new Job(task::run);
        submit(job);
        Throwable failure = job.outcome.join().failure();
        if (failure != null && !(failure instanceof FetcherClosedException)) {
            throw Outcome.rethrow(failure);
        }
    }

    /** Even after an interrupt it returns only once the work has ended, so that the two never run at once. */
    void runInterruptibly(Weft.Action<FetchException> work) {
        Job job = new Job(work);
        submit(job);
        try {
            Throwable failure = job.outcome.get().failure();
            if (failure != null) {
                throw Outcome.rethrow(failure);
            }
        } catch (InterruptedException e) {
            job.cancel();
            var _ = job.outcome.join();
            Thread.currentThread().interrupt();
            throw Outcome.rethrow(new CancellationException("The fetch was interrupted").initCause(e));
        } catch (ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    private void submit(Job job) {
        pending.add(job); // Publish first and look second, so that a new home or a close sees this, or we see that.
        Hub hub = home;
        if (closed) {
            refusePending();
        } else if (hub != null) {
            hub.submit(() -> startPending(hub));
        }
    }

    private void startPending(Hub hub) {
        if (hub.isEnding()) {
            return;
        }
        for (Job job = pending.poll(); job != null; job = pending.poll()) {
            hub.spawnService(job::run);
        }
    }

    private void refusePending() {
        for (Job job = pending.poll(); job != null; job = pending.poll()) {
            job.outcome.complete(new Outcome.Failure<>(new FetcherClosedException()));
        }
    }

    private final class Job {
        final CompletableFuture<Outcome<Boolean>> outcome = new CompletableFuture<>();
        private final Weft.Action<FetchException> work;
        private volatile @Nullable Fiber fiber;
        private volatile boolean cancelled;

        Job(Weft.Action<FetchException> work) {
            this.work = work;
        }

        void run() {
            fiber = Fiber.current("A remote call");
            Outcome<Boolean> result = Outcome.of(() -> {
                if (closed) {
                    throw new FetcherClosedException();
                }
                if (!cancelled) {
                    work.run();
                }
                return true;
            });
            if (result.failure() instanceof TaskletExit && !cancelled) { // The hub is ending.
                submit(this);
            } else {
                outcome.complete(result);
            }
        }

        void cancel() {
            cancelled = true;
            Fiber running = fiber;
            if (running != null) {
                running.hub().submit(() -> running.cancellation().kill());
            }
        }
    }
}
