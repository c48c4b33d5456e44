package weft.hub;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A selector, and a way for other threads to reach the one thread that polls it.
 *
 * <p>Only {@link #poll} touches the selector or its keys. Fibers note what they want in a {@link Watch}, so that no
 * fiber ever queues for a lock that the selector needs.
 */
final class Poller implements Closeable {
    private static final int TASKS_PER_POLL = 1024;

    /** Set by a thread that has waited for this poller in vain, and cleared by the next poll. */
    volatile boolean stalled;

    private final Selector selector;
    private final @Nullable Pipe wakeUp;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(16);
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sleeping = new AtomicBoolean();
    private final Queue<Watch> changed = new ArrayDeque<>();
    private final Ring<Watch> watches = new Ring<>();
    private final List<Watch> leaving = new ArrayList<>();
    private final Consumer<SelectionKey> dispatch = this::dispatch;
    private boolean wakeUpPending;
    private long socketEvents;
    private volatile boolean closed;

    Poller(SelectorProvider transport) throws IOException {
        selector = transport.openSelector();
        try {
            // A real selector's own wake-up takes a lock.
            wakeUp = selector instanceof PreciseSelector ? null : transport.openPipe();
            if (wakeUp != null) {
                wakeUp.sink().configureBlocking(false);
                wakeUp.source().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            }
        } catch (IOException e) {
            selector.close();
            throw e;
        }
    }

    /** Has the polling thread run {@code task}. Thread-safe, and never blocks. */
    void submit(Runnable task) {
        if (closed) {
            return;
        }
        tasks.add(task);
        if (sleeping.get() && sleeping.compareAndSet(true, false)) {
            try {
                if (wakeUp == null) {
                    selector.wakeup();
                } else {
                    wakeUp.sink().write(ByteBuffer.allocate(1));
                }
            } catch (IOException e) {
                if (!closed) {
                    throw new UncheckedIOException("Cannot wake the hub", e);
                }
            }
        }
    }

    long socketEvents() {
        return socketEvents;
    }

    boolean hasTasks() {
        return !tasks.isEmpty();
    }

    /** This poller's watch on the descriptor, made on first use. */
    Watch watch(Descriptor descriptor) throws ClosedChannelException {
        if (descriptor.registrationOf(this) instanceof Watch known) {
            return known;
        }
        Watch watch = new Watch(this, descriptor);
        descriptor.register(watch);
        watches.add(watch);
        watch.noteChange(); // A close at this moment may have missed the registration.
        return watch;
    }

    void noteChange(Watch watch) {
        changed.add(watch);
    }

    /** Waits up to the given time for sockets or tasks, then tells the sockets' listeners and runs the tasks. */
    void poll(long timeoutNanos) throws IOException {
        if (stalled) {
            stalled = false;
        }
        // A listener that applyChanges() tells may have work for the hub, so do not sleep on it.
        boolean mayBlock = !applyChanges() && timeoutNanos > 0;
        if (mayBlock) {
            sleeping.set(true); // Publish first and look second, so that submit() sees this or we see its task.
        }
        if (!mayBlock || !tasks.isEmpty()) {
            selector.selectNow(dispatch);
        } else if (selector instanceof PreciseSelector precise) {
            precise.selectNanos(dispatch, timeoutNanos);
        } else {
            selector.select(dispatch, Math.ceilDiv(timeoutNanos, 1_000_000));
        }
        if (mayBlock) {
            sleeping.set(false);
        }
        if (wakeUpPending && wakeUp != null) {
            wakeUpPending = false;
            wakeUp.source().read(scratch.clear());
        }
        if (!leaving.isEmpty()) {
            leaving.forEach(this::forget);
            leaving.clear();
        }
        for (int i = 0; i < TASKS_PER_POLL && !tasks.isEmpty(); i++) {
            tasks.remove().run();
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        tasks.clear();
        changed.clear();
        try (var _ = wakeUp == null ? null : wakeUp.source();
                var _ = wakeUp == null ? null : wakeUp.sink()) {
            selector.close();
        } finally {
            watches.toList().forEach(this::forget);
        }
    }

    /** Returns whether any watch is leaving. Its key is gone once the selector has run again. */
    private boolean applyChanges() {
        for (Watch watch = changed.poll(); watch != null; watch = changed.poll()) {
            if (!watch.apply(selector)) {
                leaving.add(watch);
            }
        }
        return !leaving.isEmpty();
    }

    private void forget(Watch watch) {
        watches.remove(watch);
        watch.descriptor().deregister(watch);
    }

    private void dispatch(SelectionKey key) {
        if (key.attachment() instanceof Watch watch) {
            socketEvents++;
            watch.selected(key);
        } else {
            wakeUpPending = true;
        }
    }
}
