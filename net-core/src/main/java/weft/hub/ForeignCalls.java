package weft.hub;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What other threads ask of a simulation's hub. None is left waiting when that has ended. */
public final class ForeignCalls {
    private final Hub hub;
    private final Map<Object, CompletableFuture<?>> pending = new ConcurrentHashMap<>();
    private volatile boolean ended;

    ForeignCalls(Hub hub) {
        this.hub = hub;
    }

    /** Runs work that neither waits nor locks: at once if the caller is the hub, and otherwise on its bare carrier. */
    public <T extends @Nullable Object> T call(Callable<T> work) throws IOException {
        try {
            return hub.isCurrent() ? work.call() : callFromOutside(work).get();
        } catch (Exception thrownByWork) {
            throw Outcome.rethrow(thrownByWork);
        }
    }

    /** Like {@link #call}, but does not wait. */
    public void post(Runnable work) {
        if (hub.isCurrent()) {
            work.run();
        } else {
            hub.submit(work);
        }
    }

    /** Runs the work in a fiber. To cancel the future kills that. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
        return begin(result -> {
            if (!hub.isEnding()) {
                hub.spawnService(() -> runFor(result, work));
            }
        });
    }

    /** As {@link Readiness#await}, for a thread that is none of the hub's. */
    void awaitReady(Descriptor descriptor, int operation, long timeoutNanos) throws InterruptedIOException {
        CompletableFuture<Boolean> ready = begin(result -> {
            try {
                Watch.of(hub, descriptor).listen(operation, () -> result.complete(true));
            } catch (ClosedChannelException _) {
                result.complete(true);
            }
        });
        boolean keepsInterrupt = !Thread.currentThread().isVirtual() && Thread.interrupted();
        try {
            ready.get(timeoutNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            keepsInterrupt = true;
        } catch (TimeoutException | CancellationException | ExecutionException _) {
            // The caller's next attempt finds out which.
        } finally {
            ready.cancel(false);
            if (keepsInterrupt) {
                Thread.currentThread().interrupt();
            }
        }
        // Even if the socket was ready so soon that the wait never looked at the flag.
        if (Thread.currentThread().isVirtual() && Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
    }

    void end() {
        ended = true;
        pending.values().forEach(result -> result.cancel(false));
    }

    private <T extends @Nullable Object> Outcome<T> callFromOutside(Callable<T> work) throws SocketException {
        if (Hub.currentEnvironment() instanceof Simulator) { // As from a pool that the whole JVM shares.
            throw new SocketException("The socket belongs to another simulation");
        }
        try {
            return this.<Outcome<T>>begin(result -> result.complete(Outcome.of(work)))
                    .join();
        } catch (CancellationException _) {
            throw new SocketException("The simulation has ended");
        }
    }

    private <T extends @Nullable Object> CompletableFuture<T> begin(Consumer<CompletableFuture<T>> onCarrier) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Object key = new Object();
        pending.put(key, result);
        var _ = result.whenComplete((_, _) -> pending.remove(key));
        hub.submit(() -> onCarrier.accept(result));
        if (ended) {
            result.cancel(false);
        }
        return result;
    }

    private <T extends @Nullable Object> void runFor(CompletableFuture<T> result, Callable<T> work) {
        Cancellation cancellation = Fiber.current("A simulation").cancellation();
        var _ = result.whenComplete((_, _) -> {
            if (result.isCancelled()) {
                hub.submit(cancellation::kill);
            }
        });
        try {
            result.complete(work.call());
        } catch (Throwable thrown) {
            result.completeExceptionally(cancellation.caused(thrown) ? new CancellationException() : thrown);
        }
    }
}
