package weft.sim.nio;

import java.io.IOException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelector;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.hub.PreciseSelector;
import weft.hub.Readiness;

/** Reports channels in the order in which they became ready, and again for as long as they are. */
final class MemorySelector extends AbstractSelector implements PreciseSelector {
    private final MemoryTransport transport;
    private final int hash;
    private final Set<SelectionKey> keys = new LinkedHashSet<>();
    private final Set<SelectionKey> publicKeys = Collections.unmodifiableSet(new AllKeys());
    private final Set<SelectionKey> selected = new LinkedHashSet<>();
    private final Set<SelectionKey> publicSelected = new SelectedKeys();
    /** The keys that may be ready. */
    private final List<MemoryKey> candidates = new ArrayList<>();

    private final List<MemoryKey> changedWhileWaiting = new ArrayList<>();
    private final List<Thread> nextInLine = new ArrayList<>();
    private @Nullable Thread selecting;
    private volatile @Nullable Thread waiter;
    private volatile boolean wokenUp;

    MemorySelector(MemoryTransport transport) {
        super(transport);
        this.transport = transport;
        this.hash = transport.nextHash();
    }

    @Override
    public Set<SelectionKey> keys() {
        checkOpen();
        return publicKeys;
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        checkOpen();
        return publicSelected;
    }

    @Override
    public int selectNow() throws IOException {
        return selectWithin(null, 0);
    }

    @Override
    public int select() throws IOException {
        return selectWithin(null, Readiness.FOREVER);
    }

    @Override
    public int select(long timeoutMillis) throws IOException {
        return selectWithin(null, nanos(timeoutMillis));
    }

    @Override
    public int selectNow(Consumer<SelectionKey> action) throws IOException {
        return selectWithin(Objects.requireNonNull(action), 0);
    }

    @Override
    public int select(Consumer<SelectionKey> action, long timeoutMillis) throws IOException {
        return selectWithin(Objects.requireNonNull(action), nanos(timeoutMillis));
    }

    @Override
    public int selectNanos(Consumer<SelectionKey> action, long timeoutNanos) throws IOException {
        return selectWithin(action, timeoutNanos);
    }

    /** Thread-safe. */
    @Override
    public Selector wakeup() {
        wokenUp = true;
        wakeWaiter();
        return this;
    }

