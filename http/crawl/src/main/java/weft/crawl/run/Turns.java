package weft.crawl.run;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import weft.Weft;
import weft.crawl.db.Database;
import weft.crawl.db.Peers;
import weft.crawl.rules.Settings;
import weft.http.FetchException;
import weft.sync.Condition;
import weft.sync.Held;

/**
 * Keeps the requests to each host few, and apart. A tasklet for each host reports to the {@link Peers} whenever
 * something has changed, and hands out the turns that they grant. It ends when the host is unused and has had its rest.
 */
final class Turns {
    private final Settings settings;
    private final Deferrals deferrals;
    private final Map<String, Host> hosts = new HashMap<>();
    private Peers peers = Peers.NONE;

    Turns(Settings settings, Deferrals deferrals) {
        this.settings = settings;
        this.deferrals = deferrals;
    }

    void shareWith(Peers others) {
        peers = others;
    }

    /** Keeps what is known of the host, such as its Crawl-delay, from being forgotten between a visit's requests. */
    Held hold(String name) {
        Host host = host(name);
        host.visits++;
        return () -> {
            host.visits--;
            if (host.isUnused()) {
                host.change.signal();
            }
        };
    }

    /** Waits until a request may go to the host, unless that is deferred. */
    Turn take(String name) throws FetchException {
        deferrals.check(name);
        Turn turn = new Turn(host(name));
        turn.host.waiting.add(turn);
        turn.host.changed();
        try {
            while (!turn.granted) {
                turn.grant.await();
                deferrals.check(name);
            }
        } catch (Throwable deferredOrKilled) {
            turn.close();
            throw deferredOrKilled;
        }
        return turn;
    }

    /** Applies a Crawl-delay to a host that is {@linkplain #hold held}. It counts from the last request. */
    void slowDown(String name, Duration delay) {
        Host host = host(name);
        if (delay.compareTo(host.delay) > 0) {
            host.delay = delay;
            host.restUntil(host.lastSent.plus(delay));
        }
    }

    /** Another crawler has changed what it has or wants of that host. Does not switch. */
    void wake(String name) {
        if (name.equals(Database.ANY_HOST)) {
            hosts.values().forEach(Host::changed);
        } else if (hosts.containsKey(name)) {
            host(name).changed();
        }
    }

    private Host host(String name) {
        return hosts.computeIfAbsent(name, _ -> {
            Host host = new Host(name);
            Weft.spawnDaemon(host::keep).named("turns at " + name);
            return host;
        });
    }

    /** One request's, until its reply is closed. */
    static final class Turn implements AutoCloseable {
        private final Host host;
        private final Condition grant = new Condition();
        private boolean granted;
        private boolean unsent;

        private Turn(Host host) {
            this.host = host;
        }

        /** The delay counts from here, since a connection can take any time to open. */
        void sent() {
            if (unsent) {
                unsent = false;
                host.unsent--;
                host.lastSent = Weft.elapsed();
                rest(host.delay);
            }
        }

        void rest(Duration time) {
            if (time.isPositive()) {
                host.restUntil(Weft.elapsed().plus(time));
            }
        }

        void defer(Instant until) {
            host.defer(until);
        }

        @Override
        public void close() {
            sent();
            if (granted) {
                host.held--;
            } else {
                host.waiting.remove(this);
            }
            host.changed();
        }
    }

    private final class Host {
        final String name;
        final ArrayDeque<Turn> waiting = new ArrayDeque<>();
        final Condition change = new Condition();
        Duration delay = settings.delay();
        Duration lastSent = Duration.ZERO;
        Duration restEnds = Duration.ZERO;
        int held;
        int unsent;
        int visits;
        boolean reported = true;

        Host(String name) {
            this.name = name;
        }

        void changed() {
            reported = false;
            change.signal();
        }

        void restUntil(Duration end) {
            restEnds = end.compareTo(restEnds) > 0 ? end : restEnds;
            changed();
        }

        void defer(Instant until) {
            if (deferrals.add(name, until)) {
                waiting.forEach(turn -> turn.grant.signal());
                changed();
            }
        }

        boolean isUnused() {
            return visits == 0 && held == 0 && waiting.isEmpty();
        }

        void keep() {
            Duration restLeft = Duration.ZERO;
            while (awaitChange(restLeft)) {
                restLeft = settle();
            }
            hosts.remove(name);
        }

        /** Returns how long the host has yet to rest. */
        private Duration settle() {
            reported = true;
            Duration restReported = restEnds;
            boolean spaced = delay.isPositive();
            Peers.Grant grant = peers.settle(
                    name,
                    new Peers.Demand(
                            held,
                            waiting.size(),
                            settings.perHost(),
                            spaced,
                            spaced && unsent > 0,
                            restEnds.minus(Weft.elapsed()),
                            deferrals.until(name).orElse(Instant.EPOCH)));
            defer(grant.deferredUntil());
            if (restReported.equals(restEnds)) { // Otherwise a pause was asked for meanwhile, and the turns go back.
                for (int i = 0; i < grant.turns() && !waiting.isEmpty(); i++) {
                    give(waiting.remove());
                }
            }
            return grant.restLeft();
        }

        private void give(Turn turn) {
            held++;
            unsent++;
            turn.granted = true;
            turn.unsent = true;
            turn.grant.signal();
        }

        /** Returns false once there is nothing to remember. */
        private boolean awaitChange(Duration restLeft) {
            if (reported && !waiting.isEmpty() && restLeft.isPositive()) {
                awaitChangeFor(restLeft);
                return true;
            }
            while (reported) {
                Duration ownRestLeft = restEnds.minus(Weft.elapsed());
                if (!isUnused()) {
                    change.await();
                } else if (ownRestLeft.isPositive()) {
                    awaitChangeFor(ownRestLeft);
                } else {
                    return false;
                }
            }
            return true;
        }

        private void awaitChangeFor(Duration rest) {
            try {
                Weft.timeout(rest, change::await);
            } catch (TimeoutException _) {
                // The host has had its rest.
            }
        }
    }
}
