package weft.http.engine;

import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.ParkingLot;
import weft.Weft;
import weft.http.call.Caller;
import weft.http.memory.CallerMemory;
import weft.http.memory.MemoryBudget;
import weft.http.schedule.Backlog;
import weft.http.schedule.Dispatcher;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Lane;
import weft.http.schedule.ListLookups;
import weft.http.url.Url;
import weft.hub.Outcome;

/** Works through a long input. One tasklet reads it into a lane for each host, from which a {@link Dispatcher} takes it. */
public final class ListRun<T extends Serializable, R> implements Dispatcher.Supply {
    /** This many items are read ahead in any case. More are only while slots lie idle. */
    public static final int NEAR = 10_000;

    private static final int MOST_WITHOUT_SLOT_PER_LANE = 250;
    private static final int READS_PER_TURN = 256;

    /** A result on its way to the loop. Its body counts against the memory budget until it gets there. */
    public record Finished<R>(R result, CallerMemory memory) {
        public R take() {
            memory.releaseLastBody();
            return result;
        }
    }

    private final int lookAhead;
    private final Function<T, String> urlOf;
    private final Weft.Mapper<T, R, ?> work;
    private final Consumer<Finished<R>> out;
    private final Dispatcher dispatcher;
    private final ListLookups lookups;
    private final Backlog<T> backlog = new Backlog<>(NEAR);
    private final Map<String, ListLane> lanes = new HashMap<>();
    private final ParkingLot reader = new ParkingLot("room to read ahead");
    private final MemoryBudget.Account account = MemoryBudget.heap().newAccount();
    private long weightUnderWay;
    private boolean starved;
    private boolean allRead;

    ListRun(
            HostScheduler scheduler,
            ListLookups.Shared names,
            int lookAhead,
            Function<T, String> urlOf,
            Weft.Mapper<T, R, ?> work,
            Consumer<Finished<R>> out) {
        this.lookAhead = lookAhead;
        this.urlOf = urlOf;
        this.work = work;
        this.out = out;
        this.dispatcher =
                new Dispatcher(scheduler, this, (long) scheduler.limits().perHost() + MOST_WITHOUT_SLOT_PER_LANE);
        this.lookups = new ListLookups(names, dispatcher);
    }

    void run(Iterable<T> input) {
        try (backlog;
                account) {
            Weft.scope(() -> {
                Weft.spawn(() -> read(input.iterator()));
                dispatcher.run();
            });
        } catch (Exception thrownByInputOrWork) {
            throw Outcome.rethrow(thrownByInputOrWork);
        }
    }

    @Override
    public @Nullable Lane laneOf(String host) {
        return lanes.get(host);
    }

    @Override
    public boolean isExhausted() {
        return allRead && backlog.size() == 0;
    }

    @Override
    public boolean hasRoom() {
        return weightUnderWay < Backlog.MOST_WEIGHT && lookups.hasRoom();
    }

    @Override
    public void setStarved(boolean starved) {
        this.starved = starved;
        if (mayRead()) {
            reader.unparkAll();
        }
    }

    private void read(Iterator<T> items) throws IOException {
        for (long count = 1; items.hasNext(); count++) {
            T item = items.next();
            ListLane lane = lanes.computeIfAbsent(hostOf(item), ListLane::new);
            lane.unfinished++;
            lane.items.add(item);
            dispatcher.offer(lane);
            if (count % READS_PER_TURN == 0) {
                Weft.schedule();
            }
            while (!mayRead()) {
                reader.park();
            }
        }
        allRead = true;
        dispatcher.wake();
    }

    private boolean mayRead() {
        return backlog.size() < lookAhead && (starved || backlog.fitsInMemory());
    }

    private String hostOf(T item) {
        return Url.hostOf(urlOf.apply(item)).orElse("");
    }

    private final class ListLane extends Lane {
        final Backlog<T>.Queue items = backlog.newQueue();
        long unfinished;

        ListLane(String host) {
            super(host);
        }

        @Override
        protected boolean hasItems() {
            return !items.isEmpty();
        }

        @Override
        protected Job next() throws IOException {
            T item = items.remove();
            long weight = Backlog.weightOf(item);
            weightUnderWay += weight;
            return () -> {
                CallerMemory memory = new CallerMemory(account);
                Caller.current().workOnListItem(memory, call -> lookups.lookUpAhead(call, this));
                R result = work.apply(item);
                memory.holdLastBody();
                return () -> handOver(
                        new Finished<>(Objects.requireNonNull(result, "The work must return a result"), memory),
                        weight);
            };
        }

        private void handOver(Finished<R> finished, long weight) {
            out.accept(finished);
            weightUnderWay -= weight;
            if (--unfinished == 0) {
                lanes.remove(host());
            }
        }
    }
}
