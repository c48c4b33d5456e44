package weft;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Home;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Ring;
import weft.hub.Timers;

/**
 * Carries values from tasklets to tasklets, in order. Waiting senders and receivers are served first come, first
 * served. A kill or a time-out never loses or repeats a value: a send that throws was not received.
 *
 * <p>A channel belongs to the first hub that uses it, for as long as that hub runs. To wait on several, use
 * {@link Select}.
 *
 * @param <T> the values, which cannot be null
 */
public final class Channel<T> implements Iterable<T>, AutoCloseable {
    /** Who runs first when a call finds its partner waiting. The other goes to the back of the run queue. */
    public enum Preference {
        /** The default on a rendezvous channel. */
        RECEIVER,
        SENDER,
        /** Whichever is running goes on. The default on a buffered channel. */
        NONE
    }

    /** An item that the receiver throws. Any other item is a value. */
    private record Thrown(Throwable exception) {}

    private static final int SPARE_CALLS_PER_TURN = 100_000;

    private final Home home = new Home();
    private final int capacity;
    private final ArrayDeque<Object> buffer = new ArrayDeque<>(0);
    private final Ring<Waiter> senders = new Ring<>();
    private final Ring<Waiter> receivers = new Ring<>();
    private Preference preference;
    private @Nullable String name;
    private boolean closed;

    /** A rendezvous channel: each send waits for its receive. */
    public Channel() {
        this(0);
    }

    /** A channel that holds up to {@code capacity} values that nobody has received yet. */
    public Channel(int capacity) {
        if (capacity < 0) {
            throw new IllegalArgumentException("A channel's capacity cannot be negative: " + capacity);
        }
        this.capacity = capacity;
        this.preference = capacity == 0 ? Preference.RECEIVER : Preference.NONE;
    }

    /** Names the channel, for reports. Returns this channel. */
    public Channel<T> named(String name) {
        this.name = name;
        return this;
    }

    /** Returns this channel. */
    public Channel<T> prefer(Preference preference) {
        this.preference = Objects.requireNonNull(preference);
        return this;
    }

    /**
     * Waits until a receiver or the buffer has taken the value.
     *
     * @throws ChannelClosedException if the channel is closed first
     */
    public void send(T value) {
        sendItem(checked(value));
    }

    /** Sends each value in turn. Other senders' values may come in between. */
    public void sendAll(Iterable<? extends T> values) {
        values.forEach(this::send);
    }

    /** Like {@link #send}, but whoever receives this throws it, unwrapped even if it is checked. */
    public void sendException(Exception exception) {
        sendItem(new Thrown(Objects.requireNonNull(exception)));
    }

    /**
     * Waits for a value.
     *
     * @throws ChannelClosedException if the channel is closed and has no value left
     */
    public T receive() {
        T value = receiveOrNull();
        if (value == null) {
            throw new ChannelClosedException(this);
        }
        return value;
    }

    /**
     * Waits for one value, and then for up to {@code linger} until there are {@code most}. A close, a kill, a time-out
     * or a sent exception ends the batch early, and takes effect at the next call, so no value is lost.
     *
     * @return the values in order; none only if the channel is closed and has no value left
     */
    public List<T> receiveBatch(int most, Duration linger) {
        if (most < 1) {
            throw new IllegalArgumentException("A batch must have room for at least 1 value, not " + most);
        }
        List<T> batch = new ArrayList<>();
        long lingerNanos = Math.max(0, Timers.nanos(linger));
        T first = receiveOrNull();
        if (first == null) {
            return batch;
        }
        batch.add(first);
        Fiber fiber = home.enter(this);
        Timers clock = fiber.hub().timers();
        long start = clock.now();
        while (batch.size() < most) {
            Object item = poll(fiber);
            long left = lingerNanos - (clock.now() - start);
            if (item == null && !closed && left > 0) {
                Waiter receiver = receiver();
                fiber.awaitUnlessCancelled(receiver.or(clock.after(left)));
                item = receiver.item;
            }
            if (item == null) {
                break;
            }
            if (item instanceof Thrown) {
                putBack(item);
                break;
            }
            batch.add(open(item));
        }
        return batch;
    }

    /** Refuses further sends, and wakes every waiter. Buffered values can still be received. Does not switch. */
    @Override
    public void close() {
        home.enter(this);
        closed = true;
        receivers.toList().forEach(Clause::fire);
        senders.toList().forEach(Clause::fire);
    }

    /** Whether {@link #close} has been called. There may still be values to receive. */
    boolean isClosed() {
        home.enter(this);
        return closed;
    }

