package weft.http.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.PhaseClock.Phase;
import weft.http.url.Url;
import weft.hub.Clause;
import weft.hub.Readiness;

/** Connects to whichever of a host's addresses answers first. Each has a head start on the next, as in RFC 8305. */
final class AddressRace {
    private static final long HEAD_START_NANOS = 250_000_000;
    /** Bounds the descriptors that one request can hold. The oldest makes way for the next. */
    private static final int MOST_AT_ONCE = 3;

    private final ArrayDeque<InetAddress> untried;
    private final ArrayDeque<PendingSocket> underWay = new ArrayDeque<>(2);
    private final int port;
    private @Nullable IOException failure;

    private AddressRace(List<InetAddress> addresses, int port) {
        this.untried = alternateFamilies(addresses);
        this.port = port;
    }

    static PendingSocket connect(ConnectAttempt attempt, Url server, List<InetAddress> addresses)
            throws FetchException {
        attempt.enter(Phase.CONNECT);
        AddressRace race = new AddressRace(addresses, server.port());
        try {
            return race.run(attempt, server.authority());
        } finally {
            race.underWay.forEach(PendingSocket::close);
        }
    }

    private PendingSocket run(ConnectAttempt attempt, String name) throws FetchException {
        while (!untried.isEmpty() || !underWay.isEmpty()) {
            startNext();
            int before = underWay.size();
            PendingSocket winner = takeWinner();
            if (winner != null) {
                return winner;
            }
            Clause any = null;
            for (PendingSocket socket : underWay) {
                any = socket.ready(Readiness.CONNECTED).or(any);
            }
            if (any != null && underWay.size() == before) {
                attempt.await(any, untried.isEmpty() ? Long.MAX_VALUE : HEAD_START_NANOS, "connecting to " + name);
                winner = takeWinner();
            }
            if (winner != null) {
                return winner;
            }
        }
        throw new FetchException(
                Code.CONNECT,
                "Cannot connect to " + name + ": "
                        + Objects.requireNonNull(failure).getMessage(),
                failure);
    }

    private void startNext() {
        for (InetAddress next = untried.poll(); next != null; next = untried.poll()) {
            try {
                underWay.add(PendingSocket.open(next, port));
                if (underWay.size() > MOST_AT_ONCE) {
                    underWay.remove().close();
                }
                return;
            } catch (IOException e) {
                failure = e;
            }
        }
    }

    private @Nullable PendingSocket takeWinner() {
        for (Iterator<PendingSocket> sockets = underWay.iterator(); sockets.hasNext(); ) {
            PendingSocket socket = sockets.next();
            try {
                if (socket.channel().finishConnect()) {
                    sockets.remove();
                    return socket;
                }
            } catch (IOException e) {
                failure = e;
                sockets.remove();
                socket.close();
            }
        }
        return null;
    }

    private static ArrayDeque<InetAddress> alternateFamilies(List<InetAddress> addresses) {
        if (addresses.size() == 1) {
            return new ArrayDeque<>(addresses);
        }
        ArrayDeque<InetAddress> first = new ArrayDeque<>();
        ArrayDeque<InetAddress> other = new ArrayDeque<>();
        addresses.forEach(each -> (each.getClass() == addresses.getFirst().getClass() ? first : other).add(each));
        ArrayDeque<InetAddress> mixed = new ArrayDeque<>();
        while (mixed.size() < addresses.size()) {
            Stream.of(first.poll(), other.poll()).filter(Objects::nonNull).forEach(mixed::add);
        }
        return mixed;
    }
}
