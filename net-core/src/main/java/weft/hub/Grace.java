package weft.hub;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;

/**
 * The one exception to a sticky kill. A pool may have the borrower who broke a connection open the next one, as it hands
 * that back. If a killed tasklet could not, those who wait for the pool would wait for ever. So inside a {@code close}, a
 * look-up and a new socket still work, for a moment.
 */
public final class Grace {
    private static final long NANOS = 1_000_000_000;
    private static final Pattern HANDING_BACK = Pattern.compile("close|invalidate\\w*");

    private final Environment environment = Hub.currentEnvironment();
    private final long end = environment.nanoTime() + NANOS;

    Grace() {}

    /** That of the caller, if it is cancelled and is handing something back. */
    public static @Nullable Grace ofCaller() {
        boolean handingBack = CancelScope.isCallerCancelled()
                && StackWalker.getInstance()
                        .walk(frames -> frames.anyMatch(frame ->
                                HANDING_BACK.matcher(frame.getMethodName()).matches()));
        if (!handingBack) {
            return null;
        }
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().grace() : ThreadCancellation.grace();
    }

    /** How long the caller may wait for the socket, though it is cancelled. */
    static long nanosLeft(Descriptor socket) {
        Grace grace = socket.grace();
        return grace != null && grace.equals(ofCaller()) ? grace.nanosLeft() : 0;
    }

    public long nanosLeft() {
        return end - environment.nanoTime();
    }
}
