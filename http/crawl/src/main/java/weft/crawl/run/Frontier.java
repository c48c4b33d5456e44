package weft.crawl.run;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.crawl.db.Database;
import weft.crawl.db.Task;
import weft.crawl.db.TaskStore;
import weft.crawl.rules.Settings;
import weft.sync.Condition;

/** The tasks that this crawler has claimed, in a lane for each host, so that a slow host holds up no other. */
final class Frontier {
    /** So many are claimed ahead, where no other crawler could use them and no delay leaves time to claim. */
    private static final int AHEAD = 512;

    /** However many hosts have tasks, only so many have a lane. A sweep of the database finds the others in turn. */
    private static final int LEAST_LANES = 1024;

    private static final int LANES_PER_WORKER = 8;
    private static final int HOSTS_PER_SWEEP_STEP = 128;

    private final Settings settings;
    private final int mostLanes;
    private final int perLane;
    private final Map<String, Lane> lanes = new HashMap<>();

    /** The lanes with a task that may start. They take turns. */
    private final SequencedSet<Lane> ready = new LinkedHashSet<>();

    /** The lanes that are running low, and of which the database may have more. */
    private final Set<Lane> thirsty = new LinkedHashSet<>();

    private final Condition taskReady = new Condition();
    private final Condition news = new Condition();
    private boolean anyHostMayHaveMore = true;
    private boolean claimsAhead;

    /** The last host that the sweep has found; or null if none is under way. */
    private @Nullable String sweptUpTo;

    /** Claimed, and not yet committed. */
    private int held;

    private final class Lane {
        final String host;
        final ArrayDeque<Task> tasks = new ArrayDeque<>();
        int fetching;
        int uncommitted;
        boolean mayHaveMore;

        Lane(String host) {
            this.host = host;
        }

        int capacity() {
            return claimsAhead ? Math.max(perLane, AHEAD / Math.max(1, lanes.size())) : perLane;
        }

        void review() {
            if (!tasks.isEmpty() && fetching < perLane) {
                ready.add(this);
                taskReady.signal();
            }
            if (mayHaveMore && tasks.size() <= capacity() / 2) {
                thirsty.add(this);
                news.signal();
            }
            if (uncommitted == 0 && !mayHaveMore) {
                lanes.remove(host);
                news.signal();
            }
        }
    }

    Frontier(Settings settings) {
        this.settings = settings;
        this.mostLanes = mostLanes(settings);
        this.perLane = Math.min(settings.perHost(), settings.concurrency());
    }

    /** How many hosts can have work in hand. */
    static int mostLanes(Settings settings) {
        return Math.clamp((long) LANES_PER_WORKER * settings.concurrency(), LEAST_LANES, Integer.MAX_VALUE);
    }

    /** Waits for a task. */
    Task take() {
        while (ready.isEmpty()) {
            taskReady.await();
        }
        Lane lane = ready.removeFirst();
        Task task = lane.tasks.remove();
        lane.fetching++;
        lane.review();
        if (!ready.isEmpty()) {
            taskReady.signal();
        }
        return task;
    }

    /** Lets the next task of that host start, while this one is parsed and written. */
    void fetched(Task task) {
        Lane lane = lane(task.url().host());
        lane.fetching--;
        lane.review();
    }

    void committed(List<Task> tasks, Set<String> changedHosts) {
        changedHosts.forEach(this::wake);
        held -= tasks.size();
        for (Task task : tasks) {
            Lane lane = lane(task.url().host());
            lane.uncommitted--;
            lane.review();
        }
    }

    /** The database may have tasks of that host. Does not switch. */
    void wake(String host) {
        if (host.equals(Database.ANY_HOST) || (lanes.size() >= mostLanes && !lanes.containsKey(host))) {
            anyHostMayHaveMore = true;
            news.signal();
        } else {
            Lane lane = lane(host);
            lane.mayHaveMore = true;
            lane.review();
        }
    }

    /** Keeps the lanes filled, and returns when the crawl has ended. It asks the database only when there is news. */
    void feedFrom(TaskStore store, boolean shared, boolean follow) {
        claimsAhead = !shared && settings.delay().isZero();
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
        return (anyHostMayHaveMore || sweptUpTo != null) && lanes.size() + HOSTS_PER_SWEEP_STEP <= mostLanes;
    }

    private void sweepOn(TaskStore store) {
        if (sweptUpTo == null) {
            anyHostMayHaveMore = false;
            sweptUpTo = "";
        }
        List<String> hosts = store.hostsWithNewTasks(sweptUpTo, HOSTS_PER_SWEEP_STEP);
        sweptUpTo = hosts.size() < HOSTS_PER_SWEEP_STEP ? null : hosts.getLast();
        hosts.forEach(this::wake);
    }

    private void refill(TaskStore store) {
        if (maySweep()) {
            sweepOn(store);
        }
        Map<String, Integer> wanted = new LinkedHashMap<>();
        for (Lane lane : thirsty) {
            lane.mayHaveMore = false;
            wanted.put(lane.host, Math.max(1, lane.capacity() - lane.tasks.size()));
        }
        thirsty.clear();
        if (!wanted.isEmpty()) {
            store.claim(wanted).forEach((host, tasks) -> {
                Lane lane = lane(host);
                held += tasks.size();
                lane.uncommitted += tasks.size();
                lane.tasks.addAll(tasks);
                lane.mayHaveMore |= Objects.equals(tasks.size(), wanted.get(host));
                thirsty.remove(lane);
                lane.review();
            });
        }
    }

    private Lane lane(String host) {
        return lanes.computeIfAbsent(host, Lane::new);
    }
}
