package weft;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weft.hub.Cancellation.Region;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.Timers;

/** A time-out is a region of a fiber's stack that a timer cancels. */
final class Deadline {
    private Deadline() {}

    static <T extends @Nullable Object, X extends Exception> T run(
            Fiber fiber, Duration limit, Weft.Computation<T, X> body) throws X, TimeoutException {
        Region region = fiber.cancellation().enter();
        Timers.Timer timer = fiber.hub().timers().schedule(Timers.nanos(limit), region::cancel);
        try {
            return body.compute();
        } catch (Throwable thrown) {
            if (!region.isCancelled() || !fiber.cancellation().caused(thrown) || region.isCancelledFromOutside()) {
                throw thrown;
            }
            boolean wefts = thrown instanceof TaskletExit || thrown instanceof CancellationException;
            Throwable failure = wefts ? fiber.cancellation().failureIn(thrown) : null;
            if (failure != null) { // It came to light while the body unwound, as when a generator is closed.
                throw Outcome.rethrow(failure);
            }
            TimeoutException timeout = new TimeoutException("Timed out after " + limit.toMillis() + " ms");
            timeout.initCause(thrown);
            throw timeout;
        } finally {
            timer.cancel();
            region.close();
        }
    }
}
