package weft.http.testing;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.net.spi.InetAddressResolverProvider;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** A provider that wins over Weft's. It knows a few names under {@code .test}, and never asks the network. */
public final class StandInResolver extends InetAddressResolverProvider implements InetAddressResolver {
    public static final Semaphore STUCK_NAMES = new Semaphore(0);
    private static final Semaphore FAILURES_LEFT = new Semaphore(2);

    @Override
    public InetAddressResolver get(Configuration configuration) {
        return this;
    }

    @Override
    public String name() {
        return "stand-in";
    }

    @Override
    public Stream<InetAddress> lookupByName(String name, LookupPolicy policy) throws UnknownHostException {
        String host = name.toLowerCase(Locale.ROOT);
        if (Thread.currentThread().isVirtual()) {
            throw new AssertionError("A real look-up here would have stalled the hub");
        }
        if (host.startsWith("stuck")) {
            STUCK_NAMES.acquireUninterruptibly();
        }
        if (!host.endsWith(".test") || (host.startsWith("fails-twice") && FAILURES_LEFT.tryAcquire())) {
            throw new UnknownHostException(host);
        }
        Stream<String> addresses =
                host.startsWith("two") ? Stream.of("127.0.0.9", "127.0.0.1") : Stream.of("127.0.0.1");
        return addresses.map(InetAddress::ofLiteral);
    }

    @Override
    public String lookupByAddress(byte[] address) throws UnknownHostException {
        throw new UnknownHostException();
    }
}
