package weft.http.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import weft.BackgroundHub;
import weft.Weft;
import weft.http.wire.FetcherClosedException;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.HubCalls;
import weft.hub.HubEndedException;
import weft.sandbox.Sandbox;

/** A hub that a fetcher runs for callers that have none. It starts at the first call. Thread-safe. */
final class OwnHub {
    private final String name;
    private final @Nullable OwnHub parent;

    @GuardedBy("this")
    private @Nullable BackgroundHub background;

    private volatile @Nullable Hub hub;
    private volatile boolean closed;

    OwnHub(String name) {
        this(name, null);
    }

    private OwnHub(String name, @Nullable OwnHub parent) {
        this.name = name;
        this.parent = parent;
    }

    /** See {@link HubCalls#call}. */
    <T extends @Nullable Object, X extends Exception> T call(Weft.Computation<T, X> work) throws X {
        try {
            return forCaller().hub().calls().call(work::compute);
        } catch (HubEndedException _) {
            throw new FetcherClosedException();
        }
    }

    /** For the user's work, which inherits the caller's context. Cancelling the future kills it. */
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        return forCaller().submitToBackground(work);
    }

    boolean isClosed() {
        return closed || (parent != null && parent.closed);
    }

    void close() {
        closed = true; // First, or a list that is killed would seem to have ended.
        forCaller().stop();
        stop();
    }

    private synchronized void stop() {
        closed = true;
        if (background != null) {
            background.kill();
        }
        // A hub that has ended still refers to its timers, and so to the last requests.
        background = null;
        hub = null;
    }

    private Hub hub() {
        Hub known = hub;
        return known != null ? known : start();
    }

    private synchronized Hub start() {
        Hub known = hub != null
                ? hub
                : submitToBackground(() -> Fiber.current(name).hub()).join();
        hub = known;
        return known;
    }

    private synchronized <T extends @Nullable Object> CompletableFuture<T> submitToBackground(Callable<T> work) {
        if (isClosed()) {
            throw new FetcherClosedException();
        }
        background = background != null ? background : Weft.hub().name(name).start();
        return background.submit(work);
    }

    /** A simulated host gets a hub of its own, wherever the fetcher was made. */
    private OwnHub forCaller() {
        Sandbox sandbox = Sandbox.ofCaller();
        return sandbox == null ? this : sandbox.hostLocal(this, () -> new OwnHub(name, this));
    }
}
