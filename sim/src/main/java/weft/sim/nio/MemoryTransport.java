package weft.sim.nio;

import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Readiness;
import weft.sim.tcp.Network;
import weft.sim.tcp.Node;
import weft.sim.tcp.Settings;

/**
 * Makes a simulation's selectors and channels. Each channel belongs to the host that opens it. They take no locks, since a
 * simulation's threads share one carrier, and they refuse any other thread.
 */
public final class MemoryTransport extends SelectorProvider {
    /** A deadline that never passes. */
    static final long NEVER = Long.MAX_VALUE;

    /** From a socket's constructor to the provider, with room to spare. */
    private static final int FRAMES_TO_CONSTRUCTOR = 12;

    /** The upper half of the ephemeral ports, which a run is last to use. */
    private static final int FIRST_INITIALISERS_PORT = 49_152;

    private static final int INITIALISERS_PORTS = 65_536 - FIRST_INITIALISERS_PORT;

    final Network network;
    final SupportedOptions options = SupportedOptions.REAL;

    private final Supplier<Node.Life> callersHost;
    private final BooleanSupplier callerIsInside;
    private final Supplier<@Nullable String> initialiser;
    private final Predicate<String> postpones;
    private final Map<String, Integer> portsByInitialiser = new HashMap<>();
    private int hashes;

    /**
     * Call this outside any simulation.
     *
     * @param initialiser names the class that the caller is initialising, if any
     * @param postpones is told of such a class when it uses a socket, and says whether that is to wait for the run's own pass
     */
    public MemoryTransport(
            Network network,
            Supplier<Node.Life> callersHost,
            BooleanSupplier callerIsInside,
            Supplier<@Nullable String> initialiser,
            Predicate<String> postpones) {
        this.postpones = postpones;
        this.network = network;
        this.callersHost = callersHost;
        this.callerIsInside = callerIsInside;
        this.initialiser = initialiser;
    }

    @Override
    public AbstractSelector openSelector() {
        return new MemorySelector(this);
    }

    @Override
    public SocketChannel openSocketChannel() {
        return new MemorySocketChannel(this, callersHost.get(), new Settings());
    }

    @Override
    public SocketChannel openSocketChannel(ProtocolFamily family) {
        checkFamily("SocketChannel", family);
        return openSocketChannel();
    }

    @Override
    public ServerSocketChannel openServerSocketChannel() {
        return new MemoryServerChannel(this, callersHost.get());
    }

    @Override
    public ServerSocketChannel openServerSocketChannel(ProtocolFamily family) {
        checkFamily("ServerSocketChannel", family);
        return openServerSocketChannel();
    }

    /** The constructors of datagram sockets come here too. Only a virtual thread's interrupt closes such a socket. */
    @Override
    public DatagramChannel openDatagramChannel() {
        List<String> callers = StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES_TO_CONSTRUCTOR)
                        .map(StackWalker.StackFrame::getClassName)
                        .toList());
        if (callers.contains(MulticastSocket.class.getName())) {
            throw noMulticast("new MulticastSocket");
        }
        return new MemoryDatagramChannel(this, callersHost.get(), !callers.contains(DatagramSocket.class.getName()));
    }

    @Override
    public DatagramChannel openDatagramChannel(ProtocolFamily family) {
        checkFamily("DatagramChannel", family);
        return openDatagramChannel();
    }

    @Override
    public Pipe openPipe() {
        return new MemoryPipe(this, callersHost.get());
    }

    /** As {@link InetAddress#isReachable(int)}, from the caller's host. */
    public boolean isReachable(InetAddress address, int timeoutMillis) {
        return network.ping(callersHost.get().node(), address, timeoutMillis);
    }

    static UnsupportedOperationException noMulticast(String call) {
        return new UnsupportedOperationException(call + " cannot be simulated: there is no multicast or broadcast");
    }

    static String fromOutside(String call) {
        return call + " was called from outside the simulation that it belongs to, which may have ended";
    }

    /** Libraries keep keys and channels in hash tables, whose order must be the same in each run. */
    int nextHash() {
        return initialiser.get() == null ? ++hashes : 0;
    }

    /** The JVM initialises a class in one run only, so that must leave no mark on the run. */
    void checkConnect() throws SocketException {
        postponeInitialiser();
        if (initialiser.get() != null) {
            throw new SocketException("Socket.connect is refused in a simulation: it is in the static initialiser of "
                    + initialiser.get());
        }
    }

    /** For a call that would take what the initialiser needs when it is repeated, such as a port. */
    void postponeInitialiser() {
        String className = initialiser.get();
        if (className != null && postpones.test(className)) {
            throw new NoNetworkYet(className);
        }
    }

    /** An initialiser runs in one run only, so the port that it is given comes from its name, and leaves the run's own alone. */
    InetSocketAddress addressToBind(@Nullable SocketAddress local) throws SocketException {
        InetSocketAddress wanted = Addresses.local(local);
        String className = initialiser.get();
        if (className == null || wanted.getPort() != 0) {
            return wanted;
        }
        int index = className.hashCode() * 31 + portsByInitialiser.merge(className, 1, Integer::sum);
        return new InetSocketAddress(
                wanted.getAddress(), FIRST_INITIALISERS_PORT + Math.floorMod(index, INITIALISERS_PORTS));
    }

    boolean callerIsInside() {
        return callerIsInside.getAsBoolean();
    }

    void checkInside(String call) throws SocketException {
        if (!callerIsInside()) {
            throw new SocketException(fromOutside(call));
        }
    }

    long deadlineAfter(long nanos) {
        return nanos >= Readiness.FOREVER ? NEVER : network.clock.getAsLong() + nanos;
    }

    /** As for a socket, 0 means no limit. */
    long deadlineAfterMillis(int millis) {
        return millis == 0 ? NEVER : deadlineAfter(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    boolean hasPassed(long deadline) {
        return deadline != NEVER && network.clock.getAsLong() >= deadline;
    }

    void park(Object blocker, long deadline) {
        if (deadline == NEVER) {
            LockSupport.park(blocker);
        } else {
            LockSupport.parkNanos(blocker, deadline - network.clock.getAsLong());
        }
    }

    private static void checkFamily(String kind, ProtocolFamily family) {
        if (!Objects.requireNonNull(family).equals(StandardProtocolFamily.INET)
                && !family.equals(StandardProtocolFamily.INET6)) {
            throw new UnsupportedOperationException(
                    kind + ".open(" + family.name() + ") cannot be simulated: there is only TCP and UDP");
        }
    }
}
