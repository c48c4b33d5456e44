package weft.crawl.run;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.db.Database;
import weft.crawl.db.Task;
import weft.crawl.db.TaskStore;
import weft.http.schedule.Dispatcher;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.Lane;
import weft.sync.Condition;

/** The tasks that this crawler has claimed, in a lane for each host, from which a {@link Dispatcher} takes them. */
final class Frontier implements Dispatcher.Supply {
    /** Makes a task's visit. */
    interface Visits {
        /** With {@code mayPutBack}, the visit may {@link #putBack} its task in place of waiting for the host. */
        Lane.Job of(Task task, boolean mayPutBack);
    }

    /** However many hosts have tasks, only so many have a lane. A sweep of the database finds the others in turn. */
    private static final int USUAL_LANES = 1024;

    /** While slots lie idle, since the hosts in hand all rest, more get a lane. One takes about 3 KB, with its tasks. */
    private static final long MOST_LANES =
            Math.max(USUAL_LANES, Runtime.getRuntime().maxMemory() / (16 * 1024));

    private static final int HOSTS_PER_SWEEP_STEP = 128;

    /** A lane that runs low again within this time claims twice as many, up to {@link #MOST_AHEAD}. Any other, half. */
    private static final Duration BRISK = Duration.ofMillis(250);

    private static final int MOST_AHEAD = 512;

    private final Visits visits;
    private final Dispatcher dispatcher;
    private final int leastAhead;
    private final int mostAhead;
    private final Map<String, TaskLane> lanes = new HashMap<>();

    /** The lanes that are running low, and of which the database may have more. */
    private final Set<TaskLane> thirsty = new LinkedHashSet<>();

    private final Set<Long> putBack = new HashSet<>();
    private final Condition news = new Condition();
    private boolean anyHostMayHaveMore = true;
    private boolean starved;

    /** The last host that the sweep has found; or null if none is under way. */
    private @Nullable String sweptUpTo;

    /** Claimed, and not yet committed. */
    private int held;

    private final class TaskLane extends Lane {
        final ArrayDeque<Task> tasks = new ArrayDeque<>(2);
        int capacity = leastAhead;
        Duration briskUntil = Duration.ZERO;
        int uncommitted;
        boolean mayHaveMore;

        TaskLane(String host) {
            super(host);
        }

        @Override
        protected boolean hasItems() {
            return !tasks.isEmpty();
        }

        @Override
        protected Job next() {
            Task task = tasks.remove();
            review();
            return visits.of(task, !putBack.remove(task.id()));
        }

        /** Returns how many tasks to claim. */
        int beginRefill(Duration now) {
            capacity = Math.clamp(now.compareTo(briskUntil) < 0 ? 2L * capacity : capacity / 2, leastAhead, mostAhead);
            briskUntil = now.plus(BRISK);
            mayHaveMore = false;
            return Math.max(1, capacity - tasks.size());
        }

        void review() {
            if (mayHaveMore && tasks.size() <= capacity / 2) {
                thirsty.add(this);
                news.signal();
            }
            if (uncommitted == 0 && !mayHaveMore) {
                lanes.remove(host());
                news.signal();
            }
        }
    }

    /** In a {@code shared} crawl, nothing is claimed ahead that another crawler could use. */
    Frontier(HostScheduler scheduler, Visits visits, boolean shared) {
        this.visits = visits;
        this.leastAhead =
                Math.min(scheduler.limits().perHost(), scheduler.limits().concurrency());
        this.mostAhead = shared ? leastAhead : Math.max(leastAhead, MOST_AHEAD);
        this.dispatcher = new Dispatcher(scheduler, this, leastAhead);
    }

    /** How many hosts have work in hand, or usually could. */
    int hostsInHand() {
        return Math.max(USUAL_LANES, lanes.size());
    }

    @Override
    public @Nullable Lane laneOf(String host) {
        return lanes.get(host);
    }

    @Override
    public boolean isExhausted() {
        return false;
    }

    @Override
    public void setStarved(boolean starved) {
        this.starved = starved;
        if (maySweep()) {
            news.signal();
        }
    }

    /** Has the task come first when its host is due. */
    void putBack(Task task) {
        TaskLane lane = lane(task.url().host());
        putBack.add(task.id());
        lane.tasks.addFirst(task);
        dispatcher.offer(lane);
    }

    void committed(List<Task> tasks, Set<String> changedHosts) {
        changedHosts.forEach(this::wake);
        held -= tasks.size();
        for (Task task : tasks) {
            TaskLane lane = lane(task.url().host());
            lane.uncommitted--;
            lane.review();
        }
    }

    /** The database may have tasks of that host. Does not switch. */
    void wake(String host) {
        if (host.equals(Database.ANY_HOST) || !(hasRoomFor(1) || lanes.containsKey(host))) {
            anyHostMayHaveMore = true;
            news.signal();
        } else {
            expectTasksOf(host);
        }
    }

    /** Has the tasks visited, and returns when the crawl has ended. It asks the database only when there is news. */
    void feedFrom(TaskStore store, boolean follow) {
        Weft.spawnDaemon(dispatcher::run).named("crawl dispatcher");
        while (true) {
            while (!hasNews()) {
                news.await();
            }
            refill(store);
            if (held == 0 && !hasNews()) { // Before it rests or ends, it trusts nothing that it remembers.
                store.release();
                anyHostMayHaveMore = true;
                while (held == 0 && hasNews()) {
                    refill(store);
                }
                if (held == 0 && !follow && store.isFinished()) {
                    return;
                }
            }
        }
    }

    private boolean hasNews() {
        return !thirsty.isEmpty() || maySweep();
    }

    private boolean maySweep() {
        return (anyHostMayHaveMore || sweptUpTo != null) && hasRoomFor(HOSTS_PER_SWEEP_STEP);
    }

    private boolean hasRoomFor(int moreLanes) {
        return lanes.size() + moreLanes <= (starved ? MOST_LANES : USUAL_LANES);
    }

    private void expectTasksOf(String host) {
        TaskLane lane = lane(host);
        lane.mayHaveMore = true;
        lane.review();
    }

    private void sweepOn(TaskStore store) {
        if (sweptUpTo == null) {
            anyHostMayHaveMore = false;
            sweptUpTo = "";
        }
        List<String> hosts = store.hostsWithNewTasks(sweptUpTo, HOSTS_PER_SWEEP_STEP);
        sweptUpTo = hosts.size() < HOSTS_PER_SWEEP_STEP ? null : hosts.getLast();
        hosts.forEach(this::expectTasksOf);
    }

    private void refill(TaskStore store) {
        if (maySweep()) {
            sweepOn(store);
        }
        Duration now = Weft.elapsed();
        Map<String, Integer> wanted = new LinkedHashMap<>();
        thirsty.forEach(lane -> wanted.put(lane.host(), lane.beginRefill(now)));
        thirsty.clear();
        if (!wanted.isEmpty()) {
            store.claim(wanted).forEach((host, tasks) -> {
                TaskLane lane = lane(host);
                held += tasks.size();
                lane.uncommitted += tasks.size();
                lane.tasks.addAll(tasks);
                lane.mayHaveMore |= Objects.equals(tasks.size(), wanted.get(host));
                thirsty.remove(lane);
                lane.review();
                dispatcher.offer(lane);
            });
        }
    }

    private TaskLane lane(String host) {
        return lanes.computeIfAbsent(host, TaskLane::new);
    }
}
