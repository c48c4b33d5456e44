package weft.http.connect;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;

/** Waits that end early when the fetcher closes. For the tasklets of any hub. */
public final class Pauses {
    private final Set<Wakeup> pausing = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public void pause(long nanos) {
        Fiber fiber = Fiber.current("A fetch");
        Wakeup closing = new Wakeup(fiber.hub(), "the time for a request");
        pausing.add(closing);
        try {
            checkOpen();
            fiber.await(closing.or(fiber.hub().ioTimers().after(nanos)));
        } finally {
            pausing.remove(closing);
        }
        checkOpen();
    }

    public void checkOpen() {
        if (closed) {
            throw new FetcherClosedException();
        }
    }

    public void close() {
        closed = true;
        pausing.forEach(Wakeup::wake);
    }
}
