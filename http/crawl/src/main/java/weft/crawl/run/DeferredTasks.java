package weft.crawl.run;

import java.time.Duration;
import weft.Weft;
import weft.crawl.db.Database;
import weft.crawl.db.Outcome;
import weft.crawl.db.TaskStore;
import weft.sync.Condition;

/** Has a crawler that never ends take up the tasks of a host that asked for a long pause, once that is over. */
final class DeferredTasks {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(10);

    private final Condition first = new Condition();
    private boolean any;

    void note(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed && failed.retryAt() != null) {
            any = true;
            first.signal();
        }
    }

    /** Runs until it is killed. It asks the database nothing until some task has been deferred. */
    void takeUpInTime(TaskStore store, Frontier frontier) {
        while (!any) {
            first.await();
        }
        while (true) {
            Weft.sleep(BETWEEN_LOOKS);
            if (store.reopenDeferred()) {
                frontier.wake(Database.ANY_HOST);
            }
        }
    }
}
