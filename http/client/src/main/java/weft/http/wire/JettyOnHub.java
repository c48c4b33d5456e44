package weft.http.wire;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import weft.Weft;
import weft.http.FetchException;
import weft.hub.Descriptor;
import weft.hub.Fiber;
import weft.hub.Hub;

/**
 * Has Jetty speak HTTP and TLS over sockets that it is given. Queueing, pooling, time-outs, redirects and decoding are left
 * to the caller's tasklet, where a kill can reach them.
 *
 * <p>It is at home on one hub at a time, and can go on to another when that has ended.
 */
public final class JettyOnHub {
    private final HubExecutor executor;
    private final BufferPool buffers = new BufferPool();
    private final RemoteCalls remoteCalls = new RemoteCalls();
    private Runnable onHubEnd = () -> {};

    /** For the caller's hub, on which it has yet to {@link #start}. */
    public JettyOnHub() {
        this.executor = new HubExecutor(Fiber.current("Jetty").hub());
    }

    /**
     * Makes the caller's hub its home, until that ends or until {@link #stop}.
     *
     * @param moveIn its tasks are done before anything else can be
     * @param whenHomeless runs after the end of the hub
     */
    public void start(Runnable moveIn, Runnable whenHomeless) {
        Hub hub = Fiber.current("Jetty").hub();
        onHubEnd = () -> {
            remoteCalls.leave();
            whenHomeless.run();
        };
        hub.whenEnded(onHubEnd);
        executor.moveTo(hub);
        executor.runHere(moveIn);
        hub.spawnService(executor::runTasks);
        remoteCalls.settleOn(hub);
    }

    /** For its home; or for whoever has it while it has none. */
    public void stop() {
        if (isAtHome()) {
            executor.hub().removeEndAction(onHubEnd);
        }
        remoteCalls.close();
        executor.finish();
    }

    /** Whether the caller is a tasklet of its hub. */
    public boolean isAtHome() {
        return remoteCalls.isAtHome();
    }

    /** For any thread. Waits until its hub has run the task, which must not block. Once it has stopped, this does nothing. */
    public void runAtHome(Runnable task) {
        if (isAtHome()) {
            task.run();
        } else {
            remoteCalls.run(task);
        }
    }

    /** Like {@link #runAtHome}, but does not wait. */
    public void post(Runnable task) {
        if (isAtHome()) {
            task.run();
        } else {
            remoteCalls.post(task);
        }
    }

    /** For a thread that is not at home. An interrupt ends the work, and the end of a hub has it begun again on the next. */
    public void awaitAtHome(Weft.Action<FetchException> work) throws FetchException {
        remoteCalls.runInterruptibly(work);
    }

    /** For whoever has it while it has no home. Runs the task, and all that follows from it. */
    public void runHomeless(Runnable task) {
        executor.runHere(task);
    }

    /** Runs the task in Jetty's tasklet, after the delay, unless the hub ends first. */
    public void schedule(Runnable task, long nanos) {
        executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    public HubEndPoint endPointOf(SocketChannel channel, Descriptor descriptor) throws IOException {
        return new HubEndPoint(executor, buffers, channel, descriptor);
    }
}
