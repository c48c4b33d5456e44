package weft.sim.nio;

import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelector;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports channels in the order in which they became ready, and again for as long as they are. It has what a hub uses, and
 * keeps no set of keys.
 */
final class MemorySelector extends AbstractSelector {
    private final SequencedSet<MemoryKey> candidates = new LinkedHashSet<>();
    private final Semaphore wakeUps = new Semaphore(0);

    MemorySelector(MemoryTransport transport) {
        super(transport);
    }

    void lookAt(MemoryKey key) {
        candidates.add(key);
    }

    @Override
    public int selectNow(Consumer<SelectionKey> action) {
        if (!cancelledKeys().isEmpty()) {
            synchronized (cancelledKeys()) {
                cancelledKeys().forEach(key -> deregister((MemoryKey) key));
                cancelledKeys().clear();
            }
        }
        if (candidates.isEmpty()) {
            return 0;
        }
        candidates.removeIf(key -> !key.update());
        List<MemoryKey> ready = List.copyOf(candidates);
        ready.forEach(action);
        return ready.size();
    }

    /** Waits in real time. Only another thread can end that, since only the hub's timers make a channel ready. */
    @Override
    public int select(Consumer<SelectionKey> action, long timeoutMillis) {
        try {
            if (wakeUps.tryAcquire(timeoutMillis, TimeUnit.MILLISECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return selectNow(action);
    }

    @Override
    public Selector wakeup() {
        wakeUps.release();
        return this;
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int operations, @Nullable Object attachment) {
        MemoryKey key = new MemoryKey(this, channel);
        key.attach(attachment);
        ((MemoryKey.Source) channel).registeredAs(key);
        return key.interestOps(operations);
    }

    @Override
    protected void implCloseSelector() {
        candidates.clear();
    }

    @Override
    public Set<SelectionKey> keys() {
        throw onlyForHubs();
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        throw onlyForHubs();
    }

    @Override
    public int selectNow() {
        throw onlyForHubs();
    }

    @Override
    public int select(long timeout) {
        throw onlyForHubs();
    }

    @Override
    public int select() {
        throw onlyForHubs();
    }

    private static UnsupportedOperationException onlyForHubs() {
        return new UnsupportedOperationException("A simulation's selector keeps no set of keys");
    }
}
