package weft.hub;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One daemon thread that watches sockets for the threads that have neither a hub nor a selector to do so. */
public final class SharedPoller {
    private static volatile @Nullable Poller started;

    private SharedPoller() {}

    /** Starts the poller now, while there are descriptors to be had for it. */
    public static void start() throws IOException {
        poller();
    }

    /** Parks until the socket may be ready, the time is up, or the thread is interrupted. */
    static void await(Descriptor descriptor, int operation, long timeoutNanos) throws IOException {
        Poller poller = poller();
        Waiter waiter = new Waiter();
        poller.submit(() -> {
            try {
                poller.watch(descriptor).listen(operation, waiter);
            } catch (ClosedChannelException _) {
                waiter.run();
            }
        });
        waiter.park(timeoutNanos);
    }

    static void awaitUninterruptibly(Descriptor descriptor, int operation, long timeoutNanos) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            await(descriptor, operation, timeoutNanos);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Poller poller() throws IOException {
        Poller poller = started;
        return poller != null ? poller : startOnce();
    }

    private static synchronized Poller startOnce() throws IOException {
        if (started == null) {
            Poller poller = new Poller(SelectorProvider.provider());
            Thread.ofPlatform()
                    .name("weft-poller")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .start(() -> pollForever(poller));
            started = poller;
        }
        return started;
    }

    private static void pollForever(Poller poller) {
        try (poller) {
            while (true) {
                Thread.interrupted(); // A set flag would make the selector spin.
                poller.poll(Timers.FOREVER);
            }
        } catch (IOException e) {
            System.getLogger("weft").log(Level.ERROR, "The shared socket poller has failed", e);
        }
    }

    private static final class Waiter implements Runnable {
        private volatile @Nullable Thread parked = Thread.currentThread();

        @Override
        public void run() {
            Thread thread = parked;
            parked = null;
            LockSupport.unpark(thread);
        }

        void park(long timeoutNanos) {
            long deadline = System.nanoTime() + timeoutNanos;
            long left = timeoutNanos;
            while (parked != null && left > 0 && !Thread.currentThread().isInterrupted()) {
                if (timeoutNanos >= Timers.FOREVER) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, left);
                    left = deadline - System.nanoTime();
                }
            }
            parked = null;
        }
    }
}
