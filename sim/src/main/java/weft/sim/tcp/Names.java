package weft.sim.tcp;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weft.sim.trace.Trace;

/** The simulation's DNS. It knows its hosts and localhost, and nothing else. */
public final class Names implements InetAddressResolver {
    private final Network network;
    private final Trace trace;
    private final Supplier<Node> callersHost;

    public Names(Network network, Trace trace, Supplier<Node> callersHost) {
        this.network = network;
        this.trace = trace;
        this.callersHost = callersHost;
    }

    @Override
    public Stream<InetAddress> lookupByName(String name, LookupPolicy policy) throws UnknownHostException {
        if (!isLocalhost(name)) {
            Node node = network.named(name);
            Node asker = callersHost.get();
            if (node != null) {
                node.lookups++;
            }
            network.pause(network.drawLatency(asker, asker) + (node == null ? 0 : node.extraLookupNanos));
            trace.lookup(asker.name(), outcome(name, node != null && !node.lookupsFail));
            if (node != null && node.lookupsFail) {
                throw new UnknownHostException(name + ": its look-ups fail");
            }
        }
        return Stream.of(lookUpAtOnce(name));
    }

    /** For a static initialiser, which runs in only one simulation, and so must leave no mark on it, nor meet its faults. */
    public InetAddress[] lookUpAtOnce(String name) throws UnknownHostException {
        if (isLocalhost(name)) {
            return new InetAddress[] {InetAddress.getByAddress("localhost", loopback())};
        }
        Node node = network.named(name);
        if (node == null) {
            throw new UnknownHostException(name + ": the simulation has no such host");
        }
        return new InetAddress[] {node.address()};
    }

    @Override
    public String lookupByAddress(byte[] bytes) throws UnknownHostException {
        InetAddress address = InetAddress.getByAddress(bytes);
        Node node = network.at(address);
        if (node == null && !address.isLoopbackAddress()) {
            throw new UnknownHostException(address.getHostAddress());
        }
        return node == null ? "localhost" : node.name();
    }

    static boolean isLocalhost(String name) {
        return name.equalsIgnoreCase("localhost");
    }

    static byte[] loopback() {
        return new byte[] {127, 0, 0, 1};
    }

    static String outcome(String name, boolean found) {
        return (found ? "resolves " : "cannot resolve ") + name;
    }
}
