package weft.http;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.memory.MemoryBudget;
import weft.http.memory.MemoryBudget.Reservation;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;

/**
 * What belongs to one fetch: where it has been, and how much time its present attempt has left. Only waits for the network
 * use that time up, so neither a queue nor a slow reader does.
 */
final class Journal {
    /** Those of the present chain of redirects. */
    @Nullable
    CookieJar cookies;

    private final Fiber fiber;
    private final long nanosPerAttempt;
    private final long maxBodySize;
    private final Reservation memory;
    private final WaitMeter waits = new WaitMeter();
    private @Nullable Url url;
    private List<String> redirects = List.of();
    private final List<Runnable> onSent = new ArrayList<>(1);
    private boolean secretsWithheld;
    private int attempts;
    private long nanosLeft;
    private boolean started;
    private long startedMillis;
    private long startedNanos;
    private long endedNanos;
    private boolean ended;

    /** For a call that reads no body. */
    Journal(Fiber fiber, Duration timeout, long maxBodySize) {
        this(fiber, timeout, maxBodySize, MemoryBudget.heap().newAccount().open());
    }

    Journal(Fiber fiber, Duration timeout, long maxBodySize, Reservation memory) {
        this.memory = memory;
        this.fiber = fiber;
        this.nanosPerAttempt = Timers.nanos(timeout);
        this.nanosLeft = nanosPerAttempt;
        this.maxBodySize = maxBodySize;
    }

    /** A journal for one of several requests that a step sends at once, each of which goes its own way. */
    Journal forkedFor(Fiber other, Url target) {
        Journal fork = new Journal(other, Duration.ofNanos(nanosPerAttempt), maxBodySize, memory);
        start();
        fork.follow(this);
        fork.moved(target);
        fork.nanosLeft = nanosLeft;
        fork.whenSent(this::sent);
        return fork;
    }

    /** Takes over where another journal has been. */
    void follow(Journal other) {
        url = other.url;
        redirects = other.redirects.isEmpty() ? List.of() : new ArrayList<>(other.redirects);
        cookies = other.cookies;
        secretsWithheld = other.secretsWithheld;
    }

    Fiber fiber() {
        return fiber;
    }

    /** In decoded bytes. */
    long maxBodySize() {
        return maxBodySize;
    }

    Reservation memory() {
        return memory;
    }

    void beginAttempt(Url first) {
        url = first;
        redirects = List.of();
        cookies = null;
        secretsWithheld = false;
        onSent.clear();
        attempts++;
        restartClock();
    }

    void restartClock() {
        nanosLeft = nanosPerAttempt;
    }

    void redirected(Url target) {
        if (redirects.isEmpty()) {
            redirects = new ArrayList<>();
        }
        redirects.add(String.valueOf(url));
        moved(target);
    }

    boolean cameByHttps() {
        return redirects.stream().anyMatch(redirect -> redirect.startsWith("https:"));
    }

    void setSecretsWithheld(boolean withheld) {
        secretsWithheld = withheld;
    }

    /** Whether the last request went without secrets that the first one had. */
    boolean secretsWithheld() {
        return secretsWithheld;
    }

    void moved(Url target) {
        url = target;
    }

    /** Notes that a request has its turn. */
    void admitted() {
        start();
    }

    void whenSent(Runnable action) {
        onSent.add(action);
    }

    void sent() {
        onSent.forEach(Runnable::run);
        onSent.clear();
    }

    /** Waits for the network, for at most the limit, and returns how much of that time counts. It may return early. */
    long await(Clause network, long limitNanos) throws FetchException {
        if (nanosLeft <= 0) {
            throw new FetchException(Code.TIMEOUT, "Not finished after " + nanosPerAttempt / 1_000_000 + " ms");
        }
        long waited = waits.await(fiber.hub(), network, Math.min(limitNanos, nanosLeft));
        nanosLeft -= waited;
        return waited;
    }

    void end() {
        start();
        ended = true;
        endedNanos = Hub.currentEnvironment().nanoTime();
    }

    int attempts() {
        return attempts;
    }

    @Nullable
    Url url() {
        return url;
    }

    Trail trail() {
        start();
        return new Trail(
                url == null ? null : url.toString(),
                List.copyOf(redirects),
                attempts,
                Instant.ofEpochMilli(startedMillis),
                Duration.ofNanos((ended ? endedNanos : Hub.currentEnvironment().nanoTime()) - startedNanos));
    }

    private void start() {
        if (!started) {
            started = true;
            startedMillis = Hub.currentEnvironment().currentTimeMillis();
            startedNanos = Hub.currentEnvironment().nanoTime();
        }
    }
}
