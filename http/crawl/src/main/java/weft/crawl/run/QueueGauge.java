package weft.crawl.run;

import java.time.Duration;
import weft.Weft;
import weft.crawl.db.TaskStore;

/** Tells about how many tasks are left. To count a long queue takes time, so it is counted the more seldom. */
final class QueueGauge {
    private static final Duration LEAST_PAUSE = Duration.ofMillis(500);
    private static final int PAUSE_PER_COUNT = 100;

    private final TaskStore store;
    private Duration due = Duration.ZERO;
    private long left;

    QueueGauge(TaskStore store) {
        this.store = store;
    }

    /** Call after each commit, with the number of tasks that it has ended. */
    long after(int ended) {
        Duration start = Weft.elapsed();
        if (start.compareTo(due) < 0) {
            left = Math.max(0, left - ended);
        } else {
            left = store.countQueue();
            due = start.plus(LEAST_PAUSE).plus(Weft.elapsed().minus(start).multipliedBy(PAUSE_PER_COUNT));
        }
        return left;
    }
}
