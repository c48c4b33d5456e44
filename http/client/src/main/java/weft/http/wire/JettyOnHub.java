package weft.http.wire;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.hub.Descriptor;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.HubCalls;
import weft.hub.HubEndedException;

/**
 * Has Jetty speak HTTP and TLS over sockets that it is given. Queueing, pooling, time-outs, redirects and decoding are left
 * to the caller, where a kill can reach them.
 *
 * <p>It is attached to one hub at a time, and can move to another when that hub has ended.
 */
public final class JettyOnHub {
    private final HubExecutor executor = new HubExecutor(Fiber.current("Jetty").hub());
    private final BufferPool buffers = new BufferPool();
    private Runnable onHubEnd = () -> {};
    private volatile @Nullable Hub hub;

    /**
     * Attaches to the caller's hub, until that ends or until {@link #stop}.
     *
     * @param moveIn runs, with the tasks that it queues, before anything else can
     * @param whenHubEnds must attach to another hub, {@link #detach} or stop before it returns
     */
    public void attach(Runnable moveIn, Runnable whenHubEnds) {
        Hub callers = Fiber.current("Jetty").hub();
        onHubEnd = whenHubEnds;
        callers.whenEnded(onHubEnd);
        executor.moveTo(callers);
        executor.runHere(moveIn);
        callers.spawnService(executor::runTasks);
        hub = callers;
    }

    public void detach() {
        hub = null;
    }

    /** Call on its hub, or while detached. */
    public void stop() {
        if (isOnItsHub()) {
            executor.hub().removeEndAction(onHubEnd);
        }
        detach();
        executor.finish();
    }

    public boolean isOnItsHub() {
        Fiber fiber = Fiber.currentOrNull();
        return fiber != null && fiber.hub().equals(hub);
    }

    /**
     * Runs the work on its hub, and waits. If that hub ends meanwhile, the work starts again on the next. Thread-safe.
     *
     * @throws FetcherClosedException if it is attached to none
     */
    public <T extends @Nullable Object, X extends Exception> T call(Weft.Computation<T, X> work) throws X {
        return isOnItsHub() ? work.compute() : callFromOutside(work::compute, HubCalls::call);
    }

    /** Like {@link #call}, for a short task that must be done. While detached, it does nothing. */
    public void runUninterruptibly(Runnable task) {
        try {
            var _ = isOnItsHub() ? ran(task) : callFromOutside(() -> ran(task), HubCalls::callUninterruptibly);
        } catch (FetcherClosedException _) {
            // Its connections are closed or idle.
        }
    }

    /** Runs the task on its hub, unless it leaves that first. Does not wait. Thread-safe. */
    public void post(Runnable task) {
        Hub current = hub;
        if (isOnItsHub()) {
            task.run();
        } else if (current != null) {
            var _ = current.calls().submit(() -> isOnItsHub() && ran(task));
        }
    }

    /** Runs the task, and the tasks that it queues, on the calling thread. Call only while no hub runs it. */
    public void runDetached(Runnable task) {
        executor.runHere(task);
    }

    /** Runs the task in Jetty's tasklet, after the delay, unless the hub ends first. */
    public void schedule(Runnable task, long nanos) {
        executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    public HubEndPoint endPointOf(SocketChannel channel, Descriptor descriptor) throws IOException {
        return new HubEndPoint(executor, buffers, channel, descriptor);
    }

    public HubExecutor executor() {
        return executor;
    }

    private <T extends @Nullable Object> T callFromOutside(
            Callable<T> work, BiFunction<HubCalls, Callable<T>, T> bridge) {
        for (Hub current = hub; current != null; current = hub) {
            try {
                return bridge.apply(current.calls(), () -> {
                    if (!isOnItsHub()) {
                        throw new FetcherClosedException();
                    }
                    return work.call();
                });
            } catch (HubEndedException _) {
                // By now it has moved or stopped.
            }
        }
        throw new FetcherClosedException();
    }

    private static boolean ran(Runnable task) {
        task.run();
        return true;
    }
}
