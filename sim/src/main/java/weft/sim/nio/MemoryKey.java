package weft.sim.nio;

import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;

/** A channel's place on a {@link MemorySelector}. */
final class MemoryKey extends AbstractSelectionKey {
    /** A channel, as its key sees it. */
    interface Source {
        int readyOperations();

        Gate gate();
    }

    final Source source;
    boolean isCandidate;
    int ready;

    private final MemorySelector selector;
    private final SelectableChannel channel;
    private final int hash;
    private int interest;
    /** The interest as the selector knows it, which misses a change while it waits. */
    private int watched;

    MemoryKey(MemorySelector selector, SelectableChannel channel, int hash) {
        this.selector = selector;
        this.channel = channel;
        this.source = (Source) channel;
        this.hash = hash;
    }

    void changed() {
        if (watched != 0) {
            selector.lookAt(this);
        }
    }

    void applyInterest() {
        watched = interest;
        changed();
    }

    int readyNow() {
        return isValid() ? source.readyOperations() & watched & interest : 0;
    }

    @Override
    public SelectableChannel channel() {
        return channel;
    }

    @Override
    public Selector selector() {
        return selector;
    }

    @Override
    public int interestOps() {
        checkValid();
        return interest;
    }

    @Override
    public SelectionKey interestOps(int operations) {
        checkValid();
        if ((operations & ~channel.validOps()) != 0) {
            throw new IllegalArgumentException("Invalid operations for this channel: " + operations);
        }
        if (operations != interest) {
            selector.requireInside("SelectionKey.interestOps");
            interest = operations;
            selector.interestChanged(this);
        }
        return this;
    }

    @Override
    public int readyOps() {
        checkValid();
        return ready;
    }

    @Override
    @SuppressWarnings("EqualsHashCode") // Equality is identity.
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return "the key of " + channel;
    }

    private void checkValid() {
        if (!isValid()) {
            throw new CancelledKeyException();
        }
    }
}
