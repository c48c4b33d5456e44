package weft.http;

import static java.time.Duration.ZERO;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.url.Url;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;

/**
 * Keeps one URL's failure from ending the work on the others. {@link Fetcher#fetchAll} puts each URL inside it, and the
 * work that you give to {@link Fetcher#map} can do the same.
 */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class FailureBoundary {
    /** Marks an exception that is not one URL's, such as a full disk, and so must pass. */
    public interface EndsTheRun {}

    private FailureBoundary() {}

    /**
     * Does one URL's work. A kill passes, and so does an exception that {@linkplain EndsTheRun ends the run}.
     *
     * @throws FetchException with a trail, for all else that the work throws, an {@link Error} too
     */
    public static <T extends @Nullable Object> T contain(String url, Weft.Computation<T, IOException> work)
            throws FetchException {
        try {
            return work.compute();
        } catch (Throwable thrown) {
            if (thrown instanceof EndsTheRun || (!(thrown instanceof FetchException) && isBeingKilled())) {
                throw Outcome.rethrow(thrown);
            }
            FetchException failure = asFetchException(thrown);
            throw failure.hasTrail() ? failure : failure.after(trailOf(url));
        }
    }

    private static boolean isBeingKilled() {
        Fiber fiber = Fiber.currentOrNull();
        return (fiber != null && fiber.isCancelled()) || Thread.currentThread().isInterrupted();
    }

    private static FetchException asFetchException(Throwable thrown) {
        return switch (thrown) {
            case FetchException known -> known;
            case OutOfMemoryError _ -> FetchException.overHeap(thrown);
            // The exception's own message could quote a header or a URL, with its secrets.
            default -> new FetchException(Code.INTERNAL, "Unexpected " + describe(thrown), thrown);
        };
    }

    private static String describe(Throwable thrown) {
        StackTraceElement[] stack = thrown.getStackTrace();
        return thrown.getClass().getName() + (stack.length == 0 ? "" : " at " + stack[0]);
    }

    private static Trail trailOf(String url) {
        String asSent = Url.tryParse(url).map(Url::toString).orElse(null);
        Trail.Phases none = new Trail.Phases(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO);
        return new Trail(asSent, List.of(), 1, Hub.currentEnvironment().now(), ZERO, none, null, null);
    }
}
