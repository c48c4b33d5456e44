package weft.http;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.ParkingLot;
import weft.Weft;
import weft.http.memory.MemoryBudget;
import weft.http.url.Url;
import weft.hub.Outcome;

/**
 * Works through a long input. One tasklet reads it, and sorts the items into a lane for each host. Another starts an item
 * whenever the fetcher and the item's host both have room, and goes round the lanes to choose it.
 */
final class ListRun<T extends Serializable, R> {
    /** This many items are read ahead in any case. More are only while slots lie idle. */
    static final int NEAR = 10_000;

    /** Items that may be under way without a slot: before a retry, or in wait for a host. */
    private static final int MOST_RESTING = 4000;

    private static final int MOST_RESTING_PER_LANE = 250;
    /** An item's slot goes to the next of its host, whose connection is warm, except one time in so many. */
    private static final int STREAK = 8;

    private static final int READS_PER_TURN = 256;

    /** A result on its way to the loop. Its body counts against the memory budget until it gets there. */
    record Finished<R>(R result, CallerMemory memory) {
        R take() {
            memory.releaseLastBody();
            return result;
        }
    }

    private final Settings settings;
    private final Engine engine;
    private final Function<T, String> urlOf;
    private final Weft.Mapper<T, R, ?> work;
    private final Backlog<T> backlog = new Backlog<>(NEAR);
    private final Map<String, Lane> lanes = new HashMap<>();
    private final ArrayDeque<Lane> warm = new ArrayDeque<>();
    private final ArrayDeque<Lane> inTurn = new ArrayDeque<>();
    private final ParkingLot reader = new ParkingLot("room to read ahead");
    private final ParkingLot starter = new ParkingLot("an item that can start");
    private final MemoryBudget.Account account = MemoryBudget.heap().newAccount();
    private int underWay;
    private long weightUnderWay;
    /** Items that count against the slots though they hold none: those yet to run, and results yet to be taken. */
    private int unseen;

    private boolean starved;
    private boolean allRead;

    ListRun(Settings settings, Engine engine, Function<T, String> urlOf, Weft.Mapper<T, R, ?> work) {
        this.settings = settings;
        this.engine = engine;
        this.urlOf = urlOf;
        this.work = work;
    }

    void run(Iterable<T> input, Consumer<Finished<R>> out) {
        Consumer<String> onFreeSlot = host -> wakeStarter(lanes.get(host));
        engine.limits().listeners().add(onFreeSlot);
        try (backlog;
                account) {
            Weft.scope(() -> {
                Weft.spawn(() -> read(input.iterator()));
                startItems(out);
            });
        } catch (Exception thrownByInputOrWork) {
            throw Outcome.rethrow(thrownByInputOrWork);
        } finally {
            engine.limits().listeners().remove(onFreeSlot);
        }
    }

    private void read(Iterator<T> items) throws IOException {
        for (long count = 1; items.hasNext(); count++) {
            T item = items.next();
            Lane lane = lanes.computeIfAbsent(hostOf(item), Lane::new);
            lane.unfinished++;
            lane.items.add(item);
            wakeStarter(lane);
            if (count % READS_PER_TURN == 0) {
                Weft.schedule();
            }
            while (!mayRead()) {
                reader.park();
            }
        }
        allRead = true;
        starter.unparkAll();
    }

    private boolean mayRead() {
        return backlog.size() < settings.lookAhead() && (starved || backlog.fitsInMemory());
    }

    private void startItems(Consumer<Finished<R>> out) throws IOException {
        while (!allRead || backlog.size() > 0) {
            boolean room = engine.limits().room() > unseen
                    && underWay - settings.concurrency() < MOST_RESTING
                    && weightUnderWay < Backlog.MOST_WEIGHT;
            Lane lane = room ? nextLane() : null;
            starved = room && lane == null;
            if (mayRead()) {
                reader.unparkAll();
            }
            if (lane == null) {
                starter.park();
            } else {
                start(lane, out);
            }
        }
    }

    private @Nullable Lane nextLane() {
        while (!warm.isEmpty() || !inTurn.isEmpty()) {
            Lane lane = warm.poll();
            if (lane == null) {
                lane = inTurn.remove();
                lane.waitsItsTurn = false;
            }
            if (lane.canStart()) {
                return lane;
            }
        }
        return null;
    }

    private void start(Lane lane, Consumer<Finished<R>> out) throws IOException {
        T item = lane.items.remove();
        lane.underWay++;
        lane.yetToRun++;
        underWay++;
        weightUnderWay += Backlog.weightOf(item);
        unseen++;
        Weft.spawn(() -> perform(lane, item, out));
        wakeStarter(lane);
    }

    private void perform(Lane lane, T item, Consumer<Finished<R>> out) throws Exception {
        lane.yetToRun--;
        unseen--;
        wakeStarter(lane);
        CallerMemory memory = new CallerMemory(account);
        R result = memory.share(() -> OutageDetector.patiently(() -> work.apply(item)));
        memory.holdLastBody();
        unseen++;
        out.accept(new Finished<>(Objects.requireNonNull(result, "The work must return a result"), memory));
        unseen--;
        underWay--;
        weightUnderWay -= Backlog.weightOf(item);
        lane.underWay--;
        if (--lane.unfinished == 0) {
            lanes.remove(lane.host);
        } else if (++lane.finished % STREAK != 0 && !lane.items.isEmpty()) {
            warm.add(lane);
        }
        wakeStarter(lane);
    }

    private void wakeStarter(@Nullable Lane changed) {
        if (changed != null && !changed.waitsItsTurn && !changed.items.isEmpty()) {
            changed.waitsItsTurn = true;
            inTurn.add(changed);
        }
        starter.unparkAll();
    }

    private String hostOf(T item) {
        return Url.tryParse(urlOf.apply(item)).map(Url::host).orElse("");
    }

    private final class Lane {
        final String host;
        final Backlog<T>.Queue items = backlog.newQueue();
        long unfinished;
        int underWay;
        int yetToRun;
        int finished;
        boolean waitsItsTurn;

        Lane(String host) {
            this.host = host;
        }

        /** The last condition leaves room for other lanes when all of this one's items fail, or redirect to one host. */
        boolean canStart() {
            return !items.isEmpty()
                    && engine.limits().roomAt(host) > yetToRun
                    && underWay - settings.perHost() < MOST_RESTING_PER_LANE;
        }
    }
}
