package weft.hub;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The selector on which a platform thread waits, which spares it a hand-over from another thread.
 *
 * <p>It stays registered with the socket that its thread last waited on, and closes with that socket. So it costs
 * nothing between waits, and a thread that dies leaves nothing behind that its socket does not.
 */
final class PrivateSelector implements Descriptor.Registration {
    /** Each selector takes two descriptors that the JDK's sockets would not, so only so many threads get one. */
    private static final Semaphore ALLOWANCE = new Semaphore(128);

    private static final ThreadLocal<@Nullable PrivateSelector> OWN = new ThreadLocal<>();

    private final Selector selector;

    @GuardedBy("this")
    private @Nullable Descriptor watched;

    @GuardedBy("this")
    private @Nullable SelectionKey key;

    @GuardedBy("this")
    private boolean inUse = true;

    private PrivateSelector(Selector selector) {
        this.selector = selector;
    }

    /** Waits, ignoring interrupts. Returns false at once if this thread cannot have a selector. */
    static boolean await(Descriptor descriptor, int operation, long timeoutNanos) throws IOException {
        PrivateSelector own = OWN.get();
        if (own == null || !own.claim()) {
            own = open();
            OWN.set(own);
        }
        if (own == null) {
            return false;
        }
        boolean interrupted = Thread.interrupted();
        try {
            own.watch(descriptor, operation);
            if (descriptor.isOpen()) {
                own.selector.select(_ -> {}, timeoutNanos < Timers.FOREVER ? Math.ceilDiv(timeoutNanos, 1_000_000) : 0);
            }
        } catch (CancelledKeyException _) {
            // The channel has closed itself, as the caller is about to find.
        } finally {
            own.putDown();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return true;
    }

    @Override
    public Object owner() {
        return this;
    }

    @Override
    public synchronized void wake() {
        if (inUse) {
            selector.wakeup();
        } else {
            closeIfUnneeded();
        }
    }

    private static @Nullable PrivateSelector open() {
        if (!ALLOWANCE.tryAcquire()) {
            return null;
        }
        try {
            return new PrivateSelector(Selector.open());
        } catch (IOException _) { // Out of descriptors. A read must work all the same.
            ALLOWANCE.release();
            return null;
        }
    }

    private synchronized boolean claim() {
        inUse = selector.isOpen();
        return inUse;
    }

    private synchronized void putDown() {
        inUse = false;
        closeIfUnneeded();
    }

    private synchronized void watch(Descriptor descriptor, int operation) throws IOException {
        if (descriptor == watched && key != null) {
            key.interestOps(operation);
            return;
        }
        if (key != null) {
            key.cancel();
            key = null;
            selector.selectNow();
        }
        letGo();
        descriptor.register(this);
        watched = descriptor;
        key = descriptor.channel().register(selector, operation);
    }

    @GuardedBy("this")
    private void closeIfUnneeded() {
        if (selector.isOpen() && (watched == null || !watched.isOpen())) {
            try {
                selector.close();
            } catch (IOException _) {
                // Its descriptors are gone all the same.
            }
            ALLOWANCE.release();
            key = null;
            letGo();
        }
    }

    @GuardedBy("this")
    private void letGo() {
        if (watched != null) {
            watched.deregister(this);
            watched = null;
        }
    }
}
