package weft.hub;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;

/** One call of {@code Weft.onCancel}: a cancellation first runs the action, beside the body, and reaches the body only later. */
public final class OnCancel {
    /** The action is stopped when the deferral is over. One that ignores that is left behind, a second later. */
    private static final long PATIENCE_NANOS = CancelScope.DEFERRAL_NANOS + 1_000_000_000;

    private final @Nullable Fiber fiber = Fiber.currentOrNull();
    private final Signal actionEnded = new Signal("the action of onCancel");
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Callable<?> action;
    private volatile boolean cancelled;
    private volatile @Nullable Throwable actionFailure;

    private OnCancel(Callable<?> action) {
        this.action = action;
    }

    /** Once the action has begun, the body has no result. */
    public static <T extends @Nullable Object> T run(Callable<?> action, Callable<T> body) throws Exception {
        OnCancel call = new OnCancel(action);
        T result = call.perform(body);
        if (call.cancelled) {
            throw Outcome.rethrow(exit(null));
        }
        return result;
    }

    /** Like {@link #run}, for a body that should finish, such as a commit. If it does, its result stands. */
    public static <T extends @Nullable Object> T runToFinish(Callable<?> action, Callable<T> body) throws Exception {
        return new OnCancel(action).perform(body);
    }

    /** What a call throws for a caller that is cancelled. It is no Error, since libraries wrap the call. */
    public static Throwable exit(@Nullable Throwable thrownByBody) {
        Fiber caller = Fiber.currentOrNull();
        if (caller == null) {
            return new CancellationException("The call was cancelled").initCause(thrownByBody);
        }
        Throwable exit = caller.cancellation().takeExit();
        return exit instanceof TaskletExit kill
                ? caller.cancellation().soften((TaskletExit) kill.initCause(thrownByBody))
                : exit;
    }

    private <T extends @Nullable Object> T perform(Callable<T> body) throws Exception {
        Outcome<T> outcome;
        try (var _ = CancelScope.deferring(this::startAction)) {
            outcome = Outcome.of(body);
        }
        if (!cancelled) {
            return outcome.get();
        }
        var _ = actionEnded.await(PATIENCE_NANOS); // Or it could hit the caller's next piece of work.
        Throwable thrown = outcome.failure();
        if (thrown instanceof Error && !(thrown instanceof TaskletExit)) {
            throw Outcome.rethrow(thrown);
        }
        Throwable failure = actionFailure;
        if (failure != null || thrown != null) {
            throw Outcome.rethrow(failure != null ? failure : exit(thrown));
        }
        return outcome.get();
    }

    private void startAction() {
        cancelled = true;
        if (fiber != null) {
            fiber.hub().spawnService(this::runAction);
        } else {
            Thread.ofVirtual().name("weft-on-cancel").start(this::runAction);
        }
    }

    private void runAction() {
        Thread.currentThread().setContextClassLoader(loader);
        try (CancelScope scope = CancelScope.enter()) {
            scope.cancelAfter(CancelScope.DEFERRAL_NANOS, Hub::timers);
            Throwable failure = Outcome.of(action).failure();
            actionFailure = failure == null || scope.caused(failure) ? null : failure;
        } finally {
            actionEnded.raise();
        }
    }
}
