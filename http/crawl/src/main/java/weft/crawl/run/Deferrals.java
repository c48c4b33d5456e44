package weft.crawl.run;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import weft.Weft;
import weft.crawl.db.Database;
import weft.crawl.db.TaskStore;
import weft.http.FetchException;
import weft.sync.Condition;

/**
 * The hosts that have asked for a longer pause than is worth waiting for. Each is left alone for the rest of the run; or,
 * by a crawler that never ends, until the time that it named.
 */
final class Deferrals {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(10);

    private final boolean expire;
    private final Map<String, Instant> ends = new HashMap<>();
    private final Condition added = new Condition();

    Deferrals(boolean expire) {
        this.expire = expire;
    }

    /** Returns whether that is news. The database has milliseconds, so less is no difference. */
    boolean add(String host, Instant until) {
        Instant known = ends.getOrDefault(host, Instant.EPOCH);
        if (until.toEpochMilli() <= known.toEpochMilli() || !until.isAfter(Instant.now())) {
            return false;
        }
        ends.put(host, until);
        added.signal();
        return true;
    }

    Optional<Instant> until(String host) {
        return Optional.ofNullable(ends.get(host)).filter(end -> !expire || end.isAfter(Instant.now()));
    }

    void check(String host) throws FetchException {
        Optional<Instant> end = until(host);
        if (end.isPresent()) {
            throw new FetchException(
                    FetchException.Code.DEFERRED,
                    "Not asked for: " + host + " wants to be left alone until "
                            + end.get().truncatedTo(ChronoUnit.SECONDS) + " (Retry-After)");
        }
    }

    /** Runs until it is killed. It asks the database nothing until some host has been deferred. */
    void takeUpInTime(TaskStore store, Frontier frontier) {
        while (ends.isEmpty()) {
            added.await();
        }
        while (true) {
            Weft.sleep(BETWEEN_LOOKS);
            ends.values().removeIf(Instant.now()::isAfter);
            if (store.reopenDeferred()) {
                frontier.wake(Database.ANY_HOST);
            }
        }
    }
}
