package weft.sim.tcp;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.sim.trace.Trace;

/** The hosts of one simulation, and what lies between them. For its own threads, except where it says otherwise. */
public final class Network {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]+(\\.[a-z0-9_-]+)*");
    private static final Pattern LITERAL = Pattern.compile("\\d+(\\.\\d+){3}|.*:.*");

    /** Runs an action after a delay. The action never waits. */
    public interface Scheduler {
        void schedule(long nanos, Runnable action);
    }

    public final LongSupplier clock;
    final Scheduler timers;
    final RandomGenerator random;
    final Trace trace;

    private final Map<String, Node> byName = new ConcurrentHashMap<>();
    private final Map<InetAddress, Node> byAddress = new ConcurrentHashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final SequencedSet<Wire> heldUp = new LinkedHashSet<>();
    private final List<Consumer<Transit>> watchers = new ArrayList<>();
    private Latency latency = Latency.between(Duration.ofMillis(1), Duration.ofMillis(10));

    public Network(LongSupplier clock, Scheduler timers, RandomGenerator random, Trace trace) {
        this.clock = clock;
        this.timers = timers;
        this.random = random;
        this.trace = trace;
    }

    /** The address of the nth host. It lies in 240.0.0.0/8, which is reserved. */
    public static byte[] addressOf(int nth) {
        return new byte[] {(byte) 240, (byte) (nth >> 16), (byte) (nth >> 8), (byte) nth};
    }

    /** A name that is an IP address is that host's address. */
    public Node add(String name) {
        String key = keyOf(name);
        InetAddress address = addressFor(key);
        if (byName.containsKey(key) || byAddress.containsKey(address)) {
            throw new IllegalArgumentException("The simulation has a host '" + name + "' already");
        }
        Node node = new Node(key, address);
        nodes.add(node);
        byName.put(key, node);
        byAddress.put(address, node);
        return node;
    }

    /** Thread-safe. */
    public @Nullable Node named(String name) {
        return byName.get(keyOf(name));
    }

    /** Thread-safe. */
    public @Nullable Node at(InetAddress address) {
        return byAddress.get(address);
    }

    /** In the order in which they were added. */
    public List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    public void setLatency(Latency usual) {
        latency = usual;
    }

    /** Has the watcher told of what hosts send each other. Returns what ends that. */
    public Runnable watch(Consumer<Transit> watcher) {
        watchers.add(watcher);
        return () -> watchers.remove(watcher);
    }

    /** The slower end decides. */
    public long drawLatency(Node one, Node other) {
        one.packets++;
        other.packets++;
        if (one.latency == null || other.latency == null) {
            return Objects.requireNonNullElse(one.latency == null ? other.latency : one.latency, latency)
                    .draw(random);
        }
        return Math.max(one.latency.draw(random), other.latency.draw(random));
    }

    public void isolate(Node node, boolean isolated) {
        node.isolated = isolated;
        resumeWires();
    }

    public void cut(Node one, Node other) {
        one.cutFrom.add(other);
        other.cutFrom.add(one);
    }

    public void join(Node one, Node other) {
        one.cutFrom.remove(other);
        other.cutFrom.remove(one);
        resumeWires();
    }

    public void joinToAll(Node node) {
        node.cutFrom.forEach(other -> other.cutFrom.remove(node));
        node.cutFrom.clear();
        isolate(node, false);
    }

    /** Waits for an echo. A host that has crashed still answers, since only its process has died. */
    public boolean ping(Node from, InetAddress target, int timeoutMillis) {
        Node to = route(from, target);
        if (from.equals(to)) {
            return true;
        }
        long timeout = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        long roundTrip = to == null || isCut(from, to) ? Long.MAX_VALUE : drawLatency(from, to) + drawLatency(to, from);
        pause(Math.min(roundTrip, timeout));
        boolean answered = roundTrip <= timeout;
        trace.note(from.name(), (answered ? "reaches " : "cannot reach ") + nameOf(to, target));
        return answered;
    }

    /** The host that the address means to the sender. */
    @Nullable
    Node route(Node from, InetAddress target) {
        return target.isLoopbackAddress() || target.isAnyLocalAddress() ? from : at(target);
    }

    static String nameOf(@Nullable Node node, InetAddress address) {
        return node != null ? node.name() : address.getHostAddress();
    }

    /** As in a system call, an interrupt is kept for later. A kill ends a tasklet's pause. */
    void pause(long nanos) {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.awaitUnlessCancelled(fiber.hub().timers().after(nanos));
            return;
        }
        boolean interrupted = false;
        long end = clock.getAsLong() + nanos;
        for (long left = nanos; left > 0; left = end - clock.getAsLong()) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, left);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isCut(Node one, Node other) {
        return one.isolated || other.isolated || one.cutFrom.contains(other);
    }

    boolean isWatched() {
        return !watchers.isEmpty();
    }

    void announce(Transit transit) {
        watchers.forEach(watcher -> watcher.accept(transit));
    }

    /** TCP sends again what is lost, so a partition only holds packets up. */
    void holdUp(Wire wire) {
        heldUp.add(wire);
    }

    @Override
    public String toString() {
        return "the simulated network";
    }

    private void resumeWires() {
        heldUp.removeIf(Wire::tryToResume);
    }

    private InetAddress addressFor(String name) {
        try {
            InetAddress literal = LITERAL.matcher(name).matches() ? InetAddress.ofLiteral(name) : null;
            if (literal == null
                    ? !NAME.matcher(name).matches() || name.equals("localhost")
                    : literal.isLoopbackAddress() || literal.isAnyLocalAddress()) {
                throw new UnknownHostException(name);
            }
            return literal != null ? literal : InetAddress.getByAddress(name, addressOf(nodes.size() + 1));
        } catch (UnknownHostException | IllegalArgumentException _) {
            throw new IllegalArgumentException(
                    "'" + name
                            + "' cannot be a host. Give a name in ASCII such as api.test, or an IP address, with no scheme or port. Each host has its own loopback");
        }
    }

    private static String keyOf(String name) {
        return (name.endsWith(".") ? name.substring(0, name.length() - 1) : name).toLowerCase(Locale.ROOT);
    }
}
