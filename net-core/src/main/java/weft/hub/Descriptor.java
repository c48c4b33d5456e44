package weft.hub;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking channel that belongs to no hub: any number of selectors may watch it, and any thread may use or close
 * it.
 *
 * <p>To close a channel that is registered would take each selector's locks, and would leave the socket open until each
 * has run again. So the descriptor counts its users (the owner, each selector, each call in progress), and the last to
 * leave closes the channel, alone. Nothing here locks, since bare carriers are among those users.
 */
public final class Descriptor {
    /** A selector's hold on a descriptor. */
    public interface Registration {
        Object owner();

        /** Ends the waits on this selector, which lets go if the descriptor is closed. Thread-safe. */
        void wake();

        /** Whether the selector has not run since {@link #markStalled}. */
        default boolean isStalled() {
            return false;
        }

        default void markStalled() {}
    }

    private static final int CLOSED = Integer.MIN_VALUE;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final SelectableChannel channel;
    private final @Nullable Grace grace = Grace.ofCaller();
    private final AtomicInteger users = new AtomicInteger(1);
    private final AtomicReference<List<Registration>> registrations = new AtomicReference<>(List.of());
    private volatile @Nullable Signal othersGone;

    /** Takes the channel over, and closes it on failure. */
    public Descriptor(SelectableChannel channel) throws IOException {
        this.channel = channel;
        try {
            channel.configureBlocking(false);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    public boolean isOpen() {
        return users.get() > 0;
    }

    /** Keeps the channel open until {@link #release}. */
    public void retain() throws ClosedChannelException {
        int count;
        do {
            count = users.get();
            if (count <= 0) {
                throw new ClosedChannelException();
            }
        } while (!users.compareAndSet(count, count + 1));
    }

    public void release() {
        int count = users.decrementAndGet();
        if (count == CLOSED) {
            closeChannel();
        } else if (count == CLOSED + 1 && othersGone != null) {
            othersGone.raise();
        }
    }

    /** Ends every wait on this descriptor, which may find that it has to wait again. */
    public void wakeWaiters() {
        registrations().forEach(Registration::wake);
    }

    /** Ends every wait, and refuses further use. The channel closes as soon as the selectors have let go. */
    public void close() {
        if (markClosed()) {
            wakeWaiters();
            release();
        }
    }

    /**
     * Like {@link #close}, but waits for the selectors, and then gives {@code closer} the job of closing the channel. So
     * the port is free, and the peer has been told, when this returns. May switch.
     *
     * <p>A hub that is stalled is waited for once, and briefly. It closes the channel when it gets to it.
     */
    public void closeAndWait(Executor closer) {
        if (!markClosed()) {
            return;
        }
        try {
            Signal signal = new Signal("a socket to close");
            othersGone = signal;
            wakeWaiters();
            if (users.get() != CLOSED + 1
                    && registrations().stream().noneMatch(Registration::isStalled)
                    && !signal.await(PATIENCE_NANOS)) {
                registrations().forEach(Registration::markStalled);
            }
        } catch (PinnedException _) {
            // The caller's own hub cannot run.
        } finally {
            closer.execute(this::release);
        }
    }

    SelectableChannel channel() {
        return channel;
    }

    void register(Registration registration) throws ClosedChannelException {
        retain();
        registrations.updateAndGet(current -> {
            List<Registration> changed = new ArrayList<>(current);
            changed.add(registration);
            return List.copyOf(changed);
        });
    }

    /** To be called when the selector has dropped its key. Does nothing the second time. */
    void deregister(Registration registration) {
        List<Registration> before = registrations.getAndUpdate(current -> {
            List<Registration> changed = new ArrayList<>(current);
            changed.remove(registration);
            return List.copyOf(changed);
        });
        if (before.contains(registration)) {
            release();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Registration registrationOf(Object owner) {
        List<Registration> all = registrations();
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).owner() == owner) {
                return all.get(i);
            }
        }
        return null;
    }

    private List<Registration> registrations() {
        return Objects.requireNonNull(registrations.get());
    }

    private boolean markClosed() {
        return users.getAndUpdate(count -> count | CLOSED) > 0;
    }

    private void closeChannel() {
        try {
            channel.close();
        } catch (IOException _) {
            // The descriptor is gone whatever close(2) says, and its owner may be too.
        }
    }

    /** The grace in which it was opened, if any. */
    @Nullable
    Grace grace() {
        return grace;
    }
}
