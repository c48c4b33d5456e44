package weft;

import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** The producer behind {@link Weft#map}. An item holds a slot from before it is read until its result is taken. */
final class ParallelMap<T extends @Nullable Object, R extends @Nullable Object> {
    private final Iterable<? extends T> input;
    private final Weft.Mapper<? super T, ? extends R, ?> mapper;
    private final boolean ordered;
    private final Channel<Boolean> slots;
    private final Channel<Tasklet<?>> due = new Channel<Tasklet<?>>(Integer.MAX_VALUE).named("map results");
    /** Held back, so that the results before it still reach the loop. */
    private @Nullable Throwable failure;

    private boolean incomplete;

    ParallelMap(
            Iterable<? extends T> input, int limit, Weft.Mapper<? super T, ? extends R, ?> mapper, boolean ordered) {
        if (limit < 1) {
            throw new IllegalArgumentException("A map's limit must be at least 1, not " + limit);
        }
        this.input = input;
        this.mapper = mapper;
        this.ordered = ordered;
        this.slots = new Channel<Boolean>(limit).named("map slots");
    }

    void produce(Consumer<R> out) throws Exception {
        try {
            Weft.scope(() -> {
                Weft.spawnDaemon(this::mapAll);
                deliver(out);
            });
        } catch (TaskletExit closed) {
            if (failure == null) {
                throw closed;
            }
        }
        if (failure != null) {
            throw Outcome.rethrow(failure);
        }
        if (incomplete) {
            throw new CancellationException("A mapper was killed, and has no result");
        }
    }

    @SuppressWarnings("unchecked") // Only mappers are due.
    private void deliver(Consumer<R> out) throws Exception {
        for (Tasklet<?> mapping : due) {
            mapping.awaitEnd();
            if (mapping.state() != Tasklet.State.DONE) {
                incomplete = true;
                return;
            }
            out.accept((R) mapping.join());
            slots.receive();
        }
    }

    /** A mapper's failure kills the other mappers. The input's lets them finish. */
    private void mapAll() {
        try (due) {
            holdFailure(() -> Weft.scope(() -> holdFailure(this::feed)));
        }
    }

    private void feed() {
        Iterator<? extends T> items = input.iterator();
        slots.send(true);
        while (items.hasNext()) {
            T item = items.next();
            Tasklet<R> mapping = Weft.<R>spawn(() -> map(item));
            if (ordered) {
                due.send(mapping);
            }
            slots.send(true);
        }
    }

    private R map(T item) throws Exception {
        try {
            return mapper.apply(item);
        } finally {
            if (!ordered) {
                due.offer(Fiber.current("Weft.map"), Weft.current());
            }
        }
    }

    private void holdFailure(Weft.Action<?> work) {
        try {
            work.run();
        } catch (Throwable thrown) {
            Throwable real = Fiber.current("Weft.map").cancellation().failureIn(thrown);
            failure = real == null ? failure : Outcome.combine(failure, real);
        }
    }
}
