package weft.hub;

import java.util.function.Function;

/**
 * A stretch of the calling thread's work that can be cut short, after which the thread is fit to go on. A tasklet is stopped as by
 * a kill, and any other thread by an interrupt that does not outlast the scope. Scopes close in nested order.
 */
public sealed interface CancelScope extends AutoCloseable permits Cancellation.Region, ThreadCancellation.Region {
    /** How long a scope that is {@link #deferring} holds a cancellation off. */
    long DEFERRAL_NANOS = 2_000_000_000;

    static CancelScope enter() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().enter() : ThreadCancellation.enter(false);
    }

    /** Enters a scope that holds off the cancellation of those around it. */
    static CancelScope shield() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().shield() : ThreadCancellation.enter(true);
    }

    /**
     * Enters a scope that holds off the cancellation of those around it, but only for a while.
     *
     * @param listener is told once that one has come. It may run on any thread, and must not switch
     */
    static CancelScope deferring(Runnable listener) {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().deferring(listener) : ThreadCancellation.deferring(listener);
    }

    /** Whether a kill or a time-out is stopping the caller. An interrupt of the application's own is neither. */
    static boolean isCallerCancelled() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.isCancelled() : ThreadCancellation.isActive();
    }

    /** Thread-safe, and harmless once the scope is closed. */
    void cancel();

    /**
     * Call at most once, from the thread that entered the scope.
     *
     * @param clock which of its hub's clocks a tasklet goes by. Other threads have only the real one
     */
    void cancelAfter(long nanos, Function<Hub, Timers> clock);

    /** Whether this scope's cancellation, and no outer one, explains the exception. Ask before closing. */
    boolean caused(Throwable thrown);

    @Override
    void close();
}
