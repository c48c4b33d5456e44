package weft.http;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * Keeps the requests in flight within the overall and the per-host limit, and away from a host that is due a pause. The
 * rest wait here, in order. Whoever waits for a host holds no overall slot, which another host could use.
 */
final class Limits implements Step {
    private final Hub hub;
    private final Pauses pauses;
    private final Slots overall;
    private final int perHost;
    private final long delayNanos;
    private final Map<String, Host> hosts = new HashMap<>();
    private final List<Consumer<String>> listeners = new ArrayList<>();

    Limits(Hub hub, Settings settings, Pauses pauses) {
        this.hub = hub;
        this.pauses = pauses;
        this.overall = new Slots(settings.concurrency(), "a free slot of the fetcher");
        this.perHost = settings.perHost();
        this.delayNanos = Math.min(Timers.nanos(settings.delay()), Readiness.FOREVER);
    }

    @Override
    public Reply send(Call call, Rest rest) throws FetchException {
        Ticket ticket = new Ticket(hosts.computeIfAbsent(call.target().host(), Host::new));
        try {
            ticket.awaitTurn(call.fiber());
            call.journal().admitted();
            call.whenSent(ticket::sent);
            Reply reply = rest.send(call);
            ticket.host.rest(reply.retryAfter().toNanos());
            reply.deferredUntil().ifPresent(ticket.host::defer);
            return new Reply(reply.head(), reply.body(), () -> {
                try (ticket) {
                    reply.close();
                }
            });
        } catch (Throwable failedOrKilled) {
            ticket.close();
            throw failedOrKilled;
        }
    }

    /** How many more requests could start at once, over all hosts. */
    int room() {
        return overall.room();
    }

    int roomAt(String host) {
        Host known = hosts.get(host);
        return known == null ? perHost : known.slots.room();
    }

    /** The listeners are told the host whenever a slot may have become free. They must not switch. */
    List<Consumer<String>> listeners() {
        return listeners;
    }

    private final class Host {
        final String name;
        final Slots slots = new Slots(perHost, "a free slot for its host");
        /** With a delay, this is held until the request is written, since a connection can take any time to open. */
        final Slots pen = new Slots(1, "the request before it to be sent");

        final WaitQueue deferral = WaitQueue.external("the end of its host's pause");

        /** While this is set, the host's rest is too long to wait for, and its requests fail at once. */
        @Nullable
        Instant deferredUntil;

        boolean resting;
        long restEnds;

        Host(String name) {
            this.name = name;
        }

        void rest(long nanos) {
            if (nanos > restLeft()) {
                restEnds = Hub.currentEnvironment().nanoTime() + nanos;
                if (!resting) {
                    resting = true;
                    endRestInTime();
                }
            }
        }

        void defer(Instant until) {
            if (deferredUntil == null || until.isAfter(deferredUntil)) {
                deferredUntil = until;
                rest(Duration.between(Hub.currentEnvironment().now(), until).toNanos());
                deferral.wakeAll();
            }
        }

        void checkNotDeferred() throws FetchException {
            if (deferredUntil != null) {
                throw FetchException.deferred(name, deferredUntil);
            }
        }

        void awaitRest(Fiber fiber) throws FetchException {
            for (long left = restLeft(); left > 0; left = restLeft()) {
                checkNotDeferred();
                pauses.await(fiber, deferral.place().or(hub.ioTimers().after(left)));
            }
        }

        long restLeft() {
            return resting ? Math.max(0, restEnds - Hub.currentEnvironment().nanoTime()) : 0;
        }

        void forgetIfUnused() {
            if (slots.isUnused() && !resting) {
                hosts.remove(name, this);
            }
        }

        private void endRestInTime() {
            long left = restLeft();
            resting = left > 0;
            if (resting) {
                hub.ioTimers().schedule(left, this::endRestInTime);
            } else {
                deferredUntil = null;
            }
            forgetIfUnused();
        }
    }

    /** What one request holds. */
    private final class Ticket implements AutoCloseable {
        final Host host;
        boolean hasHostSlot;
        boolean hasPen;
        boolean hasOverallSlot;

        Ticket(Host host) {
            this.host = host;
        }

        void awaitTurn(Fiber fiber) throws FetchException {
            host.checkNotDeferred();
            host.slots.take(fiber);
            hasHostSlot = true;
            if (delayNanos > 0) {
                host.pen.take(fiber);
                hasPen = true;
            }
            while (!hasOverallSlot) {
                host.awaitRest(fiber);
                overall.take(fiber);
                hasOverallSlot = host.restLeft() == 0; // A Retry-After may have come meanwhile.
                if (!hasOverallSlot) {
                    overall.giveBack();
                    tellListeners();
                }
            }
        }

        void sent() {
            if (hasPen) {
                hasPen = false;
                host.rest(hasOverallSlot ? delayNanos : 0);
                host.pen.giveBack();
            }
        }

        @Override
        public void close() {
            sent();
            if (hasOverallSlot) {
                overall.giveBack();
            }
            if (hasHostSlot) {
                host.slots.giveBack();
            }
            host.forgetIfUnused();
            tellListeners();
        }

        private void tellListeners() {
            for (Consumer<String> listener : listeners) {
                listener.accept(host.name);
            }
        }
    }
}
