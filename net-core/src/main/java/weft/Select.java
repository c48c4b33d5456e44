package weft;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Timers;

/**
 * Waits for the first of several sends, receives and a time-out. Exactly one of them happens, and its handler makes the
 * result.
 *
 * {@snippet :
 * String news = new Select<String>()
 *         .receive(orders, order -> "an order for " + order)
 *         .send(plate, "egg", () -> "served")
 *         .timeout(Duration.ofSeconds(1), () -> "nothing")
 *         .await();
 * }
 *
 * <p>Of those that are ready at once, the first listed wins. A select can be awaited many times.
 *
 * @param <R> what the handlers return
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class Select<R extends @Nullable Object> {
    private final List<Case<R>> cases = new ArrayList<>();
    private @Nullable Timeout<R> timeout;

    /** A select with no case yet. */
    public Select() {}

    /** Adds a receive. If the channel is closed and empty, {@link #await} throws {@link ChannelClosedException}. */
    public <T> Select<R> receive(Channel<T> channel, Function<? super T, ? extends R> onValue) {
        return receive(channel, onValue, () -> {
            throw new ChannelClosedException(channel);
        });
    }

    /** Adds a receive, with a handler for a channel that is closed and empty. */
    public <T> Select<R> receive(
            Channel<T> channel, Function<? super T, ? extends R> onValue, Supplier<? extends R> onClosed) {
        cases.add(new Receive<T, R>(channel, onValue, onClosed));
        return this;
    }

    /** Adds a send. If the channel is closed, {@link #await} throws {@link ChannelClosedException}. */
    public <T> Select<R> send(Channel<T> channel, T value, Supplier<? extends R> onSent) {
        cases.add(new Send<R>(channel, Channel.checked(value), onSent));
        return this;
    }

    /** Sets the time-out, which counts from each {@link #await}. With zero, the other tasklets get one turn. */
    public Select<R> timeout(Duration limit, Supplier<? extends R> onTimeout) {
        if (timeout != null) {
            throw new IllegalStateException("A select can have only one time-out");
        }
        timeout = new Timeout<R>(Timers.nanos(limit), onTimeout);
        return this;
    }

    /** Waits until one case has happened, and returns what its handler does. If it is killed first, none has. */
    public R await() {
        if (cases.isEmpty() && timeout == null) {
            throw new IllegalStateException("A select with no case would wait for ever");
        }
        Fiber fiber = Fiber.current("Select.await");
        for (Case<R> each : cases) {
            each.channel().enter(); // This may switch, so it comes before any case is found not ready.
        }
        for (Case<R> each : cases) {
            Supplier<? extends R> handler = each.attempt(fiber);
            if (handler != null) {
                return handler.get();
            }
        }
        return awaitFirst(fiber);
    }

    private R awaitFirst(Fiber fiber) {
        Timeout<R> limit = timeout;
        Clause chain = limit == null ? null : fiber.hub().timers().after(limit.nanos);
        List<Channel<?>.Waiter> waiters = new ArrayList<>(cases.size());
        cases.forEach(each -> waiters.add(each.waiter()));
        for (Clause waiter : waiters.reversed()) {
            chain = waiter.or(chain);
        }
        Clause winner = fiber.await(Objects.requireNonNull(chain));
        for (int i = 0; i < waiters.size(); i++) {
            if (winner.equals(waiters.get(i))) {
                return cases.get(i).finish(waiters.get(i));
            }
        }
        return Objects.requireNonNull(limit).handler.get();
    }

    private record Timeout<R extends @Nullable Object>(long nanos, Supplier<? extends R> handler) {}

    private interface Case<R extends @Nullable Object> {
        Channel<?> channel();

        /** Makes the case happen if that takes no wait, and then returns its handler. */
        @Nullable
        Supplier<? extends R> attempt(Fiber fiber);

        Channel<?>.Waiter waiter();

        /** Runs the handler, when the waiter has fired. */
        R finish(Channel<?>.Waiter waiter);
    }

    private record Receive<T, R extends @Nullable Object>(
            Channel<T> channel, Function<? super T, ? extends R> onValue, Supplier<? extends R> onClosed)
            implements Case<R> {
        @Override
        public @Nullable Supplier<? extends R> attempt(Fiber fiber) {
            Object item = channel.poll(fiber);
            return item != null || channel.isClosed() ? () -> handle(item) : null;
        }

        @Override
        public Channel<?>.Waiter waiter() {
            return channel.receiver();
        }

        @Override
        public R finish(Channel<?>.Waiter waiter) {
            return handle(waiter.item);
        }

        private R handle(@Nullable Object item) {
            return item == null ? onClosed.get() : onValue.apply(channel.open(item));
        }
    }

    private record Send<R extends @Nullable Object>(Channel<?> channel, Object value, Supplier<? extends R> onSent)
            implements Case<R> {
        @Override
        public @Nullable Supplier<? extends R> attempt(Fiber fiber) {
            return channel.offer(fiber, value) ? onSent : null;
        }

        @Override
        public Channel<?>.Waiter waiter() {
            return channel.sender(value);
        }

        @Override
        public R finish(Channel<?>.Waiter waiter) {
            waiter.checkSent();
            return onSent.get();
        }
    }
}
