package weft;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Home;
import weft.hub.Hub;
import weft.hub.Ring;

/**
 * Carries values from tasklets to tasklets, in order. Waiting senders and receivers are served first come, first
 * served. A kill or a time-out never loses or repeats a value: a send that throws was not received.
 *
 * <p>A channel belongs to the first hub that uses it, for as long as that hub runs.
 *
 * @param <T> the values, which cannot be null
 */
public final class Channel<T> implements Iterable<T>, AutoCloseable {
    private static final int SPARE_CALLS_PER_TURN = 100_000;

    private final Home home = new Home();
    private final int capacity;
    private final ArrayDeque<T> buffer = new ArrayDeque<>(0);
    private final Ring<Waiter> senders = new Ring<>();
    private final Ring<Waiter> receivers = new Ring<>();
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
    }

    /**
     * Waits until a receiver or the buffer has taken the value. On a rendezvous channel, a receiver that was waiting
     * runs next, and the sender goes to the back of the run queue.
     *
     * @throws ChannelClosedException if the channel is closed first
     */
    public void send(T value) {
        Objects.requireNonNull(value, "A channel cannot carry null");
        Fiber fiber = enter();
        if (closed) {
            throw new ChannelClosedException(this);
        }
        Waiter receiver = receivers.first();
        if (receiver != null && capacity == 0) {
            receiver.value = value;
            receiver.fireFirst();
            fiber.yieldTurn();
        } else if (receiver != null) {
            receiver.value = value;
            receiver.fire();
        } else if (buffer.size() < capacity) {
            buffer.add(value);
        } else {
            Waiter sender = new Waiter(senders, value);
            fiber.await(sender);
            if (sender.value != null) {
                throw new ChannelClosedException(this);
            }
        }
    }

    /**
     * Waits for a value. If one is there, the receiver goes on without a switch.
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

    /** Refuses further sends, and wakes every waiter. Buffered values can still be received. Does not switch. */
    @Override
    public void close() {
        home.enter(this);
        closed = true;
        receivers.toList().forEach(Clause::fire);
        senders.toList().forEach(Clause::fire);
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
        return "Channel@" + Integer.toHexString(hashCode());
    }

    private Fiber enter() {
        Fiber fiber = home.enter(this);
        if (capacity > 0) {
            // A tasklet that feeds itself never has to wait. To fill the buffer and drain it once is not yet that.
            fiber.shareHub(2L * Math.min(capacity, 1 << 24) + SPARE_CALLS_PER_TURN);
        }
        fiber.exitIfCancelled();
        return fiber;
    }

    private @Nullable T receiveOrNull() {
        Fiber fiber = enter();
        T value = buffer.poll();
        Waiter sender = senders.first();
        if (sender != null) {
            T sent = Objects.requireNonNull(sender.value);
            sender.value = null;
            sender.fire();
            if (value == null) {
                return sent;
            }
            buffer.add(sent);
        }
        if (value != null || closed) {
            return value;
        }
        Waiter receiver = new Waiter(receivers, null);
        fiber.await(receiver);
        return receiver.value;
    }

    /** A sender holds its value until it is taken; a receiver holds none until it is given one. */
    private final class Waiter extends Clause {
        private final Ring<Waiter> queue;
        private @Nullable T value;

        Waiter(Ring<Waiter> queue, @Nullable T value) {
            this.queue = queue;
            this.value = value;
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
