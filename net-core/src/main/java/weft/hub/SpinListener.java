package weft.hub;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the {@link weft.spin.SpinHooks} report. They cannot see Weft's classes, so this poses as the carrier's
 * uncaught-exception handler, which a tasklet cannot replace.
 */
final class SpinListener implements Thread.UncaughtExceptionHandler, IntConsumer, AutoCloseable {
    private final Hub hub;
    private final Thread.UncaughtExceptionHandler displaced =
            Thread.currentThread().getUncaughtExceptionHandler();
    private @Nullable SpinBreaker breaker;

    /** For the carrier, and until it closes this. */
    SpinListener(Hub hub) {
        this.hub = hub;
        Thread.currentThread().setUncaughtExceptionHandler(this);
    }

    @Override
    public void accept(int kindOfCall) {
        Fiber fiber = hub.running();
        if (fiber != null && fiber.mayBeSpinning()) {
            breaker = breaker == null ? new SpinBreaker() : breaker;
            breaker.onCall(fiber, kindOfCall);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        displaced.uncaughtException(thread, failure);
    }

    @Override
    public void close() {
        Thread.currentThread().setUncaughtExceptionHandler(displaced);
    }
}
