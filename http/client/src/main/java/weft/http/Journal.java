package weft.http;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.url.Url;
import weft.hub.Readiness;
import weft.hub.Timers;

/** What changes in the course of one fetch: where it has been, and how much time its present attempt has left. */
final class Journal {
    private final long nanosPerAttempt;
    private @Nullable Url url;
    private List<String> redirects = List.of();
    private int attempts;
    private long deadline;
    private boolean started;
    private long startedMillis;
    private long startedNanos;
    private long endedNanos;
    private boolean ended;

    Journal(Duration timeout) {
        this.nanosPerAttempt = Math.min(Timers.nanos(timeout), Readiness.FOREVER);
    }

    void beginAttempt(Url first) {
        url = first;
        redirects = List.of();
        attempts++;
        deadline = System.nanoTime() + nanosPerAttempt;
    }

    void redirected(Url target) {
        if (redirects.isEmpty()) {
            redirects = new ArrayList<>();
        }
        redirects.add(String.valueOf(url));
        url = target;
    }

    /** Notes that a request has its turn. The time that it queued for it does not count. */
    void admitted(long queuedNanos) {
        deadline += queuedNanos;
        if (!started) {
            started = true;
            startedMillis = System.currentTimeMillis();
            startedNanos = System.nanoTime();
        }
    }

    void end() {
        admitted(0);
        ended = true;
        endedNanos = System.nanoTime();
    }

    /** The time that this attempt has left, which is never zero or less. */
    long nanosLeft() throws FetchException {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
            throw new FetchException(Code.TIMEOUT, "Not finished after " + nanosPerAttempt / 1_000_000 + " ms");
        }
        return left;
    }

    int attempts() {
        return attempts;
    }

    @Nullable
    Url url() {
        return url;
    }

    Trail trail() {
        return new Trail(
                url == null ? null : url.toString(),
                List.copyOf(redirects),
                attempts,
                Instant.ofEpochMilli(startedMillis),
                Duration.ofNanos((ended ? endedNanos : System.nanoTime()) - startedNanos));
    }
}
