package weft.sim;

import java.net.InetAddress;
import java.net.spi.InetAddressResolver;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Simulator;
import weft.hub.Timers;
import weft.sim.nio.MemoryTransport;
import weft.sim.tcp.Names;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.tls.Authority;
import weft.sim.trace.Trace;

/** A simulation's environment. Each use of the seed has a stream of its own, so that more of one leaves the others alone. */
final class World extends Simulator {
    static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

    private static final long MOST_STEPS = 1_000_000;
    private static final long DAY_NANOS = Duration.ofDays(1).toNanos();
    private static final long LEAST_OFFLOAD_NANOS = 10_000;
    private static final long MOST_OFFLOAD_NANOS = 1_000_000;
    private static final InheritableThreadLocal<Node.@Nullable Life> HOST = new InheritableThreadLocal<>();

    final Trace trace = new Trace(this::nanoTime);
    final Network network;
    /** Where the script runs. */
    final Node main;

    /** Null for the default. */
    @Nullable
    Duration timeLimit;

    private final RandomGenerator jitter;
    private final RandomGenerator offloads;
    private final MemoryTransport transport;
    private final Names names;
    private final Map<Node.Life, SSLContext> contexts = new ConcurrentHashMap<>();

    World(SplittableRandom seeded) {
        this.network = new Network(this::nanoTime, this::schedule, seeded.split(), trace);
        this.jitter = seeded.split();
        this.offloads = seeded.split();
        this.main = network.add(Simulation.MAIN);
        this.transport = new MemoryTransport(this, network, this::callersHost);
        this.names = new Names(network, trace, () -> callersHost().node());
    }

    /** Makes the calling tasklet that host's, with all that it starts. */
    void enter(Node.Life host) {
        HOST.set(host);
        claimThread();
    }

    /** A library's thread may have been started in an earlier simulation. */
    Node.Life callersHost() {
        Node.Life host = HOST.get();
        return host != null && host.node().equals(network.named(host.node().name())) ? host : main.life();
    }

    @Override
    protected boolean hasHost(String name) {
        return network.named(name) != null;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Simulations side by side have equal addresses.
    protected boolean hasGivenOut(InetAddress address) {
        Node node = network.at(address);
        return node != null && node.address() == address;
    }

    /** A stuck script beside a heartbeat would run for ever. One that only sleeps for a year takes few steps. */
    @Override
    protected boolean isOverdue(long steps) {
        return timeLimit != null ? nanoTime() > Timers.nanos(timeLimit) : steps > MOST_STEPS && nanoTime() > DAY_NANOS;
    }

    @Override
    public SSLContext sslContext() {
        Node.Life host = callersHost();
        SSLContext known = contexts.get(host);
        if (known == null) {
            known = Authority.contextOf(host.node().name(), host.node().address());
            contexts.put(host, known);
        }
        return known;
    }

    @Override
    public long currentTimeMillis() {
        return START.toEpochMilli() + nanoTime() / 1_000_000;
    }

    @Override
    public RandomGenerator random() {
        return jitter;
    }

    @Override
    public Optional<InetAddressResolver> resolver() {
        return Optional.of(names);
    }

    /** The work runs on the hub, so that it too is simulated, and takes a time that the seed decides. */
    @Override
    public void offload(Runnable work, Executor pool) {
        Node.Life host = callersHost();
        long nanos = offloads.nextLong(LEAST_OFFLOAD_NANOS, MOST_OFFLOAD_NANOS);
        hub().spawnService(() -> {
            enter(host);
            Fiber.current("An offload").awaitUnlessCancelled(hub().ioTimers().after(nanos));
            work.run();
        });
    }

    @Override
    public SelectorProvider transport() {
        return transport;
    }

    private void schedule(long nanos, Runnable action) {
        hub().ioTimers().schedule(nanos, action);
    }
}
