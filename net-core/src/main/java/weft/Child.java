package weft;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.Tasklet.State;
import weft.hub.Cancellation.Region;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Outcome;
import weft.hub.Ring;
import weft.hub.WaitQueue;

/** A tasklet: a fiber with a result, owned by a scope unless it is its hub's first or a service. */
final class Child<T extends @Nullable Object> extends Ring.Node implements Tasklet<T>, Runnable {
    private final boolean daemon;
    private final Callable<T> body;
    private final Fiber fiber;
    private @Nullable Scope owner;
    private @Nullable Region shield;
    private boolean mustStart;
    private @Nullable WaitQueue joiners;
    /** Stays null if the tasklet is killed. */
    private @Nullable Outcome<T> outcome;

    private volatile boolean alive = true;

    /** Thread-safe. The tasklet inherits from the calling thread, and runs once it has been {@linkplain #start started}. */
    Child(Hub hub, boolean daemon, Callable<T> body) {
        this(hub::newFiber, daemon, body);
    }

    private Child(Function<Runnable, Fiber> newFiber, boolean daemon, Callable<T> body) {
        this.daemon = daemon;
        this.body = body;
        this.fiber = newFiber.apply(this);
    }

    /** See {@link Hub#spawnService}. */
    static Fiber newService(Hub hub, Runnable body) {
        return new Child<>(hub::newServiceFiber, false, Weft.callable(() -> Weft.scope(body::run)))
                .startEvenIfKilled()
                .fiber;
    }

    void start(@Nullable Scope scope) {
        owner = scope;
        fiber.hub().start(fiber);
    }

    /** The tasklet that the fiber runs. */
    static Child<?> of(Fiber fiber) {
        return (Child<?>) fiber.body();
    }

    /** Has the body run even if a kill comes first, for a body that must tell someone of its end. */
    Child<T> startEvenIfKilled() {
        mustStart = true;
        return this;
    }

    /** Puts off a kill by its scope until its parent has left that shield. */
    void shelterUnder(@Nullable Region parentsShield) {
        shield = parentsShield;
    }

    void killForScope() {
        if (shield == null) {
            kill();
        } else {
            shield.afterClose(this::kill);
        }
    }

    @Override
    public void run() {
        fiber.setContext(owner);
        try {
            if (mustStart || !fiber.isCancelled()) {
                outcome = new Outcome.Value<>(body.call());
            }
        } catch (Throwable thrown) {
            fail(fiber.cancellation().failureIn(thrown));
        } finally {
            end();
        }
    }

    private void fail(@Nullable Throwable failure) {
        if (failure != null) {
            outcome = new Outcome.Failure<>(Outcome.combine(failure(), failure));
        }
    }

    private void end() {
        if (fiber.isCancelled()) {
            fail(fiber.cancellation().takeRaised());
        }
        alive = false;
        if (joiners != null) {
            joiners.wakeAll();
        }
        Throwable failure = failure();
        if (owner != null) {
            owner.ended(this, failure);
        } else if (failure != null && fiber.isService()) {
            fiber.hub().fail(failure);
        }
    }

    @Nullable
    Throwable failure() {
        return outcome == null ? null : outcome.failure();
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
            joiners = WaitQueue.internal("the end of " + fiber);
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
    public void raise(Throwable exception) {
        Objects.requireNonNull(exception);
        if (exception instanceof TaskletExit) {
            kill();
        } else if (alive) {
            Fiber caller = fiber.hub().requireFiber(this);
            fiber.cancellation().raise(exception);
            if (caller == fiber) {
                fiber.exitIfCancelled();
            }
        }
    }

    @Override
    public void pause() {
        if (alive) {
            Fiber caller = fiber.hub().requireFiber(this);
            fiber.setPaused(!fiber.cancellation().mustUnwind());
            if (caller == fiber) {
                Weft.schedule();
            }
        }
    }

    @Override
    public void resume() {
        if (alive) {
            fiber.hub().requireFiber(this);
            fiber.setPaused(false);
        }
    }

    @Override
    public Tasklet<T> named(String name) {
        fiber.thread().setName(name);
        return this;
    }

    @Override
    public String name() {
        return fiber.name();
    }

    @Override
    public State state() {
        if (!alive) {
            return switch (outcome) {
                case Outcome.Value<T> _ -> State.DONE;
                case Outcome.Failure<T> _ -> State.FAILED;
                case null -> State.KILLED;
            };
        }
        if (fiber.isPaused()) {
            return State.PAUSED;
        }
        if (fiber.isRunning()) {
            return State.RUNNING;
        }
        return fiber.isQueued() ? State.READY : State.WAITING;
    }

    @Override
    public long runCount() {
        return fiber.turns();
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
