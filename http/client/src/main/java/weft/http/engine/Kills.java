package weft.http.engine;

import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.Weft;
import weft.hub.Fiber;
import weft.hub.Outcome;

/**
 * Wherever a fetch returns to the user's code, a kill comes out as a CancellationException, as an interrupt does on a plain
 * thread. Circuit breakers and caches wrap such calls, and an Error leaves them broken.
 */
public final class Kills {
    private Kills() {}

    /** Write {@code throw soften(exit)}. */
    public static RuntimeException soften(TaskletExit exit) {
        Fiber fiber = Fiber.currentOrNull();
        return Outcome.rethrow(
                fiber != null && fiber.isCancelled() ? fiber.cancellation().soften(exit) : exit);
    }

    static <T extends @Nullable Object, X extends Exception> T softly(Weft.Computation<T, X> work) throws X {
        try {
            return work.compute();
        } catch (TaskletExit exit) {
            throw soften(exit);
        }
    }
}
