package weft.http.connect;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;

/** Waits that end early when the fetcher closes. For the tasklets of any hub. */
public final class Pauses {
    /** In the order in which they began, so that a close is the same on every run. */
    private final Set<Wakeup> pausing = Collections.synchronizedSet(new LinkedHashSet<>());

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
        List.copyOf(pausing).forEach(Wakeup::wake);
    }
}
