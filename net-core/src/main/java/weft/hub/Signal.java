package weft.hub;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Something that happens once, on any thread, and that the thread that made it waits for. */
final class Signal {
    private final CountDownLatch raised = new CountDownLatch(1);
    private final @Nullable Fiber fiber = Fiber.currentOrNull();
    private final WaitQueue waiter;

    Signal(String subject) {
        this.waiter = WaitQueue.external(subject);
    }

    /** Takes no lock, so a bare carrier may call it. */
    void raise() {
        raised.countDown();
        if (fiber != null) {
            fiber.hub().submit(waiter::wakeAll);
        }
    }

    /**
     * Waits through kills and interrupts, and returns whether the signal came in time.
     *
     * @throws PinnedException if the caller is a pinned fiber
     */
    boolean await(long timeoutNanos) {
        if (fiber == null) {
            Uninterruptibly.run(() -> {
                var _ = raised.await(timeoutNanos, TimeUnit.NANOSECONDS);
            });
        } else if (raised.getCount() > 0) {
            fiber.awaitUncancellably(waiter.place().or(fiber.hub().ioTimers().after(timeoutNanos)));
        }
        return raised.getCount() == 0;
    }
}
