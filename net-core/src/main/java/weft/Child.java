package weft;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Ring;
import weft.hub.WaitQueue;

/** A tasklet: a fiber with a result, owned by a scope. */
final class Child<T extends @Nullable Object> extends Ring.Node implements Tasklet<T>, Runnable {
    private final Scope owner;
    private final boolean daemon;
    private final Callable<T> body;
    private final Fiber fiber;
    private @Nullable WaitQueue joiners;
    /** Stays null if the tasklet is killed. */
    private @Nullable Outcome<T> outcome;

    private volatile boolean alive = true;

    Child(Hub hub, Scope owner, boolean daemon, Callable<T> body) {
        this.owner = owner;
        this.daemon = daemon;
        this.body = body;
        this.fiber = hub.spawn(this);
    }

    @Override
    public void run() {
        fiber.setContext(owner);
        try {
            if (!fiber.isCancelled()) {
                outcome = new Outcome.Value<>(body.call());
            }
        } catch (Throwable thrown) {
            Throwable failure = Scope.failureIn(thrown, fiber);
            if (failure != null) {
                outcome = new Outcome.Failure<>(failure);
            }
        } finally {
            alive = false;
            if (joiners != null) {
                joiners.wakeAll();
            }
            owner.ended(this, outcome == null ? null : outcome.failure());
        }
    }

    @Override
    public T join() throws Exception {
        awaitEnd();
        if (outcome == null) {
            Fiber caller = Fiber.currentOrNull();
            if (caller != null) {
                caller.exitIfCancelled(); // What killed the tasklet is killing the caller too.
            }
            throw new CancellationException(this + " was killed, and has no result");
        }
        return outcome.get();
    }

    @Override
    public void awaitEnd() {
        if (!alive) {
            return;
        }
        Fiber caller = fiber.hub().requireFiber(this);
        if (caller == fiber) {
            throw new IllegalStateException(this + " cannot wait for its own end");
        }
        if (joiners == null) {
            joiners = WaitQueue.internal("the end of " + this);
        }
        caller.await(joiners.place());
    }

    @Override
    public void kill() {
        if (!fiber.hub().isCurrent()) {
            fiber.hub().submit(this::kill);
        } else if (alive) {
            fiber.cancellation().kill();
        }
    }

    @Override
    public boolean isAlive() {
        return alive;
    }

    boolean isDaemon() {
        return daemon;
    }

    @Override
    public String toString() {
        return fiber.toString();
    }
}
