package weft.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Readiness;
import weft.hub.Timers;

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

        boolean resting;
        long restEnds;

        Host(String name) {
            this.name = name;
        }

        void rest(long nanos) {
            if (nanos > restLeft()) {
                restEnds = System.nanoTime() + nanos;
                if (!resting) {
                    resting = true;
                    endRestInTime();
                }
            }
        }

        long restLeft() {
            return resting ? Math.max(0, restEnds - System.nanoTime()) : 0;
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

        void awaitTurn(Fiber fiber) {
            host.slots.take(fiber);
            hasHostSlot = true;
            if (delayNanos > 0) {
                host.pen.take(fiber);
                hasPen = true;
            }
            while (!hasOverallSlot) {
                for (long left = host.restLeft(); left > 0; left = host.restLeft()) {
                    pauses.pause(fiber, left);
                }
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
