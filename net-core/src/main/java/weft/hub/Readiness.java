package weft.hub;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import weft.sandbox.Sandbox;

/**
 * Waits for a socket, from any kind of thread.
 *
 * <pre>
 * caller              waits on                  an interrupt
 * tasklet             its hub's selector        ends the wait, as a kill does
 * pinned tasklet      the shared poller         is kept for later
 * virtual thread      the shared poller         ends the wait
 * platform thread     a selector of its own     is kept for later
 * </pre>
 *
 * <p>A time-out ends the wait of a platform thread too.
 */
public final class Readiness {
    /** A time-out that never comes. */
    public static final long FOREVER = Timers.FOREVER;

    /**
     * The operation to await for a connect. A selector that is asked for OP_CONNECT alone spins once another thread has
     * finished the connect.
     */
    public static final int CONNECTED = SelectionKey.OP_CONNECT | SelectionKey.OP_WRITE;

    private static final int POLLS_PER_TURN = 256;

    private Readiness() {}

    /**
     * Returns when {@code operation}, one of {@link SelectionKey}'s, is worth trying again: the
     * socket may be ready, or closed, or the time may be up.
     *
     * @throws InterruptedIOException with the interrupt flag set, where an interrupt ends the wait
     */
    public static void await(Descriptor descriptor, int operation, long timeoutNanos) throws IOException {
        Thread thread = Thread.currentThread();
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null && ThreadCancellation.isActive()) {
            long grace = Grace.nanosLeft(descriptor);
            if (grace <= 0) {
                thread.interrupt(); // It may have been swallowed, and Socket goes by it.
                throw new InterruptedIOException();
            }
            SharedPoller.awaitUninterruptibly(descriptor, operation, Math.min(grace, timeoutNanos));
        } else if (!thread.isVirtual()) {
            if (!PrivateSelector.await(descriptor, operation, timeoutNanos)) {
                SharedPoller.awaitUninterruptibly(descriptor, operation, timeoutNanos);
            }
        } else if (fiber != null) {
            awaitOnHub(fiber, descriptor, operation, timeoutNanos);
        } else {
            SharedPoller.await(descriptor, operation, timeoutNanos);
            if (thread.isInterrupted()) {
                throw new InterruptedIOException();
            }
        }
    }

    /**
     * To be called before a socket call that may not have to wait. It makes a tasklet whose socket is always ready take
     * turns with the others, and lets a kill reach it, as it lets a time-out reach any other thread.
     */
    public static void shareHub() throws InterruptedIOException {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null && fiber.shareHub() && fiber.isCancelled()) {
            fiber.cancellation().interrupt();
            throw new InterruptedIOException();
        }
        if (fiber == null
                && Thread.currentThread().isInterrupted()
                && ThreadCancellation.isActive()
                && Grace.ofCaller() == null) {
            throw new InterruptedIOException();
        }
    }

    /** For a call that never waits, and that code may nevertheless poll in a loop. */
    public static void shareHubRarely() {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.shareHub(POLLS_PER_TURN);
        }
    }

    /**
     * Whether the caller may wait before it has found that it must. Not with an interrupt or a kill pending, since those
     * close a socket only if the call would block; and not where a wait costs a hand-over to another thread.
     */
    public static boolean mayWaitUnasked() {
        Thread thread = Thread.currentThread();
        Fiber fiber = Fiber.currentOrNull();
        return fiber == null ? !thread.isVirtual() : !fiber.isCancelled() && !thread.isInterrupted();
    }

    /** A clause that fires when {@code operation} may succeed, or the descriptor closes. */
    public static Clause clause(Hub hub, Descriptor descriptor, int operation) throws ClosedChannelException {
        return new Ready(hub, descriptor, operation);
    }

    private static void awaitOnHub(Fiber fiber, Descriptor descriptor, int operation, long timeoutNanos)
            throws IOException {
        Clause timeout = timeoutNanos < FOREVER ? fiber.hub().ioTimers().after(timeoutNanos) : null;
        long grace = Grace.nanosLeft(descriptor);
        try {
            if (grace > 0) {
                fiber.awaitUncancellably(new Ready(fiber.hub(), descriptor, operation)
                        .or(fiber.hub().ioTimers().after(Math.min(grace, timeoutNanos))));
            } else if (fiber.awaitInterruptibly(new Ready(fiber.hub(), descriptor, operation).or(timeout)) == null) {
                throw new InterruptedIOException();
            }
        } catch (PinnedException pinned) {
            if (Sandbox.ofCaller() != null) { // Its peer could never run.
                throw pinned;
            }
            SharedPoller.awaitUninterruptibly(descriptor, operation, timeoutNanos);
        }
    }

    private static final class Ready extends Clause implements Runnable {
        private final Watch watch;
        private final int operation;

        Ready(Hub hub, Descriptor descriptor, int operation) throws ClosedChannelException {
            this.watch = Watch.of(hub, descriptor);
            this.operation = operation;
        }

        @Override
        protected void link(Hub hub) {
            watch.listen(operation, this);
        }

        @Override
        protected void unlink() {
            watch.stopListening(this);
        }

        @Override
        protected boolean isExternal() {
            return true;
        }

        @Override
        public void run() {
            fire();
        }

        @Override
        public String toString() {
            return "a socket";
        }
    }
}
