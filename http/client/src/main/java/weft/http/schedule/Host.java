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
import weft.hub.Timers;
import weft.sandbox.Sandbox;

/** What the {@link HostScheduler} knows of one host, under its lock. It has no timer, so it belongs to no hub. */
final class Host {
    final String name;

    /** Its key in the {@link HostTable}: the name, or for a further port of that host, both. */
    final String key;

    /** The port whose single calls count here. */
    final int port;

    final NavigableSet<Ticket> waiting = new TreeSet<>(Ticket.AT_HOST);

    /** These queue apart, since they go on during a pause that holds the others back. */
    final NavigableSet<Ticket> waitingVerbatim = new TreeSet<>(Ticket.AT_HOST);

    /** The first that waits, if only the overall limit holds it back. */
    @Nullable
    Ticket due;

    int inFlight;
    long grants;

    /** Verbatim requests that are in flight besides, and need none of its slots. */
    int inFlightWithoutSlot;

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

    Host(String name, String key, int port, Duration delay) {
        this.name = name;
        this.key = key;
        this.port = port;
        this.delayNanos = nanos(delay);
    }

    NavigableSet<Ticket> queueOf(Ticket ticket) {
        return ticket.isVerbatim ? waitingVerbatim : waiting;
    }

    int queued() {
        return waiting.size() + waitingVerbatim.size();
    }

    boolean hasQueue() {
        return queued() > 0;
    }

    /** Whether the request could go now, if so many may be in flight. */
    boolean admits(Ticket ticket, long limit) {
        return (inFlight < limit || !ticket.needsHostSlot)
                && (unsent == null || ignoresPace(ticket))
                && restLeftFor(ticket) == 0;
    }

    /** How many more could, after those that wait. */
    int room(int limit) {
        int free = inFlight < limit && unsent == null && restLeft() == 0 ? limit - inFlight : 0;
        return (isSpaced() ? Math.min(free, 1) : free) - queued();
    }

    void admit(Ticket ticket) {
        if (ticket.needsHostSlot) {
            inFlight++;
            ticket.grant = ++grants;
        } else {
            inFlightWithoutSlot++;
        }
        if (ignoresPace(ticket)) {
            return;
        }
        ticket.isThrottled = throttle.gapNanos() > 0;
        ticket.timesItsHost = isSpaced() || pins > 0;
        unsent = isSpaced() ? ticket : null;
    }

    void leave(Ticket ticket) {
        if (ticket.timesItsHost) {
            sent(ticket);
        }
        if (ticket.needsHostSlot) {
            inFlight--;
        } else {
            inFlightWithoutSlot--;
        }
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

    /** A verbatim request keeps to the user's delay, and leaves a pause that the server asks for to its caller. */
    long restLeftFor(Ticket ticket) {
        if (!ticket.isVerbatim) {
            return restLeft();
        }
        return delayNanos > 0 && lastSent.isPresent() ? Math.max(0, delayNanos - (now() - lastSent.getAsLong())) : 0;
    }

    boolean isSpaced() {
        return delayNanos > 0 || throttle.gapNanos() > 0;
    }

    boolean isSending() {
        return unsent != null;
    }

    boolean canBeForgotten() {
        return isUnused() && restLeft() == 0;
    }

    private boolean isUnused() {
        return inFlight == 0 && inFlightWithoutSlot == 0 && pins == 0 && !hasQueue();
    }

    private boolean ignoresPace(Ticket ticket) {
        return ticket.isVerbatim && delayNanos == 0;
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
        Fiber caller = isUnused() ? Fiber.currentOrNull() : null;
        Environment current = caller == null ? clock : caller.hub().environment();
        return !current.equals(clock) && (current instanceof Sandbox || clock instanceof Sandbox);
    }

    private long now() {
        return clock.nanoTime();
    }
}
