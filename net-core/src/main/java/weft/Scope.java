package weft;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import weft.hub.Cancellation.Region;
import weft.hub.CarriedContext;
import weft.hub.Fiber;
import weft.hub.Outcome;
import weft.hub.PinnedException;
import weft.hub.Ring;
import weft.hub.WaitQueue;

/** Owns the tasklets spawned in it: it outlasts them all, and every failure of theirs comes out of it. */
final class Scope {
    private final Fiber host;
    private final Region body;
    private final Ring<Child<?>> ordinary = new Ring<>();
    private final Ring<Child<?>> daemons = new Ring<>();
    private final WaitQueue emptied = WaitQueue.internal("the tasklets of its scope");
    private boolean closing;
    private boolean waitHasFailed;
    private @Nullable Throwable failure;
    private @Nullable Set<Throwable> reported;
    /** What the host threw because it was itself cancelled. */
    private @Nullable Throwable exit;

    private Scope(Fiber host) {
        this.host = host;
        this.body = host.cancellation().enter();
    }

    /** Runs {@code work} in the calling fiber, as the body of a new scope. */
    static <T extends @Nullable Object> T run(Fiber host, Callable<T> work) throws Exception {
        Object outer = host.context();
        Scope scope = new Scope(host);
        host.setContext(scope);
        Outcome<T> outcome = Outcome.of(work);
        try {
            scope.finish(outcome.failure());
        } finally {
            host.setContext(outer);
        }
        return outcome.get();
    }

    /** Spawns into the innermost scope of the calling tasklet. */
    static <T extends @Nullable Object> Child<T> spawn(Fiber parent, Callable<T> work, boolean daemon) {
        return of(parent).adopt(new Child<>(parent.hub(), daemon, CarriedContext.around(work)));
    }

    /** Spawns a daemon that does part of its parent's own work, so that a shield around the parent covers it too. */
    static <T extends @Nullable Object> Child<T> spawnHelper(Fiber parent, Callable<T> work) {
        Scope scope = of(parent);
        Child<T> helper = new Child<>(parent.hub(), true, CarriedContext.around(work));
        helper.shelterUnder(parent.cancellation().shieldInside(scope.body));
        return scope.adopt(helper);
    }

    static Scope of(Fiber parent) {
        return (Scope) Objects.requireNonNull(parent.context());
    }

    <T extends @Nullable Object> Child<T> adopt(Child<T> child) {
        child.start(this);
        (child.isDaemon() ? daemons : ordinary).add(child);
        if (closing) {
            child.killForScope();
        }
        return child;
    }

    void ended(Child<?> child, @Nullable Throwable childFailure) {
        (child.isDaemon() ? daemons : ordinary).remove(child);
        if (childFailure != null) {
            fail(childFailure);
        }
        if (ordinary.isEmpty() && (daemons.isEmpty() || !closing)) {
            emptied.wakeAll();
        }
    }

    private void finish(@Nullable Throwable thrownByBody) {
        try (body) {
            if (thrownByBody != null) {
                unwind(thrownByBody);
            }
            while (!ordinary.isEmpty() && !closing) {
                awaitEmptied();
            }
            killAll();
            try (var _ = host.cancellation().shield()) {
                while (!ordinary.isEmpty() || !daemons.isEmpty()) {
                    awaitEmptied();
                }
            }
        }
        if (failure != null) {
            host.cancellation().noteFailure(failure);
            throw Outcome.rethrow(failure);
        }
        if (exit != null) {
            throw Outcome.rethrow(exit);
        }
    }

    private void awaitEmptied() {
        try {
            host.await(emptied.place());
        } catch (TaskletExit cancelled) {
            exit = exit == null ? cancelled : exit;
            killAll();
        } catch (PinnedException pinned) {
            killAll(); // They cannot have started, and now never will.
            throw pinned;
        } catch (VirtualMachineError noRoomToWait) {
            if (waitHasFailed) { // To try again would never end. The hub outlasts the tasklets.
                throw noRoomToWait;
            }
            waitHasFailed = true;
            unwind(noRoomToWait);
        } catch (Throwable raised) {
            fail(raised);
        }
    }

    private void unwind(Throwable thrown) {
        Throwable real = host.cancellation().failureIn(thrown);
        if (real != null) {
            fail(real);
        } else {
            exit = thrown;
            killAll();
        }
    }

    private void fail(Throwable cause) {
        if (reported == null) {
            reported = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        if (reported.add(cause)) { // Whoever joins a failed tasklet throws its failure again.
            failure = Outcome.combine(failure, cause);
        }
        body.cancel();
        killAll();
    }

    private void killAll() {
        if (!closing) {
            closing = true;
            killEach(ordinary);
            killEach(daemons);
        }
    }

    /** It takes no memory, of which there may be none. */
    private static void killEach(Ring<Child<?>> children) {
        for (Child<?> child = children.first(); child != null; child = children.after(child)) {
            child.killForScope();
        }
    }
}
