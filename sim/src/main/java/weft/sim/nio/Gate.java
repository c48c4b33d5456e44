package weft.sim.nio;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectableChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import weft.sim.tcp.Node;

/** What every kind of channel needs: it checks a caller, has it wait, and tells waiters and selectors of a change. */
final class Gate {
    /** Makes one try, which never waits. */
    interface Writer {
        int writeWhatFits(ByteBuffer[] buffers) throws IOException;
    }

    /** A caller that has tried in vain so often is polling in a loop. */
    private static final int FREE_TRIES = 64;

    final MemoryTransport transport;
    final Node.Life host;
    final int hash;
    final List<MemoryKey> keys = new ArrayList<>(1);

    private final SelectableChannel channel;
    private final boolean interruptible;
    private final List<Thread> waiters = new ArrayList<>(0);
    private int vainTries;
    private boolean isWriting;

    /** @param interruptible false if only a virtual thread's interrupt closes the channel */
    Gate(MemoryTransport transport, Node.Life host, SelectableChannel channel, boolean interruptible) {
        this.transport = transport;
        this.host = host;
        this.hash = transport.nextHash();
        this.channel = channel;
        this.interruptible = interruptible;
    }

    void checkOpen() throws ClosedChannelException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
    }

    void checkBlocking() throws ClosedChannelException {
        checkOpen();
        if (!channel.isBlocking()) {
            throw new IllegalBlockingModeException();
        }
    }

    /** Begins a call that changes only the channel. */
    void admit(String call) throws IOException {
        checkOpen();
        transport.checkInside(call);
    }

    /** Begins a call that uses the network, and never waits. */
    void enter(String call) throws IOException {
        admit(call);
        host.check();
    }

    /** Begins a call that waits if the channel is in blocking mode. */
    void begin(String call) throws IOException {
        enter(call);
        if (channel.isBlocking()) {
            closeIfInterrupted();
        }
    }

    /**
     * Follows a try that has come to nothing, and returns whether to try again. A channel in blocking mode waits for a change.
     *
     * @param deadline from {@link MemoryTransport#deadlineAfter}
     */
    @SuppressWarnings("ThreadPriorityCheck") // The simulation is the scheduler.
    boolean awaitChange(long deadline) throws IOException {
        if (!channel.isBlocking()) {
            if (vainTries < FREE_TRIES) {
                vainTries++;
            } else {
                Thread.yield();
            }
            return false;
        }
        if (transport.hasPassed(deadline)) {
            return false;
        }
        park(deadline);
        return true;
    }

    boolean awaitChange() throws IOException {
        return awaitChange(MemoryTransport.NEVER);
    }

    /** In blocking mode it writes all, and no other write comes between its parts. */
    long write(String call, ByteBuffer[] buffers, Writer writer) throws IOException {
        begin(call);
        while (isWriting) {
            park(MemoryTransport.NEVER);
        }
        isWriting = channel.isBlocking();
        try {
            long written = 0;
            do {
                written += writer.writeWhatFits(buffers);
            } while (Buffers.remaining(buffers) > 0 && awaitChange());
            return written;
        } finally {
            if (isWriting) {
                isWriting = false;
                wakeWaiters();
            }
        }
    }

    /** The channel may have become ready for something, or closed. */
    void changed() {
        vainTries = 0;
        for (int i = 0; i < keys.size(); i++) {
            keys.get(i).changed();
        }
        wakeWaiters();
    }

    private void wakeWaiters() {
        for (int i = 0; i < waiters.size(); i++) {
            LockSupport.unpark(waiters.get(i));
        }
    }

    private void park(long deadline) throws IOException {
        Thread thread = Thread.currentThread();
        boolean keepsInterrupt = !heedsInterrupts(thread) && Thread.interrupted();
        waiters.add(thread);
        try {
            transport.park(channel, deadline);
        } finally {
            waiters.remove(thread);
            if (keepsInterrupt) {
                thread.interrupt();
            }
        }
        closeIfInterrupted();
        if (!channel.isOpen()) {
            throw new AsynchronousCloseException();
        }
        host.check();
    }

    private void closeIfInterrupted() throws IOException {
        Thread thread = Thread.currentThread();
        if (thread.isInterrupted() && heedsInterrupts(thread)) {
            channel.close();
            throw new ClosedByInterruptException();
        }
    }

    private boolean heedsInterrupts(Thread thread) {
        return interruptible || thread.isVirtual();
    }
}
