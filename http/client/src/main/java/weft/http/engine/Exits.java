package weft.http.engine;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.FetchCancellation;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** Turns what unwinds a cancelled fetch into what the user's code expects. */
public final class Exits {
    private Exits() {}

    public static <T extends @Nullable Object, X extends Exception> T translating(Weft.Computation<T, X> work)
            throws X {
        try {
            return work.compute();
        } catch (Throwable thrown) {
            throw Outcome.rethrow(translate(thrown));
        }
    }

    /** A kill becomes a CancellationException, since circuit breakers and caches wrap a fetch, and an Error leaves them broken. */
    public static Throwable translate(Throwable thrown) {
        if (thrown instanceof FetchCancellation.Exit exit) {
            return switch (exit.reason) {
                case ABORTED -> new CancellationException(exit.getMessage());
                case RESPONSE_CLOSED -> new IOException("The response is closed");
                case FETCHER_CLOSED -> new FetcherClosedException();
                case TIMED_OUT -> new FetchException(FetchException.Code.TIMEOUT, String.valueOf(exit.getMessage()));
            };
        }
        Fiber fiber = Fiber.currentOrNull();
        return thrown instanceof TaskletExit kill && fiber != null && fiber.isCancelled()
                ? fiber.cancellation().soften(kill)
                : thrown;
    }
}