    @Override
    @SuppressWarnings("EqualsHashCode") // Equality is identity.
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return "a selector";
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int operations, @Nullable Object attachment) {
        checkOpen();
        requireInside("SelectableChannel.register");
        if (!transport.equals(channel.provider())) {
            IllegalSelectorException refusal = new IllegalSelectorException();
            refusal.initCause(new IllegalArgumentException(
                    "SelectableChannel.register was given a channel that was opened outside this simulation: "
                            + channel));
            throw refusal;
        }
        MemoryKey key = new MemoryKey(this, channel, transport.nextHash());
        key.attach(attachment);
        keys.add(key);
        key.source.gate().keys.add(key);
        return key.interestOps(operations);
    }

    @Override
    protected void implCloseSelector() {
        if (transport.callerIsInside()) {
            List.copyOf(keys).forEach(this::forget);
            candidates.clear();
            wakeWaiter();
        }
    }

    void requireInside(String call) {
        if (!transport.callerIsInside()) {
            throw new IllegalStateException(MemoryTransport.fromOutside(call));
        }
    }

    void lookAt(MemoryKey key) {
        if (!key.isCandidate) {
            key.isCandidate = true;
            candidates.add(key);
        }
        if (waiter != null && key.readyNow() != 0) {
            wakeWaiter();
        }
    }

    void interestChanged(MemoryKey key) {
        if (waiter == null) {
            key.applyInterest();
        } else {
            changedWhileWaiting.add(key);
        }
    }

    private int selectWithin(@Nullable Consumer<SelectionKey> action, long timeoutNanos) throws IOException {
        checkOpen();
        transport.checkInside("Selector.select");
        Thread thread = Thread.currentThread();
        takeTurn(thread);
        try {
            checkOpen();
            forgetCancelled();
            await(thread, timeoutNanos);
            wokenUp = false;
            int count = report(action);
            forgetCancelled();
            return count;
        } finally {
            selecting = null;
            while (!changedWhileWaiting.isEmpty()) {
                changedWhileWaiting.removeFirst().applyInterest();
            }
            if (!nextInLine.isEmpty()) {
                nextInLine.forEach(LockSupport::unpark);
            }
        }
    }

    /** One thread selects at a time. */
    private void takeTurn(Thread thread) {
        if (thread.equals(selecting)) {
            throw new IllegalStateException("select in progress");
        }
        boolean interrupted = false;
        while (selecting != null) {
            interrupted |= Thread.interrupted();
            nextInLine.add(thread);
            LockSupport.park(this);
            nextInLine.remove(thread);
        }
        selecting = thread;
        if (interrupted) {
            thread.interrupt();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The simulation is the scheduler.
    private void await(Thread thread, long timeoutNanos) {
        long deadline = transport.deadlineAfter(timeoutNanos);
        if (timeoutNanos == 0 || !mustWait(thread)) {
            Thread.yield(); // Or a loop that polls would starve the other threads.
        }
        waiter = thread; // Publish first and look second, so that wakeup() sees this or we see its flag.
        try {
            while (!transport.hasPassed(deadline) && mustWait(thread)) {
                transport.park(this, deadline);
            }
        } finally {
            waiter = null;
        }
    }

    private boolean mustWait(Thread thread) {
        return !wokenUp && isOpen() && !thread.isInterrupted() && keepReadyCandidates() == 0;
    }

    private int keepReadyCandidates() {
        int kept = 0;
        for (int i = 0; i < candidates.size(); i++) {
            MemoryKey key = candidates.get(i);
            key.isCandidate = key.readyNow() != 0;
            if (key.isCandidate) {
                candidates.set(kept++, key);
            }
        }
        while (candidates.size() > kept) {
            candidates.removeLast();
        }
        return kept;
    }

    /** Returns how many keys the action was given; or, with none, how many ready sets have grown. */
    private int report(@Nullable Consumer<SelectionKey> action) {
        int count = 0;
        for (int i = 0, end = keepReadyCandidates(); i < end; i++) {
            MemoryKey key = candidates.get(i);
            int ready = key.readyNow();
            if (ready == 0) {
                continue; // An earlier action has seen to it.
            }
            if (action != null) {
                key.ready = ready;
                count++;
                action.accept(key);
                checkOpen();
            } else {
                int known = selected.add(key) ? 0 : key.ready;
                key.ready = known | ready;
                count += key.ready != known ? 1 : 0;
            }
        }
        return count;
    }

    private void forgetCancelled() {
        Set<SelectionKey> cancelled = cancelledKeys();
        if (!cancelled.isEmpty()) {
            List<SelectionKey> all;
            synchronized (cancelled) { // The JDK adds to it, for any thread.
                all = List.copyOf(cancelled);
                cancelled.clear();
            }
            all.forEach(this::forget);
        }
    }

    private void forget(SelectionKey gone) {
        MemoryKey key = (MemoryKey) gone;
        if (keys.remove(key)) {
            selected.remove(key);
            key.source.gate().keys.remove(key);
            deregister(key);
        }
    }

    private void wakeWaiter() {
        Thread thread = waiter;
        if (thread != null) {
            LockSupport.unpark(thread);
        }
    }

    private void checkOpen() {
        if (!isOpen()) {
            throw new ClosedSelectorException();
        }
    }

    private static long nanos(long timeoutMillis) {
        if (timeoutMillis < 0) {
            throw new IllegalArgumentException("Negative timeout");
        }
        return timeoutMillis == 0 ? Readiness.FOREVER : TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    }

    /** As in the JDK, keys may come and go under an iterator. */
    private final class AllKeys extends AbstractSet<SelectionKey> {
        @Override
        public Iterator<SelectionKey> iterator() {
            return List.copyOf(keys).iterator();
        }

        @Override
        public int size() {
            return keys.size();
        }

        @Override
        public boolean contains(Object key) {
            return keys.contains(key);
        }
    }

    /** Keys can be taken out, but not put in. */
    private final class SelectedKeys extends AbstractSet<SelectionKey> {
        @Override
        public Iterator<SelectionKey> iterator() {
            return selected.iterator();
        }

        @Override
        public int size() {
            return selected.size();
        }

        @Override
        public boolean contains(Object key) {
            return selected.contains(key);
        }

        @Override
        public boolean remove(Object key) {
            return selected.remove(key);
        }
    }
}
