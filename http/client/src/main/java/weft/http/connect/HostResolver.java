package weft.http.connect;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolver.LookupPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.PhaseClock.Phase;
import weft.http.url.Url;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.WaitQueue;
import weft.hub.Workers;

/**
 * Resolves host names on a pool, whichever resolver provider the JVM has picked. Requests to one host share one look-up,
 * so a dead name holds a single thread.
 */
final class HostResolver {
    /** Large, because a look-up that has timed out keeps its thread until the system's resolver gives up. */
    private static final Workers POOL = new Workers("fetch-lookup", 256);

    private static final List<InetAddress> LOOPBACK =
            List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"));

    private final ConnectSettings settings;
    private final Map<String, Lookup> pending = new HashMap<>();

    HostResolver(ConnectSettings settings) {
        this.settings = settings;
    }

    List<InetAddress> resolve(ConnectAttempt attempt, Url url) throws FetchException {
        List<InetAddress> known = settings.resolvedAddresses(url);
        if (known != null) {
            return known;
        }
        if (url.hasLiteralAddress()) {
            return List.of(literalAddressOf(url));
        }
        // RFC 6761: no name server may say where these lead, and many systems would ask one.
        if (url.host().endsWith(".localhost")
                || url.host().endsWith(".localhost.")
                || url.host().equals("localhost.")) {
            return LOOPBACK;
        }
        attempt.enter(Phase.DNS);
        Lookup lookup = pending.computeIfAbsent(url.host(), this::start);
        while (!lookup.begun && lookup.outcome == null) { // The wait for a thread is not the name's fault.
            Fiber.current("A look-up").await(lookup.progress.place());
        }
        while (lookup.outcome == null) {
            attempt.await(lookup.progress.place(), "resolving " + url.host());
        }
        return switch (lookup.outcome) {
            case Outcome.Value(InetAddress[] addresses) -> List.of(addresses);
            case Outcome.Failure(Throwable cause) ->
                throw new FetchException(Code.DNS, "Cannot resolve " + url.host(), cause);
        };
    }

    private static InetAddress literalAddressOf(Url url) throws FetchException {
        try {
            return InetAddress.ofLiteral(url.host());
        } catch (IllegalArgumentException unknownZone) {
            throw new FetchException(Code.DNS, "Cannot resolve " + url.host(), unknownZone);
        }
    }

    private Lookup start(String host) {
        Hub hub = Fiber.current("A look-up").hub();
        Lookup lookup = new Lookup();
        InetAddressResolver own = hub.environment().resolver().orElse(null);
        hub.spawnService(() -> {
            try {
                // The outcome is a value to the pool, which would otherwise log a failure that nobody waits for.
                lookup.outcome = POOL.call(() -> {
                    hub.submit(lookup::begin);
                    return Outcome.of(() -> lookUp(host, own));
                });
            } catch (Exception e) {
                lookup.outcome = new Outcome.Failure<>(e);
            } finally { // The hub may be ending, and its connections go on to another.
                pending.remove(host);
                lookup.progress.wakeAll();
            }
        });
        return lookup;
    }

    private static InetAddress[] lookUp(String host, @Nullable InetAddressResolver resolver)
            throws UnknownHostException {
        if (resolver == null) {
            return FreshNames.lookUp(host);
        }
        InetAddress[] found = resolver.lookupByName(host, LookupPolicy.of(LookupPolicy.IPV4 | LookupPolicy.IPV6))
                .toArray(InetAddress[]::new);
        if (found.length == 0) {
            throw new UnknownHostException(host);
        }
        return found;
    }

    private static final class Lookup {
        final WaitQueue progress = WaitQueue.external("a look-up");
        boolean begun;

        @Nullable
        Outcome<InetAddress[]> outcome;

        void begin() {
            begun = true;
            progress.wakeAll();
        }
    }
}
