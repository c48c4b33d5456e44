package weft.http.engine;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.BackgroundHub;
import weft.Channel;
import weft.TaskletExit;
import weft.Weft;
import weft.http.wire.FetcherClosedException;
import weft.hub.Cancellation;
import weft.hub.Outcome;
import weft.hub.Simulator;

/** The hub that a fetcher runs for callers that are no tasklets. It starts at the first such call. */
final class OwnHub {

    private final @Nullable Simulator madeIn = Simulator.ofCaller();
    private @Nullable BackgroundHub hub;
    private volatile @Nullable Errands errands;
    private volatile boolean closed;

    /** For Weft's own work, which needs no scope. What it throws comes out unwrapped. See {@link Errands#run}. */
    <T extends @Nullable Object> T run(Callable<T> work) {
        if (simulator() != null) {
            return new PlainCaller(this).fetch(work);
        }
        try {
            return errands().run(work);
        } catch (TaskletExit exit) {
            throw translate(Cancellation.asException(exit));
        } catch (Exception e) {
            throw translate(e);
        }
    }

    /** For work that may be the user's. What it throws comes out unwrapped. */
    <T extends @Nullable Object> T call(Callable<T> work) {
        try {
            // As a value, a failure that comes too late for an interrupted caller is not logged.
            CompletableFuture<Outcome<T>> outcome = submit(() -> Outcome.of(work));
            try {
                return await(outcome).get();
            } finally {
                outcome.cancel(true);
            }
        } catch (TaskletExit exit) {
            throw translate(Cancellation.asException(exit));
        } catch (Exception e) {
            throw translate(e);
        }
    }

    /** Hands results over to the calling thread. */
    <R> Cursor<R> relay(Supplier<Cursor<R>> source) {
        Channel<R> relayed = new Channel<>();
        CompletableFuture<?> producer = submit(() -> {
            try (relayed;
                    Cursor<R> results = source.get()) {
                relayed.sendAll(results::items);
            } catch (IllegalStateException | TaskletExit e) {
                if (!closed) { // Otherwise nobody may be left to hear of it.
                    throw e;
                }
            }
            return true;
        });
        Iterator<R> results = Stream.generate(() -> producer.isCancelled() && !closed
                        ? List.<R>of()
                        : call(() -> relayed.receiveBatch(16, Duration.ZERO)))
                .takeWhile(batch -> !batch.isEmpty() || checkEnd(producer))
                .flatMap(List::stream)
                .iterator();
        return new Cursor<>(results, () -> producer.cancel(true));
    }

    synchronized void close() {
        closed = true;
        if (hub != null) {
            hub.kill();
        }
    }

    /** Throws what ended the producer, unless that was the caller's own close. Returns false. */
    private boolean checkEnd(CompletableFuture<?> producer) {
        if (closed) {
            throw new FetcherClosedException();
        }
        if (!producer.isCancelled()) {
            var _ = await(producer);
        }
        return false;
    }

    /** A simulation's fetcher, or its thread, has that one's hub, and must not reach the real network. */
    private @Nullable Simulator simulator() {
        return madeIn != null && madeIn.isRunning() ? madeIn : Simulator.ofCaller();
    }

    /** Threads that race here each make their own, of which one stays in use. */
    private Errands errands() {
        Errands known = errands;
        if (known == null) {
            known = call(Errands::new);
            errands = known;
        }
        return known;
    }

    private synchronized BackgroundHub hub() {
        if (closed) {
            throw new FetcherClosedException();
        }
        if (hub == null) {
            hub = Weft.hub().name("fetcher").start();
        }
        return hub;
    }

    synchronized <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        Simulator simulator = simulator();
        return simulator == null ? hub().submit(work) : simulator.foreignCalls().submit(() -> Weft.scope(work));
    }

    private <T extends @Nullable Object> T await(Future<T> result) {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw Outcome.rethrow(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException | CancellationException e) {
            throw translate(e);
        }
    }

    RuntimeException translate(Exception e) {
        if (e instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return new CancellationException("The fetch was interrupted");
        }
        boolean refused = e instanceof CancellationException || e instanceof RejectedExecutionException;
        return refused && closed ? new FetcherClosedException() : Outcome.rethrow(e);
    }
}
