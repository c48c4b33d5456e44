package weft.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import weft.Weft;
import weft.sim.tcp.Latency;
import weft.sim.tcp.Node;

/** Does to a host what chaos has drawn. Each fault undoes what it did, and nothing else. */
final class Afflictions {
    private record Affliction(Node node, Fault fault) {}

    /** A fault has hit something if a count of its host's has moved while it lasted. */
    private static final class Strike {
        final Fault fault;
        final long countBefore;
        LongSupplier count;

        Strike(Fault fault, long countBefore, LongSupplier count) {
            this.fault = fault;
            this.countBefore = countBefore;
            this.count = count;
        }
    }

    private final World world;
    private final Map<Affliction, Strike> active = new HashMap<>();
    private final List<Strike> strikes = new ArrayList<>();

    Afflictions(World world) {
        this.world = world;
    }

    /** Each order of magnitude is as likely as the next. StrictMath gives the same on every machine. */
    static long spread(RandomGenerator random, long least, long most) {
        return (long) (least * StrictMath.pow((double) most / least, random.nextDouble()));
    }

    /** For a tasklet of the script's hub. Keeps the fault up while the action runs, unless it is in effect already. */
    void inflict(Node node, Fault fault, String place, RandomGenerator random, Weft.Action<?> meanwhile)
            throws Exception {
        Affliction affliction = new Affliction(node, fault);
        if (isInEffect(node, fault) || active.containsKey(affliction)) {
            return;
        }
        boolean hitsAtOnce = (fault == Fault.RESET || fault == Fault.CRASH) && node.connections() > 0;
        Strike strike = new Strike(fault, hitsAtOnce ? -1 : countFor(node, fault), () -> countFor(node, fault));
        strikes.add(strike);
        active.put(affliction, strike);
        Runnable undo = apply(node, fault, place, random);
        try {
            if (fault != Fault.RESET) {
                meanwhile.run();
            }
        } finally {
            long countAfter = strike.count.getAsLong();
            strike.count = () -> countAfter;
            if (active.remove(affliction, strike)) {
                undo.run();
            }
        }
    }

    /** Counts a fault that was aimed at one message. */
    void countHit(Fault fault) {
        strikes.add(new Strike(fault, 0, () -> 1));
    }

    /** What the script sets by hand is its own to undo. */
    void leaveToScript(Node node, Fault fault) {
        active.remove(new Affliction(node, fault));
    }

    int count() {
        return strikes.size();
    }

    List<Fault> hits() {
        return strikes.stream()
                .filter(strike -> strike.count.getAsLong() != strike.countBefore)
                .map(strike -> strike.fault)
                .toList();
    }

    private static long countFor(Node node, Fault fault) {
        return switch (fault) {
            case LATENCY, BANDWIDTH, PARTITION, RESET, CRASH -> node.packets;
            case REFUSAL -> node.connectionsRefused;
            case SLOW_DNS, FAILING_DNS -> node.lookups;
            case DATAGRAM_LOSS -> node.datagramsLost;
        };
    }

    private static boolean isInEffect(Node node, Fault fault) {
        return switch (fault) {
            case PARTITION -> node.isIsolated();
            case REFUSAL -> node.refuses;
            case CRASH -> node.life().isOver();
            case FAILING_DNS -> node.lookupsFail;
            case LATENCY, BANDWIDTH, RESET, SLOW_DNS, DATAGRAM_LOSS -> false;
        };
    }

    /** Returns what undoes it. */
    private Runnable apply(Node node, Fault fault, String place, RandomGenerator random) {
        return switch (fault) {
            case LATENCY -> {
                long least = spread(random, 10_000_000, 2_000_000_000);
                Latency before = node.latency;
                node.latency = new Latency(least, 2 * least);
                world.trace.fault(node.name(), "is " + least / 1_000_000 + " ms away, or more", place);
                yield noted(node, "is near again", () -> node.latency = before);
            }
            case BANDWIDTH -> {
                long before = node.bytesPerSecond;
                node.bytesPerSecond = spread(random, 1000, 1_000_000);
                world.trace.fault(node.name(), "is held to " + node.bytesPerSecond + " bytes a second", place);
                yield noted(node, "is fast again", () -> node.bytesPerSecond = before);
            }
            case PARTITION -> {
                world.network.isolate(node, true);
                world.trace.fault(node.name(), "is cut off", place);
                yield noted(node, "is back", () -> world.network.isolate(node, false));
            }
            case RESET -> {
                world.trace.fault(node.name(), "has its connections reset", place);
                node.resetConnections();
                yield () -> {};
            }
            case REFUSAL -> {
                node.refuses = true;
                world.trace.fault(node.name(), "refuses connections", place);
                yield noted(node, "takes connections again", () -> node.refuses = false);
            }
            case CRASH -> {
                world.hosts().crash(node, place);
                yield () -> {
                    if (node.life().isOver()) {
                        world.hosts().restart(node, "");
                    }
                };
            }
            case SLOW_DNS -> {
                long before = node.extraLookupNanos;
                node.extraLookupNanos = spread(random, 100_000_000, 30_000_000_000L);
                world.trace.fault(node.name(), "is slow to resolve", place);
                yield noted(node, "is quick to resolve again", () -> node.extraLookupNanos = before);
            }
            case FAILING_DNS -> {
                node.lookupsFail = true;
                world.trace.fault(node.name(), "is not in the DNS", place);
                yield noted(node, "is in the DNS again", () -> node.lookupsFail = false);
            }
            case DATAGRAM_LOSS -> {
                long percent = spread(random, 10, 90);
                node.extraLoss = percent / 100.0;
                world.trace.fault(node.name(), "loses " + percent + "% of its datagrams", place);
                yield noted(node, "loses few datagrams again", () -> node.extraLoss = 0);
            }
        };
    }

    private Runnable noted(Node node, String what, Runnable undo) {
        return () -> {
            world.trace.fault(node.name(), what, "");
            undo.run();
        };
    }
}
