package weft.http.engine;

import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.Caller;
import weft.http.call.Fetch;
import weft.http.call.FetchCancellation;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.steps.Interceptor;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.PinnedException;
import weft.sandbox.Sandbox;

/**
 * Where a fetch leaves its caller. The steps above {@link #step} run on the calling thread, and those below it on a hub:
 *
 * <pre>
 * the caller is                        the fetch waits on
 * a tasklet                            that tasklet's hub
 * a tasklet in a static initialiser    the fetcher's spare hub, since its own cannot run
 * any other thread                     the fetcher's own hub
 * </pre>
 *
 * <p>A branch that a step runs on another thread or hub waits on the fetcher's own hub.
 */
record Crossing(Caller caller, @Nullable Hub callersHub, OwnHub ownHub, OwnHub spareHub) implements Fetch.HubRunner {
    /** Crosses once for all the steps below. But the caller writes a streamed body, so for that they cross part by part. */
    static RealReply step(RealCall call, Interceptor.Chain rest) throws FetchException {
        FetchCancellation cancellation = call.cancellation();
        if (call.request().isStreamed()) {
            return cancellation.guard(() -> rest.send(call));
        }
        // Without a deadline or an abort signal, only closing the fetcher ends a fetch here, and that fails these waits
        // by itself.
        return call.fetch()
                .hub()
                .run(cancellation.isArmed() ? () -> cancellation.guard(() -> rest.send(call)) : () -> rest.send(call));
    }

    @Override
    public <T extends @Nullable Object, X extends Exception> T run(Weft.Computation<T, X> work) throws X {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber == null || !(fiber.isService() || fiber.hub().equals(callersHub))) {
            return ownHub.call(work);
        }
        try {
            return work.compute();
        } catch (PinnedException pinned) {
            if (Sandbox.ofCaller() != null) {
                throw pinned;
            }
            caller.setStallsItsHub(true);
            try {
                return spareHub.call(work);
            } finally {
                caller.setStallsItsHub(false);
            }
        }
    }
}