    /** The number of waiting senders minus the number of waiting receivers. */
    public int balance() {
        home.enter(this);
        return senders.size() - receivers.size();
    }

    /** Receives until the channel is closed and empty. It is {@code hasNext} that waits. */
    @Override
    public Iterator<T> iterator() {
        return new Iterator<>() {
            private @Nullable T next;

            @Override
            public boolean hasNext() {
                if (next == null) {
                    next = receiveOrNull();
                }
                return next != null;
            }

            @Override
            public T next() {
                T value = hasNext() ? next : null;
                if (value == null) {
                    throw new NoSuchElementException(Channel.this + " is closed");
                }
                next = null;
                return value;
            }
        };
    }

    @Override
    public String toString() {
        return name == null ? "Channel@" + Integer.toHexString(hashCode()) : "Channel '" + name + "'";
    }

    static <T> T checked(T value) {
        return Objects.requireNonNull(value, "A channel cannot carry null");
    }

    /** Waits for a value, and adds those in the buffer. Only for a channel that carries no exceptions. */
    Object[] receiveAllAtHand() {
        T first = receiveOrNull();
        if (first != null) {
            buffer.addFirst(first);
        }
        Object[] values = buffer.toArray();
        buffer.clear();
        return values;
    }

    /** Returns null once the channel is closed and empty. */
    private @Nullable T receiveOrNull() {
        Fiber fiber = enter();
        Object item = poll(fiber);
        if (item == null && !closed) {
            Waiter receiver = receiver();
            fiber.await(receiver);
            item = receiver.item;
        }
        return item == null ? null : open(item);
    }

    /** Sends if that takes no wait. */
    boolean offer(Fiber fiber, Object item) {
        if (closed) {
            throw new ChannelClosedException(this);
        }
        Waiter receiver = receivers.first();
        if (receiver != null) {
            receiver.item = item;
            wake(receiver, fiber, Preference.RECEIVER);
            return true;
        }
        return buffer.size() < capacity && buffer.add(item);
    }

    /** Receives an item if that takes no wait. */
    @Nullable
    Object poll(Fiber fiber) {
        Object item = buffer.poll();
        Waiter sender = senders.first();
        if (sender == null || (item != null && buffer.size() >= capacity)) {
            return item;
        }
        Object sent = Objects.requireNonNull(sender.item);
        sender.item = null;
        if (item != null) {
            buffer.add(sent);
        }
        wake(sender, fiber, Preference.SENDER);
        return item == null ? sent : item;
    }

    @SuppressWarnings("unchecked") // Every item but a Thrown came in as a T.
    T open(Object item) {
        if (item instanceof Thrown(Throwable exception)) {
            throw Outcome.rethrow(exception);
        }
        return (T) item;
    }

    Waiter sender(Object item) {
        return new Waiter(senders, item);
    }

    Waiter receiver() {
        return new Waiter(receivers, null);
    }

    /** Checks the caller, and may switch. */
    Fiber enter() {
        Fiber fiber = home.enter(this);
        // A tasklet that feeds itself never has to wait. To fill the buffer and drain it once is not yet that.
        fiber.shareHub(2L * Math.min(capacity, 1 << 24) + SPARE_CALLS_PER_TURN);
        fiber.exitIfCancelled();
        return fiber;
    }

    private void sendItem(Object item) {
        Fiber fiber = enter();
        if (!offer(fiber, item)) {
            Waiter sender = sender(item);
            fiber.await(sender);
            sender.checkSent();
        }
    }

    private void wake(Waiter partner, Fiber caller, Preference partnersRole) {
        if (preference == partnersRole) {
            partner.fireFirst();
            caller.yieldTurn();
        } else {
            partner.fire();
        }
    }

    /** Makes the item the next to be received, even if that overfills the buffer. */
    private void putBack(Object item) {
        Waiter receiver = receivers.first();
        if (receiver == null) {
            buffer.addFirst(item);
        } else {
            receiver.item = item;
            receiver.fire();
        }
    }

    /** A sender holds its item until it is taken; a receiver holds none until it is given one. */
    final class Waiter extends Clause {
        private final Ring<Waiter> queue;

        @Nullable
        Object item;

        private Waiter(Ring<Waiter> queue, @Nullable Object item) {
            this.queue = queue;
            this.item = item;
        }

        void checkSent() {
            if (item != null) {
                throw new ChannelClosedException(Channel.this);
            }
        }

        @Override
        protected void link(Hub hub) {
            queue.add(this);
        }

        @Override
        protected void unlink() {
            queue.remove(this);
        }

        @Override
        public String toString() {
            return (queue == senders ? "a send to " : "a receive from ") + Channel.this;
        }
    }
}
