package weft.hub;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.jspecify.annotations.Nullable;

/**
 * One poller's interest in one descriptor, with room for one reader and one writer.
 *
 * <p>Read interest stays set after its listener has been told, since the next wait nearly always comes before the next
 * data. It is cleared only when data arrives that nobody waits for. That saves two system calls per request.
 */
public final class Watch extends Ring.Node implements Descriptor.Registration {
    private static final int INBOUND = OP_READ | OP_ACCEPT;
    private static final int OUTBOUND = OP_WRITE | OP_CONNECT;

    private final Poller poller;
    private final Descriptor descriptor;
    private @Nullable SelectionKey key;
    private @Nullable Runnable reader;
    private @Nullable Runnable writer;
    private int interest;
    private boolean changePending;
    private boolean gone;

    Watch(Poller poller, Descriptor descriptor) {
        this.poller = poller;
        this.descriptor = descriptor;
    }

    /** The hub's watch on the descriptor. */
    public static Watch of(Hub hub, Descriptor descriptor) throws ClosedChannelException {
        return hub.poller().watch(descriptor);
    }

    /**
     * Has {@code listener} run once, on the bare carrier, when {@code operation} may succeed or the descriptor closes.
     */
    public void listen(int operation, Runnable listener) {
        if ((operation & INBOUND) != 0) {
            reader = listener;
            setInterest(interest | operation);
        } else {
            writer = listener;
            setInterest((interest & INBOUND) | operation);
        }
        if (!descriptor.isOpen()) {
            noteChange();
        }
    }

    @Override
    public Object owner() {
        return poller;
    }

    @Override
    public void wake() {
        Fiber caller = Fiber.currentOrNull();
        if (caller != null && caller.hub().poller() == poller) {
            tellAll();
        } else {
            poller.submit(this::tellAll);
        }
    }

    @Override
    public boolean isStalled() {
        return poller.stalled;
    }

    @Override
    public void markStalled() {
        poller.stalled = true;
    }

    /** Forgets the listener, unless another has taken its place. */
    @SuppressWarnings("ReferenceEquality")
    void stopListening(Runnable listener) {
        if (reader == listener) {
            reader = null;
        } else if (writer == listener) {
            writer = null;
        }
    }

    Descriptor descriptor() {
        return descriptor;
    }

    /** Brings the key up to date. Returns false if the channel has closed, and the key is cancelled. */
    boolean apply(Selector selector) {
        changePending = false;
        try {
            if (descriptor.isOpen()) {
                if (key == null) {
                    key = descriptor.channel().register(selector, interest, this);
                } else {
                    key.interestOps(interest);
                }
                return true;
            }
        } catch (ClosedChannelException | CancelledKeyException _) {
            // A channel closes itself when its connect fails.
        }
        if (key != null) {
            key.cancel();
        }
        gone = true;
        tell(INBOUND | OUTBOUND);
        return false;
    }

    void selected(SelectionKey selected) {
        int ready;
        try {
            ready = selected.readyOps();
        } catch (CancelledKeyException _) {
            ready = INBOUND | OUTBOUND;
        }
        setInterest(interest & ~(ready & (reader == null ? INBOUND | OUTBOUND : OUTBOUND)));
        tell(ready);
    }

    private void tellAll() {
        if (!descriptor.isOpen() && !gone) {
            noteChange();
        }
        tell(INBOUND | OUTBOUND);
    }

    private void tell(int ready) {
        if ((ready & INBOUND) != 0 && reader != null) {
            Runnable listener = reader;
            reader = null;
            listener.run();
        }
        if ((ready & OUTBOUND) != 0 && writer != null) {
            Runnable listener = writer;
            writer = null;
            listener.run();
        }
    }

    private void setInterest(int wanted) {
        if (interest != wanted) {
            interest = wanted;
            noteChange();
        }
    }

    void noteChange() {
        if (!changePending) {
            changePending = true;
            poller.noteChange(this);
        }
    }
}
