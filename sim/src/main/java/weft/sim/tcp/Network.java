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
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.hub.Simulator;
import weft.sim.trace.Trace;

/** The hosts of one simulation, and what lies between them. For its hub, except where it says otherwise. */
public final class Network {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]+(\\.[a-z0-9_-]+)*");
    private static final Pattern LITERAL = Pattern.compile("\\d+(\\.\\d+){3}|.*:.*");

    /** Runs an action on the hub's bare carrier, after a delay. */
    public interface Scheduler {
        void schedule(long nanos, Runnable action);
    }

    final LongSupplier clock;
    final Scheduler timers;
    final RandomGenerator random;
    final Trace trace;

    private final Map<String, Node> byName = new ConcurrentHashMap<>();
    private final Map<InetAddress, Node> byAddress = new ConcurrentHashMap<>();
    private final List<Node> nodes = new ArrayList<>();
    private final SequencedSet<Wire> heldUp = new LinkedHashSet<>();
    private Latency latency = Latency.between(Duration.ofMillis(1), Duration.ofMillis(10));

    public Network(LongSupplier clock, Scheduler timers, RandomGenerator random, Trace trace) {
        this.clock = clock;
        this.timers = timers;
        this.random = random;
        this.trace = trace;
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

    /** The slower end decides. */
    public long drawLatency(Node one, Node other) {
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

    boolean isCut(Node one, Node other) {
        return one.isolated || other.isolated || one.cutFrom.contains(other);
    }

    /** TCP sends again what is lost, so a partition only holds packets up. */
    void holdUp(Wire wire) {
        heldUp.add(wire);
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
            return literal != null ? literal : InetAddress.getByAddress(name, Simulator.addressOf(nodes.size() + 1));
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
