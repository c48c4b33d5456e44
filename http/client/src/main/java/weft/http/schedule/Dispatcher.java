package weft.http.schedule;

import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.call.Caller;
import weft.http.connect.Wakeup;
import weft.hub.Fiber;
import weft.hub.Hub;

/**
 * Starts the items of a list or a crawl, each in a tasklet of its own, and only when the {@link HostScheduler} would let its
 * request go at once. So a host that is busy or resting costs a place in a queue, and no worker. The lanes take turns.
 */
public final class Dispatcher {
    /** Items that may be under way without a slot, as before a retry or after a redirect to a busy host. */
    private static final long MOST_WITHOUT_SLOT =
            Math.max(4000, Runtime.getRuntime().maxMemory() / (64 * 1024));

    /** An item's slot goes to the next of its host, whose connection is warm, except one time in so many. */
    private static final int STREAK = 8;

    /** Where the lanes come from. No method may switch. */
    public interface Supply {
        @Nullable
        Lane laneOf(String host);

        boolean isExhausted();

        /** Whether it can afford to have one more item under way. */
        default boolean hasRoom() {
            return true;
        }

        /** Called after each look for work. If slots lie idle, lanes of further hosts would be of use. */
        void setStarved(boolean starved);
    }

    private final HostScheduler scheduler;
    private final Supply supply;
    private final long mostPerLane;
    private final ArrayDeque<Lane> warm = new ArrayDeque<>();
    private final ArrayDeque<Lane> inTurn = new ArrayDeque<>();
    private final Hub hub = Fiber.current("A dispatcher").hub();
    private final Wakeup change = new Wakeup(hub, "an item that can start");
    private boolean changed;
    private int underWay;
    private int resting;

    /** Items that count against the slots though they hold none: those that have not started, and those past their fetch. */
    private int countedWithoutSlot;

    /** {@code mostPerLane} leaves room for other lanes when all of one lane's items fail, or redirect to one host. */
    public Dispatcher(HostScheduler scheduler, Supply supply, long mostPerLane) {
        this.scheduler = scheduler;
        this.supply = supply;
        this.mostPerLane = mostPerLane;
    }

    /** Spawns the items into the caller's scope, until the supply is exhausted. */
    public void run() throws IOException {
        Fiber fiber = Fiber.current("A dispatcher");
        Caller caller = Caller.current();
        try (var _ = scheduler.listen(hub, this::roomMayHaveGrown)) {
            while (!supply.isExhausted()) {
                changed = false; // The scheduler's lock may switch, so a change can come before the wait.
                int extra = caller.slots(scheduler);
                // Another list would otherwise take every slot that it has just freed, for as long as it runs.
                boolean belowShare =
                        underWay < scheduler.fairShareOf(scheduler.limits().concurrency());
                boolean room = (belowShare || scheduler.room() > countedWithoutSlot - extra)
                        && underWay - scheduler.limits().concurrency() < MOST_WITHOUT_SLOT
                        && supply.hasRoom();
                Lane lane = room ? nextLane(extra, belowShare) : null;
                supply.setStarved(room && lane == null);
                if (lane != null) {
                    start(lane);
                } else {
                    awaitChange(fiber);
                }
            }
        }
    }

    /** The lane may have an item that can start. Does not switch. */
    public void offer(Lane lane) {
        if (!lane.waitsItsTurn && lane.hasItems()) {
            lane.waitsItsTurn = true;
            inTurn.add(lane);
        }
        wake();
    }

    /** Something about the supply has changed. Does not switch. */
    public void wake() {
        changed = true;
        change.fire();
    }

    private void awaitChange(Fiber fiber) {
        if (resting > 0) { // Otherwise the items that are under way will find out.
            scheduler.checkOpen();
        }
        if (!changed) {
            change.setExternal(resting > 0 || scheduler.crossesThreads());
            fiber.await(change);
        }
    }

    private void roomMayHaveGrown(String host) {
        if (!hub.isCurrent()) {
            hub.submit(() -> roomMayHaveGrown(host));
            return;
        }
        Lane lane = supply.laneOf(host);
        if (lane != null) {
            offer(lane);
        } else {
            wake();
        }
    }

    private @Nullable Lane nextLane(int extra, boolean mayQueue) {
        while (!warm.isEmpty() || !inTurn.isEmpty()) {
            Lane lane = warm.poll();
            if (lane == null) {
                lane = inTurn.remove();
                lane.waitsItsTurn = false;
            }
            if (lane.hasItems() && lane.fetching < mostPerLane) {
                HostScheduler.Room room = scheduler.roomAt(lane.host(), extra);
                if (room.slots() > lane.yetToRun + lane.lookingUp
                        || (mayQueue
                                && room.restNanos() == 0
                                && lane.fetching
                                        < scheduler.fairShareOf(
                                                scheduler.limits().perHost()))) {
                    return lane;
                }
                comeBackAfter(room.restNanos(), lane);
            }
        }
        return null;
    }

    private void comeBackAfter(long restNanos, Lane lane) {
        if (restNanos > 0 && !lane.rests) {
            lane.rests = true;
            resting++;
            hub.ioTimers().schedule(restNanos, () -> {
                lane.rests = false;
                resting--;
                offer(lane);
            });
        }
    }

    private void start(Lane lane) throws IOException {
        Lane.Job job = lane.next();
        lane.fetching++;
        lane.yetToRun++;
        underWay++;
        countedWithoutSlot++;
        Weft.spawn(() -> perform(lane, job));
        offer(lane);
    }

    private void perform(Lane lane, Lane.Job job) throws Exception {
        Caller.current().markDispatched();
        lane.yetToRun--;
        countedWithoutSlot--;
        offer(lane);
        Weft.Action<?> rest = job.fetch();
        lane.fetching--;
        countedWithoutSlot++;
        offer(lane);
        rest.run();
        countedWithoutSlot--;
        underWay--;
        if (++lane.finished % STREAK != 0 && lane.hasItems()) {
            warm.add(lane);
        }
        offer(lane);
    }
}
