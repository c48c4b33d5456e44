package weft.sim;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import weft.Weft;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.sim.tcp.Latency;
import weft.sim.tcp.Node;

/** Draws faults from the seed, for a time. Each undoes what it did, and nothing else. */
final class Chaos {
    record Affliction(Node node, Fault fault) {}

    private final World world;
    private final Hosts hosts;
    private final RandomGenerator random;
    private final long nanos;
    private final List<Fault> faults;
    private final Map<Affliction, Chaos> active;

    /** The script takes out of {@code active} what it sets by hand, which is then its own to undo. */
    Chaos(
            World world,
            Hosts hosts,
            Map<Affliction, Chaos> active,
            RandomGenerator random,
            Duration length,
            List<Fault> faults) {
        this.world = world;
        this.hosts = hosts;
        this.active = active;
        this.random = random;
        this.nanos = Math.min(Timers.nanos(length), Readiness.FOREVER);
        this.faults = faults;
    }

    void run() throws Exception {
        Weft.scope(() -> {
            Weft.spawnDaemon(() -> {
                while (true) {
                    Weft.sleep(Duration.ofNanos(spread(nanos / 1000, nanos / 2)));
                    strike();
                }
            });
            Weft.sleep(Duration.ofNanos(nanos));
        });
    }

    private void strike() {
        List<Node> nodes = world.network.nodes(); // The first is the script's.
        if (nodes.size() == 1) {
            return;
        }
        Affliction next =
                new Affliction(nodes.get(random.nextInt(1, nodes.size())), faults.get(random.nextInt(faults.size())));
        Duration length = Duration.ofNanos(spread(nanos / 1000, nanos));
        Weft.spawnDaemon(() -> {
            if (!isInEffect(next.node, next.fault) && active.putIfAbsent(next, this) == null) {
                Runnable undo = apply(next.node, next.fault);
                try {
                    Weft.sleep(next.fault == Fault.RESET ? Duration.ZERO : length);
                } finally {
                    if (active.remove(next, this)) {
                        undo.run();
                    }
                }
            }
        });
    }

    /** A fault that the script has set is not struck again. */
    private static boolean isInEffect(Node node, Fault fault) {
        return switch (fault) {
            case PARTITION -> node.isIsolated();
            case REFUSAL -> node.refuses;
            case CRASH -> node.life().isOver();
            case FAILING_DNS -> node.lookupsFail;
            case LATENCY, BANDWIDTH, RESET, SLOW_DNS, DATAGRAM_LOSS -> false;
        };
    }

    private Runnable apply(Node node, Fault fault) {
        return switch (fault) {
            case LATENCY -> {
                long least = spread(10_000_000, 2_000_000_000);
                Latency before = node.latency;
                node.latency = new Latency(least, 2 * least);
                yield noted(
                        node,
                        "is " + least / 1_000_000 + " ms away, or more",
                        "is near again",
                        () -> node.latency = before);
            }
            case BANDWIDTH -> {
                long before = node.bytesPerSecond;
                node.bytesPerSecond = spread(1000, 1_000_000);
                yield noted(
                        node,
                        "is held to " + node.bytesPerSecond + " bytes a second",
                        "is fast again",
                        () -> node.bytesPerSecond = before);
            }
            case PARTITION -> {
                world.network.isolate(node, true);
                yield noted(node, "is cut off", "is back", () -> world.network.isolate(node, false));
            }
            case RESET -> {
                world.trace.note(node.name(), "has its connections reset");
                node.resetConnections();
                yield () -> {};
            }
            case REFUSAL -> {
                node.refuses = true;
                yield noted(node, "refuses connections", "takes connections again", () -> node.refuses = false);
            }
            case CRASH -> {
                hosts.crash(node);
                yield () -> {
                    if (node.life().isOver()) {
                        hosts.restart(node);
                    }
                };
            }
            case SLOW_DNS -> {
                long before = node.extraLookupNanos;
                node.extraLookupNanos = spread(100_000_000, 30_000_000_000L);
                yield noted(
                        node, "is slow to resolve", "is quick to resolve again", () -> node.extraLookupNanos = before);
            }
            case FAILING_DNS -> {
                node.lookupsFail = true;
                yield noted(node, "is not in the DNS", "is in the DNS again", () -> node.lookupsFail = false);
            }
            case DATAGRAM_LOSS -> {
                long percent = spread(10, 90);
                node.extraLoss = percent / 100.0;
                yield noted(
                        node,
                        "loses " + percent + "% of its datagrams",
                        "loses few datagrams again",
                        () -> node.extraLoss = 0);
            }
        };
    }

    private Runnable noted(Node node, String now, String afterwards, Runnable undo) {
        world.trace.note(node.name(), now);
        return () -> {
            world.trace.note(node.name(), afterwards);
            undo.run();
        };
    }

    /** Each order of magnitude is as likely as the next. StrictMath gives the same on every machine. */
    private long spread(long least, long most) {
        return (long) (least * StrictMath.pow((double) most / least, random.nextDouble()));
    }
}
