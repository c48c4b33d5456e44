package weft.crawl;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import weft.Weft;
import weft.sync.Condition;

/**
 * Keeps the requests to each host few, and apart. A tasklet for each host reports to the {@link Peers} whenever
 * something has changed, and hands out the turns that they grant.
 */
final class Turns {
    private final Plan plan;
    private final Map<String, Host> hosts = new HashMap<>();
    private Peers peers = Peers.NONE;

    Turns(Plan plan) {
        this.plan = plan;
    }

    void shareWith(Peers others) {
        peers = others;
    }

    /** Waits until a request may go to the host. */
    Turn take(String name) {
        Turn turn = new Turn(host(name));
        turn.host.waiting.add(turn);
        turn.host.changed();
        try {
            while (!turn.granted) {
                turn.grant.await();
            }
        } catch (Throwable killed) {
            turn.close();
            throw killed;
        }
        return turn;
    }

    /** Applies a Crawl-delay, which counts from the request for robots.txt. */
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
        Duration delay = plan.delay();
        Duration lastSent = Duration.ZERO;
        Duration restEnds = Duration.ZERO;
        int held;
        int unsent;
        boolean reported;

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

        void keep() {
            while (true) {
                reported = true;
                Duration restReported = restEnds;
                boolean spaced = delay.isPositive();
                Peers.Grant grant = peers.settle(
                        name,
                        new Peers.Demand(
                                held,
                                waiting.size(),
                                plan.perHost(),
                                spaced,
                                spaced && unsent > 0,
                                restEnds.minus(Weft.elapsed())));
                if (restReported.equals(
                        restEnds)) { // Otherwise a pause was asked for meanwhile, and the turns go back.
                    for (int i = 0; i < grant.turns() && !waiting.isEmpty(); i++) {
                        give(waiting.remove());
                    }
                }
                if (reported) {
                    awaitChange(grant.restLeft());
                }
            }
        }

        private void give(Turn turn) {
            held++;
            unsent++;
            turn.granted = true;
            turn.unsent = true;
            turn.grant.signal();
        }

        private void awaitChange(Duration restLeft) {
            if (waiting.isEmpty() || !restLeft.isPositive()) {
                change.await();
                return;
            }
            try {
                Weft.timeout(restLeft, change::await);
            } catch (TimeoutException _) {
                // The host has had its rest.
            }
        }
    }
}
