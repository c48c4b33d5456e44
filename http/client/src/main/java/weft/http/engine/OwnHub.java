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
import weft.hub.Simulator;

/** A hub that a fetcher runs for callers that have none. It starts at the first call. Thread-safe. */
final class OwnHub {
    private final String name;
    private final @Nullable Simulator madeIn = Simulator.ofCaller();

    @GuardedBy("this")
    private @Nullable BackgroundHub background;

    private volatile @Nullable Hub hub;
    private volatile boolean closed;

    OwnHub(String name) {
        this.name = name;
    }

    /** See {@link HubCalls#call}. */
    <T extends @Nullable Object, X extends Exception> T call(Weft.Computation<T, X> work) throws X {
        try {
            return hub().calls().call(work::compute);
        } catch (HubEndedException _) {
            throw new FetcherClosedException();
        }
    }

    /** For the user's work, which inherits the caller's context. Cancelling the future kills it. */
    <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        Simulator simulator = simulator();
        return simulator == null
                ? submitToBackground(work)
                : simulator.hub().calls().submit(work);
    }

    boolean isClosed() {
        return closed;
    }

    synchronized void close() {
        closed = true;
        if (background != null) {
            background.kill();
        }
        // A hub that has ended still refers to its timers, and so to the last requests.
        background = null;
        hub = null;
    }

    private Hub hub() {
        Simulator simulator = simulator();
        Hub known = simulator != null ? simulator.hub() : hub;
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
        if (closed) {
            throw new FetcherClosedException();
        }
        background = background != null ? background : Weft.hub().name(name).start();
        return background.submit(work);
    }

    /** A simulation's fetcher, or its thread, uses the simulation's hub, and must not reach the real network. */
    private @Nullable Simulator simulator() {
        return madeIn != null && madeIn.isRunning() ? madeIn : Simulator.ofCaller();
    }
}
