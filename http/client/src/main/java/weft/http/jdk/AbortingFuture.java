package weft.http.jdk;

import java.util.concurrent.CompletableFuture;

/** A future whose {@code cancel(true)} aborts a request. So does that of any future that is derived from it, as in the JDK. */
final class AbortingFuture<T> extends CompletableFuture<T> {
    private final Runnable abort;

    AbortingFuture(Runnable abort) {
        this.abort = abort;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new AbortingFuture<>(abort);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean wasDone = isDone();
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        if (mayInterruptIfRunning && !wasDone) {
            abort.run();
        }
        return cancelled;
    }
}
