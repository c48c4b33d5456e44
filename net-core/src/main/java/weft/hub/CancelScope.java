package weft.hub;

import java.util.function.Function;

/**
 * A stretch of the calling thread's work that can be cut short, after which the thread is fit to go on. A tasklet is stopped as by
 * a kill, and any other thread by an interrupt that does not outlast the scope. Scopes close in nested order.
 */
public sealed interface CancelScope extends AutoCloseable permits Cancellation.Region, ThreadCancellation.Region {
    static CancelScope enter() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().enter() : ThreadCancellation.enter(false);
    }

    /** Enters a scope that holds off the cancellation of those around it. */
    static CancelScope shield() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null ? fiber.cancellation().shield() : ThreadCancellation.enter(true);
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
