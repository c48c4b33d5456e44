package weft;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import weft.hub.CancelScope;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Timers;

/** A time-out is a {@link CancelScope} that a timer cancels. */
final class Deadline {
    private Deadline() {}

    static <T extends @Nullable Object, X extends Exception> T run(Duration limit, Weft.Computation<T, X> body)
            throws X, TimeoutException {
        try (CancelScope scope = CancelScope.enter()) {
            scope.cancelAfter(Timers.nanos(limit), Hub::timers);
            try {
                return body.compute();
            } catch (Throwable thrown) {
                if (!scope.caused(thrown)) {
                    throw thrown;
                }
                throwFailureFromUnwinding(thrown);
                TimeoutException timeout = new TimeoutException("Timed out after " + limit.toMillis() + " ms");
                timeout.initCause(thrown);
                throw timeout;
            }
        }
    }

    /** A real failure can come to light while the body unwinds, as when a generator is closed. */
    private static void throwFailureFromUnwinding(Throwable exit) {
        Fiber fiber = Fiber.currentOrNull();
        boolean fromWeft = exit instanceof TaskletExit || exit instanceof CancellationException;
        Throwable failure = fiber != null && fromWeft ? fiber.cancellation().failureIn(exit) : null;
        if (failure != null) {
            throw Outcome.rethrow(failure);
        }
    }
}
