package weft.http.engine;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import weft.Channel;
import weft.Weft;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** Runs a list on the fetcher's own hub, and hands its results to a thread that is no tasklet. */
final class Relay<R> implements Iterator<R> {
    private static final int BATCH = 16;

    private final OwnHub hub;
    private final Channel<R> channel;
    private final CompletableFuture<Outcome<Boolean>> producer;
    private Iterator<R> batch = Collections.emptyIterator();

    private Relay(OwnHub hub, Channel<R> channel, CompletableFuture<Outcome<Boolean>> producer) {
        this.hub = hub;
        this.channel = channel;
        this.producer = producer;
    }

    /** The list stops if its results are dropped. As in a tasklet, closing them waits until its work has unwound. */
    static <R> Cursor<R> start(OwnHub hub, Supplier<Cursor<R>> list) {
        Channel<R> channel = new Channel<>();
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<Boolean> unwound = new CompletableFuture<>();
        // As a value, a failure that comes after the close is not logged.
        CompletableFuture<Outcome<Boolean>> producer = hub.submit(() -> Outcome.of(() -> {
            started.complete(true);
            try (channel) {
                return Weft.scope(() -> {
                    try (Cursor<R> results = list.get()) {
                        channel.sendAll(results::items);
                    }
                    return true;
                });
            } finally {
                unwound.complete(true);
            }
        }));
        var _ = producer.whenComplete((_, _) -> started.complete(false));
        boolean runs = started.join();
        Relay<R> relay = new Relay<>(hub, channel, producer);
        ResponseBody.CLEANER.register(relay, () -> producer.cancel(true));
        return new Cursor<>(relay, () -> {
            producer.cancel(true);
            if (runs && Fiber.currentOrNull() == null) { // A tasklet may be one of the list's own.
                var _ = unwound.join();
            }
        });
    }

    @Override
    public R next() {
        if (!hasNext()) {
            throw new NoSuchElementException("The list has ended");
        }
        return batch.next();
    }

    @Override
    public boolean hasNext() {
        if (!batch.hasNext() && !producer.isDone()) {
            batch = hub.call(() -> channel.receiveBatch(BATCH, Duration.ZERO)).iterator();
        }
        if (batch.hasNext()) {
            return true;
        }
        if (hub.isClosed()) {
            throw new FetcherClosedException();
        }
        Throwable failure = producer.handle((outcome, _) -> outcome == null ? null : outcome.failure())
                .join();
        if (failure != null) {
            throw Outcome.rethrow(failure);
        }
        return false;
    }
}
