package weft.http;

import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.WaitQueue;

/** Waits in real time, which end early when the fetcher closes. */
final class Pauses {
    private final WaitQueue pausing = WaitQueue.external("the time for a request");
    private boolean closed;

    void pause(Fiber fiber, long nanos) {
        await(fiber, fiber.hub().ioTimers().after(nanos));
    }

    void await(Fiber fiber, Clause end) {
        checkOpen();
        fiber.await(pausing.place().or(end));
        checkOpen();
    }

    void checkOpen() {
        if (closed) {
            throw Fetcher.closedException();
        }
    }

    void close() {
        closed = true;
        pausing.wakeAll();
    }
}
