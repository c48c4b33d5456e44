package weft;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.CancelScope;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;

/** A new hub with its main tasklet, which holds the outermost scope. */
final class Root<T extends @Nullable Object> {
    private final Hub hub;
    private final Child<T> main;

    Root(Hub hub, Callable<T> body) {
        this.hub = hub;
        this.main = new Child<>(hub, false, () -> Scope.run(Fiber.current("Weft.run"), body));
        main.start(null);
    }

    /** Thread-safe. */
    void kill() {
        main.kill();
    }

    T run() throws Exception {
        Throwable hubFailure = hub.run();
        if (hubFailure == null) {
            return main.join();
        }
        if (cameTooLate(hubFailure)) {
            Thread.currentThread().interrupt();
            return main.join();
        }
        Throwable failure = main.failure();
        throw Outcome.rethrow(failure == null ? hubFailure : Outcome.combine(hubFailure, failure));
    }

    /** A time-out that has stopped nothing must not hide the result, which may be a commit. */
    private boolean cameTooLate(Throwable hubFailure) {
        return hubFailure instanceof InterruptedException
                && hubFailure.getSuppressed().length == 0
                && main.state() == Tasklet.State.DONE
                && CancelScope.isCallerCancelled();
    }
}
