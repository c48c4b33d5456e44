package weft.net.dns;

import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import weft.TaskletExit;
import weft.Weft;
import weft.hub.Cancellation;
import weft.hub.Fiber;
import weft.hub.Grace;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Workers;

/** Hands a tasklet's look-ups to a pool. Other threads pass straight through. */
record OffloadingResolver(InetAddressResolver delegate) implements InetAddressResolver {
    /** Apart from the offload pool, so that neither kind of work can starve the other. */
    private static final Workers LOOKUPS = new Workers("lookup", 64);

    @Override
    public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
        InetAddressResolver resolver = callersResolver();
        // A stream may be lazy, so drain it on the pool.
        return offload(() -> resolver.lookupByName(host, policy).toList()).stream();
    }

    @Override
    public String lookupByAddress(byte[] address) throws UnknownHostException {
        InetAddressResolver resolver = callersResolver();
        return offload(() -> resolver.lookupByAddress(address));
    }

    private InetAddressResolver callersResolver() {
        return Hub.currentEnvironment().resolver().orElse(delegate);
    }

    private static <T> T offload(Callable<T> lookup) {
        try {
            return awaitOutcome(lookup).get();
        } catch (Exception undeclared) {
            throw Outcome.rethrow(undeclared);
        }
    }

    /**
     * InetAddress would cache a RuntimeException as a failed look-up, and an Error leaks its callers' pool slots. An
     * IOException, though undeclared, passes through the one and is expected by the others.
     */
    private static <T> Outcome<T> awaitOutcome(Callable<T> lookup) throws InterruptedIOException {
        Weft.Computation<Outcome<T>, Exception> wait = () -> LOOKUPS.call(() -> Outcome.of(lookup));
        Grace grace = Grace.ofCaller();
        try {
            return grace == null
                    ? wait.compute()
                    : Weft.shield(() -> Weft.timeout(Duration.ofNanos(grace.nanosLeft()), wait));
        } catch (Throwable exit) {
            Cancellation cancellation = Fiber.current("A look-up").cancellation();
            if (!(exit instanceof TaskletExit) && grace == null) {
                cancellation.raise(exit); // For a later call to throw.
            }
            cancellation.interrupt();
            throw new InterruptedIOException("Look-up cancelled");
        }
    }
}
