package weft.net;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolverProvider;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import weft.hub.Uninterruptibly;

/** A user's own resolver provider. It knows names under {@code .test}, and never asks the network. */
public final class StandInResolver extends InetAddressResolverProvider implements InetAddressResolver {
    private static final Map<String, Gate> GATES = new ConcurrentHashMap<>();

    private String localHostName;

    /** Holds up the look-ups of one name. */
    record Gate(CountDownLatch reached, CountDownLatch opened) {}

    static Gate holdUp(String name) {
        return GATES.computeIfAbsent(name, _ -> new Gate(new CountDownLatch(1), new CountDownLatch(1)));
    }

    @Override
    public InetAddressResolver get(Configuration configuration) {
        localHostName = configuration.lookupLocalHostName();
        return this;
    }

    @Override
    public String name() {
        return "stand-in";
    }

    @Override
    public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
        if (Thread.currentThread().isVirtual()) {
            throw new AssertionError("A real look-up here would have stalled the hub");
        }
        Gate gate = GATES.get(host);
        if (gate != null) {
            gate.reached().countDown();
            Uninterruptibly.run(gate.opened()::await); // As getaddrinfo does.
        }
        if (!host.endsWith(".test") && !host.equals(localHostName)) {
            throw new UnknownHostException(host);
        }
        return Stream.of(InetAddress.getByAddress(host, new byte[] {127, 0, 0, 1}));
    }

    @Override
    public String lookupByAddress(byte[] address) {
        return Thread.currentThread().isVirtual() ? "on-the-hub.test" : "offloaded.test";
    }
}
