package weft.http;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.BackgroundHub;
import weft.Channel;
import weft.Weft;
import weft.hub.Outcome;

/** The hub that a fetcher runs for callers that are no tasklets. It starts at the first such call. */
final class OwnHub {
    private static final int BLOCK = 64 * 1024;

    private @Nullable BackgroundHub hub;
    private volatile boolean closed;

    /** What the work throws comes out unwrapped. */
    <T extends @Nullable Object> T call(Callable<T> work) {
        try {
            return hub().call(work);
        } catch (Exception e) {
            throw translate(e);
        }
    }

    /** The handler runs on the calling thread, where it can block without holding up other threads' fetches. */
    <T extends @Nullable Object> T stream(
            Weft.Mapper<Fetcher.BodyHandler<T>, T, ?> fetch, Fetcher.BodyHandler<T> handler) {
        try (Errands errands = new Errands()) {
            return errands.finish(() -> fetch.apply((head, body) ->
                    errands.runOnCaller(() -> handler.handle(head, new BufferedInputStream(readOnHub(body), BLOCK)))));
        }
    }

    /** Hands results over to the calling thread. */
    <R> Results<R> relay(Supplier<Results<R>> source) {
        Channel<R> relayed = new Channel<>();
        CompletableFuture<?> producer = submit(() -> {
            try (relayed;
                    Results<R> results = source.get()) {
                relayed.sendAll(results);
            } catch (IllegalStateException e) {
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
        return new Results<>(results, () -> producer.cancel(true));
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
            throw Fetcher.closedException();
        }
        if (!producer.isCancelled()) {
            var _ = await(producer);
        }
        return false;
    }

    private synchronized BackgroundHub hub() {
        if (closed) {
            throw Fetcher.closedException();
        }
        if (hub == null) {
            hub = Weft.hub().name("fetcher").start();
        }
        return hub;
    }

    private synchronized <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        return hub().submit(work);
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

    private RuntimeException translate(Exception e) {
        if (e instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return new CancellationException("The fetch was interrupted");
        }
        boolean refused = e instanceof CancellationException || e instanceof RejectedExecutionException;
        return refused && closed ? Fetcher.closedException() : Outcome.rethrow(e);
    }

    private InputStream readOnHub(InputStream body) {
        return new BodyStream() {
            @Override
            int readSome(byte[] bytes, int offset, int length) {
                return call(() -> body.read(bytes, offset, length));
            }
        };
    }

    /** Work that a tasklet sends back to the thread that waits for it. */
    private final class Errands implements AutoCloseable {
        private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        private @Nullable Future<?> underWay;

        <T extends @Nullable Object> T finish(Callable<T> work) {
            CompletableFuture<T> result = submit(work);
            underWay = result;
            var _ = result.whenComplete((_, _) -> queue.add(() -> {}));
            try {
                while (!result.isDone()) {
                    queue.take().run();
                }
            } catch (InterruptedException e) {
                throw translate(e);
            }
            return await(result);
        }

        <T extends @Nullable Object> T runOnCaller(Callable<T> errand) {
            FutureTask<T> task = new FutureTask<>(errand);
            queue.add(task);
            return await(task);
        }

        @Override
        public void close() {
            if (underWay != null) {
                underWay.cancel(true);
            }
        }
    }
}
