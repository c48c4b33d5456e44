package weft;

import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The producer behind {@link Weft#map}. An item holds a slot from before it is read until its result is taken. */
final class ParallelMap<T extends @Nullable Object, R extends @Nullable Object> {
    private final Iterable<? extends T> input;
    private final Weft.Mapper<? super T, ? extends R, ?> mapper;
    private final Channel<Boolean> slots;

    ParallelMap(Iterable<? extends T> input, int limit, Weft.Mapper<? super T, ? extends R, ?> mapper) {
        if (limit < 1) {
            throw new IllegalArgumentException("A map's limit must be at least 1, not " + limit);
        }
        this.input = input;
        this.mapper = mapper;
        this.slots = new Channel<Boolean>(limit).named("map slots");
    }

    void inInputOrder(Consumer<R> out) throws Exception {
        Channel<Tasklet<R>> started = new Channel<Tasklet<R>>(Integer.MAX_VALUE).named("map results");
        Weft.spawn(() -> {
            feed(item -> started.send(Weft.<R>spawn(() -> mapper.apply(item))));
            started.close();
        });
        for (Tasklet<R> tasklet : started) {
            out.accept(tasklet.join());
            slots.receive();
        }
    }

    void inCompletionOrder(Consumer<R> out) {
        feed(item -> Weft.spawn(() -> {
            out.accept(mapper.apply(item));
            slots.receive();
        }));
    }

    private void feed(Consumer<T> start) {
        Iterator<? extends T> items = input.iterator();
        slots.send(true);
        while (items.hasNext()) {
            start.accept(items.next());
            slots.send(true);
        }
    }
}
