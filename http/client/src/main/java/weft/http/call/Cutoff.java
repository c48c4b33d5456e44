package weft.http.call;

import org.jspecify.annotations.Nullable;
import weft.hub.Cancellation;
import weft.hub.Fiber;
import weft.hub.Timers;

/** A stretch of the calling fiber's work that can be cut short as a kill would, after which the fiber is fit to go on. */
public final class Cutoff implements AutoCloseable {
    private final Fiber fiber = Fiber.current("A fetch");
    private final Cancellation.Region region = fiber.cancellation().enter();
    private Timers.@Nullable Timer timer;
    private boolean closed;

    /** For the same hub. Only the first call counts. Does not switch. */
    public void cutAfter(long nanos) {
        if (timer == null && !closed) {
            timer = fiber.hub().ioTimers().schedule(nanos, region::cancel);
        }
    }

    /** For any thread. */
    public void cutNow() {
        fiber.hub().submit(region::cancel);
    }

    /** Whether the work threw this because it was cut short. Ask before the close. */
    public boolean caused(Throwable thrown) {
        return region.isCancelled()
                && !region.isCancelledFromOutside()
                && fiber.cancellation().caused(thrown);
    }

    @Override
    public void close() {
        closed = true;
        if (timer != null) {
            timer.cancel();
        }
        region.close();
    }
}
