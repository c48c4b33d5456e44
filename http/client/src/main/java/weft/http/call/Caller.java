package weft.http.call;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.memory.CallerMemory;
import weft.http.memory.MemoryBudget;

/**
 * A thread that calls a fetcher, and the slots that stay taken while it waits for another. Those are the slots of the
 * replies that its steps hold, and of the body handlers that it was started from.
 */
public final class Caller {
    /** One reply's slot. */
    public static final class Hold {
        private final Object scheduler;
        private final String host;
        private boolean inHandler;
        private boolean released;

        private Hold(Object scheduler, String host) {
            this.scheduler = scheduler;
            this.host = host;
        }

        /** Call just before taking the scheduler's lock, which publishes the change to other threads. */
        public void release() {
            released = true;
        }
    }

    private static final class ByThread extends InheritableThreadLocal<Caller> {
        @Override
        protected Caller initialValue() {
            return new Caller(List.of());
        }

        @Override
        protected Caller childValue(Caller parent) {
            return new Caller(
                    parent.count(hold -> hold.inHandler) == 0
                            ? List.of()
                            : parent.open().filter(hold -> hold.inHandler).toList());
        }
    }

    private static final ByThread OF_THREAD = new ByThread();

    private List<Hold> holds;
    private boolean dispatched;
    private @Nullable Consumer<RealCall> listLookups;
    private volatile boolean stallsItsHub;
    private @Nullable CallerMemory sharedMemory;

    private Caller(List<Hold> holds) {
        this.holds = holds;
    }

    public static Caller current() {
        return OF_THREAD.get();
    }

    /** Synchronized, since the branches of a step may be on several threads. */
    public synchronized Hold hold(Object scheduler, String host) {
        Hold hold = new Hold(scheduler, host);
        holds = count(_ -> true) == 0
                ? List.of(hold)
                : Stream.concat(open(), Stream.of(hold)).toList();
        return hold;
    }

    /** The newest reply goes to a body handler, which is assumed to wait for every thread that it starts. */
    public void enterHandler() {
        if (!holds.isEmpty()) {
            holds.getLast().inHandler = true;
        }
    }

    /** The newest reply outlives the call and any thread may read it, so its slot no longer counts as this caller's. */
    public void handOver() {
        if (!holds.isEmpty() && !holds.getLast().inHandler) {
            holds.getLast().release();
        }
    }

    public int slots(Object scheduler) {
        return count(hold -> hold.scheduler.equals(scheduler));
    }

    public int handlerSlots(Object scheduler) {
        return count(hold -> hold.inHandler && hold.scheduler.equals(scheduler));
    }

    public int handlerSlotsAt(Object scheduler, String host) {
        return count(hold -> hold.inHandler && hold.scheduler.equals(scheduler) && hold.host.equals(host));
    }

    /** Marks this as the tasklet of a list item or a crawl task. */
    public void markDispatched() {
        dispatched = true;
    }

    public boolean isDispatched() {
        return dispatched;
    }

    /** For the tasklet of a list's item. Its fetches share that memory and those look-ups, and wait for the network if that is down. */
    public void workOnListItem(CallerMemory memory, Consumer<RealCall> lookups) {
        listLookups = lookups;
        sharedMemory = memory;
    }

    public boolean waitsOutOutages() {
        return listLookups != null;
    }

    /** In a list, waits until the call's host has been looked up. */
    public void lookUpAhead(RealCall call) {
        if (listLookups != null) {
            listLookups.accept(call);
        }
    }

    /** Whether this is a tasklet whose wait stops its whole hub, with all the slots that other tasklets there hold. */
    public boolean stallsItsHub() {
        return stallsItsHub;
    }

    public void setStallsItsHub(boolean stalls) {
        stallsItsHub = stalls;
    }

    /** The memory of the list's item or the body handler that this runs in, or else a new one in that account. */
    public CallerMemory memory(MemoryBudget.Account account) {
        return sharedMemory != null ? sharedMemory : new CallerMemory(account);
    }

    /** Has this caller's next fetches use that memory. Returns what they would have shared before, if anything. */
    public @Nullable CallerMemory shareMemory(@Nullable CallerMemory memory) {
        CallerMemory before = sharedMemory;
        sharedMemory = memory;
        return before;
    }

    private Stream<Hold> open() {
        return holds.stream().filter(hold -> !hold.released);
    }

    private int count(Predicate<Hold> test) {
        List<Hold> all = holds;
        int count = 0;
        for (int i = 0; i < all.size(); i++) {
            count += !all.get(i).released && test.test(all.get(i)) ? 1 : 0;
        }
        return count;
    }
}
