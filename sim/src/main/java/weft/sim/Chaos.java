package weft.sim;

import static weft.sim.Afflictions.spread;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import weft.Weft;
import weft.hub.Readiness;
import weft.hub.Timers;
import weft.sim.tcp.Node;

/**
 * Draws faults from the seed, for a time. A single run has them strike at random times. In a search, each seed takes its own mix of the
 * kinds, since a dozen faults of every kind leave little at work to go wrong, and most seeds {@link Aim} them.
 */
final class Chaos {
    private final World world;
    private final SplittableRandom random;
    private final long nanos;
    private final List<Fault> kinds;
    private final String place;

    /** For the script's caller, whose line the trace shows with each fault. */
    Chaos(World world, SplittableRandom random, Duration length, List<Fault> kinds) {
        this.world = world;
        this.random = random;
        this.nanos = Math.min(Timers.nanos(length), Readiness.FOREVER);
        this.kinds = world.steps.isSearch() ? mixOf(kinds) : kinds;
        this.place = world.callersPlace();
    }

    void run() throws Exception {
        boolean aims = world.steps.isSearch() && Aim.canAim(kinds) && random.nextInt(4) > 0;
        Weft.scope(() -> {
            if (aims) {
                Weft.spawnDaemon(new Aim(world, random.nextLong(), nanos, kinds, place)::run);
            }
            if (!aims || random.nextInt(3) == 0) {
                Weft.spawnDaemon(this::strikeAtRandom);
            }
            Weft.sleep(Duration.ofNanos(nanos));
        });
    }

    private List<Fault> mixOf(List<Fault> all) {
        Fault certain = all.get(random.nextInt(all.size()));
        return all.stream()
                .filter(kind -> random.nextBoolean() || kind == certain)
                .toList();
    }

    private void strikeAtRandom() {
        while (true) {
            Weft.sleep(Duration.ofNanos(spread(random, nanos / 1000, nanos / 2)));
            long key = random.nextLong();
            List<Node> nodes = world.network.nodes(); // The first is the script's.
            if (nodes.size() > 1 && world.steps.take(key)) {
                SplittableRandom own = new SplittableRandom(key);
                Node node = nodes.get(own.nextInt(1, nodes.size()));
                Fault kind = kinds.get(own.nextInt(kinds.size()));
                Duration length = Duration.ofNanos(spread(own, nanos / 1000, nanos));
                Weft.spawnDaemon(() -> world.afflictions.inflict(node, kind, place, own, () -> Weft.sleep(length)));
            }
        }
    }
}
