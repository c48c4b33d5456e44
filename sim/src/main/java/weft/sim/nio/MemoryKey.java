package weft.sim.nio;

import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectionKey;

/** A channel's place on the {@link MemorySelector}. For the hub. */
final class MemoryKey extends AbstractSelectionKey {
    /** A channel, as its key sees it. */
    interface Source {
        int readyOperations();

        /** It is to call {@link MemoryKey#changed} whenever it may have become ready. */
        void registeredAs(MemoryKey key);
    }

    private final MemorySelector selector;
    private final SelectableChannel channel;
    private int interest;
    private int ready;

    MemoryKey(MemorySelector selector, SelectableChannel channel) {
        this.selector = selector;
        this.channel = channel;
    }

    void changed() {
        if (interest != 0) {
            selector.lookAt(this);
        }
    }

    /** Returns whether it is ready. */
    boolean update() {
        ready = isValid() ? ((Source) channel).readyOperations() & interest : 0;
        return ready != 0;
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
        return interest;
    }

    @Override
    public SelectionKey interestOps(int operations) {
        interest = operations;
        changed();
        return this;
    }

    @Override
    public int readyOps() {
        return ready;
    }
}
