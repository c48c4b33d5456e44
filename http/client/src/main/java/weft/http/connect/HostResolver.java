package weft.http.connect;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.PhaseClock.Phase;
import weft.http.url.Url;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.WaitQueue;

/** Finds the addresses for a connection. Requests to one host share one look-up, so a dead name holds a single thread. */
final class HostResolver {
    private record Key(String host, boolean inBulk) {}

    private record Pending(Lookup lookup, WaitQueue progress) {}

    private final ConnectSettings settings;
    private final Map<Key, Pending> pending = new HashMap<>();

    HostResolver(ConnectSettings settings) {
        this.settings = settings;
    }

    List<InetAddress> resolve(ConnectAttempt attempt, Url url) throws FetchException {
        List<InetAddress> known = settings.knownAddresses(url);
        if (known != null) {
            return known;
        }
        if (url.hasLiteralAddress()) {
            return List.of(literalAddressOf(url));
        }
        Outcome<List<InetAddress>> ahead = attempt.takeLookedUp();
        return switch (ahead != null ? ahead : lookUp(attempt, url.host())) {
            case Outcome.Value(List<InetAddress> addresses) -> addresses;
            case Outcome.Failure(UnresolvedName verdict) -> throw verdict.toFetchException();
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

    private Outcome<List<InetAddress>> lookUp(ConnectAttempt attempt, String host) throws FetchException {
        attempt.enter(Phase.DNS);
        Pending shared = pending.computeIfAbsent(new Key(host, attempt.isInBulk()), this::start);
        while (!shared.lookup.hasBegun()) { // The wait for a thread is not the name's fault.
            Fiber.current("A look-up").await(shared.progress.place());
        }
        while (shared.lookup.outcome() == null) {
            attempt.await(shared.progress.place(), "resolving " + host);
        }
        return Objects.requireNonNull(shared.lookup.outcome());
    }

    private Pending start(Key key) {
        WaitQueue progress = WaitQueue.external("a look-up");
        Lookup lookup = new Lookup(key.host, self -> {
            if (self.outcome() != null) {
                pending.remove(key);
            }
            progress.wakeAll();
        });
        return new Pending(lookup.start(key.inBulk, false), progress);
    }
}
