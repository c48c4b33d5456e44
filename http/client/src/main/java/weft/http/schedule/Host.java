package weft.http.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.RetryAfter;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.hub.Simulator;
import weft.hub.Timers;

/** What the {@link HostScheduler} knows of one host, under its lock. It has no timer, so it belongs to no hub. */
final class Host {
    final String name;
    final NavigableSet<Ticket> waiting = new TreeSet<>(Ticket.AT_HOST);

    /** The first that waits, if only the overall limit holds it back. */
    @Nullable
    Ticket due;

    int inFlight;
    long grants;

    /** Reasons not to forget it, though it is unused. */
    int pins;

    /** Those that a {@link PermitSource} has given, and that no request has used yet. */
    int permits;

    private final Environment clock = Hub.currentEnvironment();
    private final Throttle throttle = new Throttle();
    private long delayNanos;

    /** With a delay, the request that has its slot and is not written yet. A connection can take any time to open. */
    private @Nullable Ticket unsent;

    private OptionalLong lastSent = OptionalLong.empty();
    private boolean resting;
    private long restEnds;
    private @Nullable Instant deferredUntil;

    Host(String name, Duration delay) {
        this.name = name;
        this.delayNanos = nanos(delay);
    }

    /** Whether a request could go now, if so many may be in flight. */
    boolean admits(long limit) {
        return inFlight < limit && unsent == null && restLeft() == 0;
    }

    /** How many more could, after those that wait. */
    int room(int limit) {
        int free = admits(limit) ? limit - inFlight : 0;
        return (isSpaced() ? Math.min(free, 1) : free) - waiting.size();
    }

    void admit(Ticket ticket) {
        inFlight++;
        ticket.grant = ++grants;
        ticket.isThrottled = throttle.gapNanos() > 0;
        ticket.timesItsHost = isSpaced() || pins > 0;
        unsent = isSpaced() ? ticket : null;
    }

    /** The delay counts from here. */
    void sent(Ticket ticket) {
        ticket.timesItsHost = false;
        unsent = ticket.equals(unsent) ? null : unsent;
        lastSent = OptionalLong.of(now());
        rest(Math.max(delayNanos, throttle.gapNanos()));
    }

    /** The longer delay wins, and counts from the last request. */
    void slowDown(Duration delay) {
        if (nanos(delay) > delayNanos) {
            delayNanos = nanos(delay);
            lastSent.ifPresent(then -> rest(delayNanos - (now() - then)));
        }
    }

    /** Honours a Retry-After. */
    void pause(Duration asked) {
        if (RetryAfter.isLong(asked)) {
            deferUntil(clock.now().plus(asked));
        } else {
            rest(nanos(asked));
        }
    }

    /** Takes in whether a request was refused with a bare 429. */
    void adjustPace(Ticket ticket, boolean refused, boolean isRetry) {
        if (refused && isRetry) {
            throttle.refusedAgain();
        } else if (refused) {
            pause(throttle.refused(ticket.grant, grants));
        } else {
            throttle.accepted(ticket.grant);
        }
    }

    /** Its requests fail at once until then. */
    void deferUntil(Instant end) {
        Duration left = Duration.between(clock.now(), end);
        if (left.isPositive()
                && deferredUntil().filter(known -> !end.isAfter(known)).isEmpty()) {
            rest(nanos(left));
            deferredUntil = end;
            waiting.forEach(Ticket::wake);
        }
    }

    Optional<Instant> deferredUntil() {
        return restLeft() > 0 ? Optional.ofNullable(deferredUntil) : Optional.empty();
    }

    void checkNotDeferred() throws FetchException {
        if (restLeft() > 0 && deferredUntil != null) {
            throw new FetchException(
                    Code.DEFERRED,
                    "Not asked for: " + name + " wants to be left alone until "
                            + deferredUntil.truncatedTo(ChronoUnit.SECONDS) + " (Retry-After)");
        }
    }

    long restLeft() {
        long left = resting ? restEnds - now() : 0;
        if (left <= 0) {
            resting = false;
            deferredUntil = null;
        }
        return Math.max(left, 0);
    }

    boolean isSpaced() {
        return delayNanos > 0 || throttle.gapNanos() > 0;
    }

    boolean isSending() {
        return unsent != null;
    }

    boolean canBeForgotten() {
        return inFlight == 0 && pins == 0 && waiting.isEmpty() && restLeft() == 0;
    }

    private void rest(long nanos) {
        if (nanos > restLeft()) {
            resting = true;
            restEnds = now() + nanos;
        }
    }

    private static long nanos(Duration time) {
        return Math.min(Timers.nanos(time), Readiness.FOREVER);
    }

    /** A fetcher may outlive a simulation, and a rest means nothing on another clock. */
    boolean isFromAnotherTime() {
        Fiber caller = inFlight == 0 && pins == 0 && waiting.isEmpty() ? Fiber.currentOrNull() : null;
        Environment current = caller == null ? clock : caller.hub().environment();
        return !current.equals(clock) && (current instanceof Simulator || clock instanceof Simulator);
    }

    private long now() {
        return clock.nanoTime();
    }
}
