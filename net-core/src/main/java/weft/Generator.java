package weft;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.WaitQueue;

/**
 * Turns code that calls back into a loop. The producer runs as a daemon tasklet of the current scope, and a {@link
 * Weft#shield} in which it is begun covers it.
 *
 * {@snippet :
 * try (Generator<String> words = Generator.of(out -> scan(text, out::accept))) {
 *     for (String word : words) { }
 * }
 * }
 *
 * <p>What the producer throws reaches the loop, unwrapped, after the values before it. If the loop never gets that far,
 * it comes out of {@link #close}, or failing that out of the scope.
 *
 * @param <T> the values, which may be null
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Generator<T extends @Nullable Object> implements Iterable<T>, AutoCloseable {
    /** Code that hands its values to {@code out}, which may wait for the loop to catch up. */
    @FunctionalInterface
    public interface Producer<T extends @Nullable Object, X extends Exception> {
        void produce(Consumer<T> out) throws X;
    }

    private static final Object NULL = new Object();

    private final Channel<Object> values;
    private final WaitQueue failureUnclaimed = WaitQueue.internal("a loop to take its failure");
    private final Tasklet<?> producer;
    private @Nullable Throwable failure;
    private boolean cutShort;
    private boolean closed;
    /** Values are taken from the channel many at a time, which costs far less. */
    private Object[] taken = {};

    private int position;

    Generator(int buffer, Producer<T, ?> body) {
        this.values = new Channel<>(buffer).named("generator");
        this.producer = Scope.spawnHelper(Fiber.current("A generator"), Weft.callable(() -> produce(body)))
                .startEvenIfKilled();
    }

    /**
     * A generator whose producer is at most one value ahead. Does not switch.
     *
     * @throws X not here, but in the loop; it is declared so that a {@code catch} around the loop can name it
     */
    public static <T extends @Nullable Object, X extends Exception> Generator<T> of(Producer<T, X> producer) throws X {
        return of(0, producer);
    }

    /** Like {@link #of(Producer)}, but the producer hands over up to {@code buffer} values at a time, which is faster. */
    public static <T extends @Nullable Object, X extends Exception> Generator<T> of(int buffer, Producer<T, X> producer)
            throws X {
        return new Generator<>(buffer, producer);
    }

    /** Every iterator goes on where the last one stopped. It is {@code hasNext} that waits. */
    @Override
    public Iterator<T> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return advance();
            }

            @Override
            @SuppressWarnings({"unchecked", "NullAway"}) // Only the producer's values are sent, and NULL for its nulls.
            public T next() {
                if (!advance()) {
                    throw new NoSuchElementException("The generator has ended");
                }
                Object value = taken[position];
                taken[position++] = NULL;
                return value == NULL ? null : (T) value;
            }
        };
    }

    /** Kills the producer, and waits until its {@code finally} blocks have run. Values not yet taken are dropped. */
    @Override
    public void close() {

        closed = true;
        position = taken.length;
        producer.kill();
        if (producer.isAlive()) {
            Weft.shield(producer::awaitEnd);
        }
        throwFailure();
    }

    private boolean advance() {
        return position < taken.length || (!closed && takeMore());
    }

    private boolean takeMore() {

        Object[] more = values.receiveAllAtHand();
        taken = position == taken.length
                ? more
                : Stream.concat(Arrays.stream(taken).skip(position), Arrays.stream(more))
                        .toArray(); // Two loops share it.
        position = 0;
        if (taken.length == 0) {
            throwFailure();
            checkWhole();
        }
        return taken.length > 0;
    }

    private void checkWhole() {
        if (cutShort && !closed) {
            Fiber.current("A generator").exitIfCancelled(); // What killed the producer may be killing the loop too.
            throw new CancellationException("The generator's scope has ended, and killed its producer");
        }
    }

    private void throwFailure() {
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            failureUnclaimed.wakeAll();
            throw Outcome.rethrow(thrown);
        }
    }

    private void produce(Producer<T, ?> body) {
        Fiber fiber = Fiber.current("A generator");
        try (values) {
            fiber.exitIfCancelled();
            Weft.scope(() -> body.produce(value -> values.send(value == null ? NULL : value)));
        } catch (Throwable thrown) {
            failure = fiber.cancellation().failureIn(thrown);
            cutShort = failure == null;
        }
        try {
            if (failure != null) {
                fiber.await(failureUnclaimed.place());
            }
        } catch (TaskletExit _) {
            if (!closed) {
                cutShort = true;
                fiber.cancellation().noteFailure(failure);
                throwFailure();
            }
        }
    }
}
