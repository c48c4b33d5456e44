package weft;

import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;

/** A hub's main fiber: the outermost scope, and the way back for its outcome. */
final class Root<T extends @Nullable Object> implements Runnable {
    private final Callable<T> body;
    private @Nullable Outcome<T> outcome;
    private @Nullable Throwable failure;

    private Root(Callable<T> body) {
        this.body = body;
    }

    static <T extends @Nullable Object> T run(Callable<T> body) throws Exception {
        Root<T> root = new Root<>(body);
        Throwable hubFailure = Hub.run(root);
        if (hubFailure != null) {
            throw Outcome.rethrow(root.failure == null ? hubFailure : Scope.combine(hubFailure, root.failure));
        }
        return Objects.requireNonNull(root.outcome).get();
    }

    @Override
    public void run() {
        Fiber fiber = Fiber.current("Weft.run");
        outcome = Outcome.of(() -> Scope.run(fiber, body));
        if (outcome instanceof Outcome.Failure(Throwable thrown)) {
            failure = Scope.failureIn(thrown, fiber);
        }
    }
}
