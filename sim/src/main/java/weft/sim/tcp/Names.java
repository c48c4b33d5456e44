package weft.sim.tcp;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weft.hub.Fiber;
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

    /** A library's own thread gets its answer at once. */
    @Override
    public Stream<InetAddress> lookupByName(String name, LookupPolicy policy) throws UnknownHostException {
        if (name.equalsIgnoreCase("localhost")) {
            return Stream.of(InetAddress.getByAddress("localhost", new byte[] {127, 0, 0, 1}));
        }
        Fiber fiber = Fiber.currentOrNull();
        Node node = network.named(name);
        if (fiber != null) {
            Node asker = callersHost.get();
            fiber.awaitUnlessCancelled(fiber.hub()
                    .ioTimers()
                    .after(network.drawLatency(asker, asker) + (node == null ? 0 : node.extraLookupNanos)));
            trace.note(asker.name(), (node == null || node.lookupsFail ? "cannot resolve " : "resolves ") + name);
        }
        if (node == null || node.lookupsFail) {
            throw new UnknownHostException(
                    name + (node == null ? ": the simulation has no such host" : ": its look-ups fail"));
        }
        return Stream.of(node.address());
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
}
