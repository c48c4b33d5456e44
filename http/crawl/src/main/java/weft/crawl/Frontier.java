package weft.crawl;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import weft.sync.Condition;

/** The tasks that this crawler has claimed, in a lane for each host, so that a slow host holds up no other. */
final class Frontier {
    /** So many are claimed ahead, where no other crawler could use them and no delay leaves time to claim. */
    private static final int AHEAD = 512;

    private final Plan plan;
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

    /** Claimed, and not yet committed. */
    private int held;

    private final class Lane {
        final String host;
        final ArrayDeque<Task> tasks = new ArrayDeque<>();
        int fetching;
        boolean mayHaveMore;

        Lane(String host) {
            this.host = host;
        }

        int capacity() {
            return claimsAhead ? Math.max(perLane, AHEAD / lanes.size()) : perLane;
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
        }
    }

    Frontier(Plan plan) {
        this.plan = plan;
        this.perLane = Math.min(plan.perHost(), plan.concurrency());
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

    void committed(int tasks, Set<String> changedHosts) {
        held -= tasks;
        changedHosts.forEach(this::wake);
    }

    /** The database may have tasks of that host. Does not switch. */
    void wake(String host) {
        if (host.equals(Database.ANY_HOST)) {
            anyHostMayHaveMore = true;
            news.signal();
        } else {
            Lane lane = lane(host);
            lane.mayHaveMore = true;
            lane.review();
        }
    }

    /** Keeps the lanes filled, and returns when the crawl has ended. It asks the database only when there is news. */
    void feedFrom(Store store, boolean shared) {
        claimsAhead = !shared && plan.delay().isZero();
        while (true) {
            while (!anyHostMayHaveMore && thirsty.isEmpty()) {
                news.await();
            }
            refill(store);
            if (held == 0) { // Before it rests or ends, it trusts nothing that it remembers.
                store.release();
                anyHostMayHaveMore = true;
                refill(store);
                if (held == 0 && !plan.follow() && store.isFinished()) {
                    return;
                }
            }
        }
    }

    private void refill(Store store) {
        if (anyHostMayHaveMore) {
            anyHostMayHaveMore = false;
            store.hostsWithNewTasks().forEach(this::wake);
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
