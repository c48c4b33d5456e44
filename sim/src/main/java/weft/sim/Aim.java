package weft.sim;

import static weft.sim.Afflictions.spread;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import weft.Weft;
import weft.sim.machine.Chance;
import weft.sim.tcp.Node;
import weft.sim.tcp.Transit;

/**
 * Aims faults at the moments that matter. One begins as a request or its answer is on its way, and half end just before a time-out
 * fires, or soon after. The nth message from one host to another is struck with a chance that falls as 1/n, so that a short program
 * gets a fault or two, and a long one does not get hundreds.
 */
final class Aim {
    private static final Set<Fault> KINDS =
            EnumSet.of(Fault.LATENCY, Fault.PARTITION, Fault.RESET, Fault.CRASH, Fault.DATAGRAM_LOSS);
    private static final int MOST_FAULTS = 8;
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1_000_000_000;
    /** A shorter wait is for a packet. */
 private static final long LEAST_TIMEOUT = 11 * MILLISECOND;

 private static final long LONGEST_LATENCY = 4 * SECOND;

    private enum Ending {
        /** Each order of magnitude is as likely as the next. */
        SOON,
        /** Each length is as likely as the next. */
        LATE,
        BEFORE_TIMEOUT,
        AFTER_TIMEOUTS
    }

    private static final List<Ending> ENDINGS = List.of(Ending.SOON, Ending.LATE, Ending.LATE, Ending.BEFORE_TIMEOUT, Ending.AFTER_TIMEOUTS, Ending.AFTER_TIMEOUTS);

    private record Route(String from, String to) {}

    private final World world;
    private final long seed;
    /** Half the seeds strike twice as often. */
 private final int eagerness;

 private final long nanos;
    private final List<Fault> kinds;
    private final String chaosPlace;
    private final Map<Route, Integer> messages = new HashMap<>();
    /** A message is sent on any thread, and what follows from its fault needs a tasklet. */
    private final BlockingQueue<Weft.Action<?>> followUps = new LinkedTransferQueue<>();

    private final List<Transit> held = new ArrayList<>();
    private int faults;

    Aim(World world, long seed, long nanos, List<Fault> kinds, String chaosPlace) {
        this.world = world;
        this.seed = seed;
 this.eagerness = seed % 2 == 0 ? 1 : 2;
        this.nanos = nanos;
        this.kinds = kinds.stream().filter(KINDS::contains).toList();
        this.chaosPlace = chaosPlace;
    }

    static boolean canAim(List<Fault> kinds) {
        return kinds.stream().anyMatch(KINDS::contains);
    }

    /** Ends only when it is killed. */
    void run() throws InterruptedException {
        Runnable unwatch = world.network.watch(this::consider);
        try {
            while (true) {
                Weft.spawnDaemon(followUps.take());
            }
        } finally {
            unwatch.run();
            List.copyOf(held).forEach(this::release);
        }
    }

    private void consider(Transit transit) {
        Route route = new Route(transit.from().name(), transit.to().name());
        int nth = messages.merge(route, 1, Integer::sum);
        long key = Chance.mix(Chance.mix(Chance.mix(seed, route.from.hashCode()), route.to.hashCode()), nth);
        SplittableRandom random = new SplittableRandom(key);
        Fault unfit = transit.isDatagram() ? Fault.RESET : Fault.DATAGRAM_LOSS;
        int rarity = (nth + 1) * Math.max(2, world.network.nodes().size() / 2);
        if (faults < MOST_FAULTS && random.nextInt(rarity) < eagerness) {
            List<Fault> fit = kinds.stream().filter(kind -> kind != unfit).toList();
            if (!fit.isEmpty() && world.steps.take(key)) {
                faults++;
                String sendersPlace = world.sendersPlace();
                strike(
                        transit,
                        fit.get(random.nextInt(fit.size())),
                        sendersPlace.isEmpty() ? chaosPlace : sendersPlace,
                        random);
            }
        }
    }

    private void strike(Transit transit, Fault kind, String place, RandomGenerator random) {
        if (kind == Fault.CRASH || (kind == Fault.PARTITION && random.nextInt(3) == 0)) {
            strikeHost(transit, kind, place, random);
            return;
        }
        world.afflictions.countHit(kind);
        if (kind == Fault.LATENCY || kind == Fault.PARTITION) {
            note(transit, "is held up", place);
            held.add(transit);
            transit.carriage().hold();
            followUps.add(() -> {
                awaitEnd(kind == Fault.LATENCY ? LONGEST_LATENCY : nanos, random);
                release(transit);
            });
        } else {
            note(transit, transit.isDatagram() ? "is lost" : "is lost, and the connection reset", place);
            transit.carriage().lose();
        }
    }

    /** A sender that crashes at once has not got its message out. */
    private void strikeHost(Transit transit, Fault kind, String place, RandomGenerator random) {
        boolean strikesSender = isScripts(transit.to()) || (!isScripts(transit.from()) && random.nextBoolean());
        Node node = strikesSender ? transit.from() : transit.to();
        boolean atOnce = random.nextInt(3) > 0;
        if (kind == Fault.CRASH && strikesSender && atOnce) {
            note(transit, "never leaves", place);
            transit.carriage().lose();
        }
        followUps.add(() -> {
            if (!atOnce) {
                awaitTimeout(spread(random, MILLISECOND, SECOND), nanos);
            }
            world.afflictions.inflict(node, kind, place, random, () -> awaitEnd(nanos, random));
        });
    }

    private void awaitEnd(long longest, RandomGenerator random) throws InterruptedException {
        long end = now() + longest;
        switch (ENDINGS.get(random.nextInt(ENDINGS.size()))) {
            case SOON -> Weft.sleep(Duration.ofNanos(spread(random, Math.min(10 * MILLISECOND, longest), longest)));
            case LATE -> Weft.sleep(Duration.ofNanos(random.nextLong(longest)));
            case BEFORE_TIMEOUT -> awaitTimeout(spread(random, LEAST_TIMEOUT, SECOND), longest);
            case AFTER_TIMEOUTS -> {
                long quiet = spread(random, LEAST_TIMEOUT, SECOND);
                for (int timeouts = random.nextInt(1, 4); timeouts > 0; timeouts--) {
                    awaitTimeout(quiet, end - now());
                }
                Weft.sleep(Duration.ofNanos(Math.clamp(end - now(), 0, spread(random, MILLISECOND, 2 * SECOND))));
            }
        }
    }

    private long now() {
        return world.machine.clock().elapsedNanos();
    }

    private void awaitTimeout(long quietNanos, long longest) throws InterruptedException {
        CountDownLatch due = new CountDownLatch(1);
        world.machine.clock().beforeNextTimeout(quietNanos, due::countDown);
        var _ = due.await(longest, TimeUnit.NANOSECONDS);
    }

    private void release(Transit transit) {
        if (held.remove(transit)) {
            transit.carriage().release();
        }
    }

    private void note(Transit transit, String fate, String place) {
        world.trace.fault(
                transit.from().name(), "its message to " + transit.to().name() + " " + fate, place, transit.message());
    }

    private static boolean isScripts(Node node) {
        return node.name().equals(Simulation.MAIN);
    }
}
