package weft.http.call;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.env.Environment;
import weft.hub.CancelScope;
import weft.hub.Cancellation;
import weft.hub.Clause;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * One fetch's deadline, and the signals that can end it early. They reach whatever waits inside {@link #guard}, on any thread,
 * and nothing stays registered outside it. Thread-safe.
 */
public final class FetchCancellation {
    /** If several apply, the first is reported. */
    public enum Reason {
        ABORTED,
        RESPONSE_CLOSED,
        FETCHER_CLOSED,
        TIMED_OUT
    }

    /** Unwinds a cancelled fetch. The engine turns it into the exception that the caller expects. */
    public static final class Exit extends CancellationException {
        private static final long serialVersionUID = 1;

        public final Reason reason;

        private Exit(Reason reason, long limitNanos) {
            super(
                    reason == Reason.TIMED_OUT
                            ? "Not finished within the request's time-out of "
                                    + Duration.ofNanos(limitNanos).toMillis() + " ms"
                            : "The fetch was aborted");
            this.reason = reason;
        }
    }

    private final List<StopSignal> aborts;
    private final StopSignal responseClosed = new StopSignal();
    private final StopSignal fetcherClosed;
    private final Environment clock = Hub.currentEnvironment();
    private final long limitNanos;
    private final long start;
    private volatile boolean hasDeadline;

    public FetchCancellation(@Nullable Duration limit, List<StopSignal> aborts, StopSignal fetcherClosed) {
        this.aborts = aborts;
        this.fetcherClosed = fetcherClosed;
        this.hasDeadline = limit != null;
        this.limitNanos = limit == null ? 0 : Timers.nanos(limit);
        this.start = limit == null ? 0 : clock.nanoTime();
    }

    /** Whether the request has a time-out or an abort signal of its own. */
    public boolean isArmed() {
        return hasDeadline || !aborts.isEmpty();
    }

    public boolean hasDeadline() {
        return hasDeadline;
    }

    public List<StopSignal> aborts() {
        return aborts;
    }

    public void liftDeadline() {
        hasDeadline = false;
    }

    /** Ends a read that waits on another thread. */
    public void closeResponse() {
        responseClosed.fire();
    }

    public void throwIfCancelled() {
        Reason reason = reason();
        if (reason != null) {
            throw new Exit(reason, limitNanos);
        }
    }

    /** Waits on the network's clock, in a fiber. */
    public Clause sleep(long nanos) {
        Fiber fiber = Fiber.current("A fetch");
        Clause outsideTheProgram = WaitQueue.external("the time for a request").place(); // So that it is no deadlock.
        return guard(
                () -> fiber.await(outsideTheProgram.or(fiber.hub().ioTimers().after(nanos))));
    }

    public <X extends Exception> void guard(Weft.Action<X> work) throws X {
        var _ = guard(() -> {
            work.run();
            return true;
        });
    }

    /** Runs the work on the calling thread, and stops it with {@link Exit} if the fetch is cancelled meanwhile. */
    public <T extends @Nullable Object, X extends Exception> T guard(Weft.Computation<T, X> work) throws X {
        while (true) {
            CancelScope scope = CancelScope.enter();
            Runnable cancel = scope::cancel;
            try {
                forEachSignal(signal -> signal.addListener(cancel));
                throwIfCancelled();
                if (hasDeadline) {
                    scope.cancelAfter(nanosLeft(), Hub::ioTimers);
                }
                return work.compute();
            } catch (Throwable thrown) {
                boolean caused = scope.caused(thrown);
                // A step may have wrapped the Exit.
                if (caused || Cancellation.causes(thrown).anyMatch(Exit.class::isInstance)) {
                    throwIfCancelled();
                }
                if (!caused) {
                    throw thrown;
                }
                if (hasDeadline) {
                    throw new Exit(Reason.TIMED_OUT, limitNanos);
                }
                // The deadline was lifted during a read, which now begins again.
            } finally {
                forEachSignal(signal -> signal.removeListener(cancel));
                scope.close();
            }
        }
    }

    private void forEachSignal(Consumer<StopSignal> action) {
        aborts.forEach(action);
        action.accept(responseClosed);
        action.accept(fetcherClosed);
    }

    private @Nullable Reason reason() {
        if (!aborts.isEmpty() && aborts.stream().anyMatch(StopSignal::hasFired)) {
            return Reason.ABORTED;
        }
        if (responseClosed.hasFired()) {
            return Reason.RESPONSE_CLOSED;
        }
        if (fetcherClosed.hasFired()) {
            return Reason.FETCHER_CLOSED;
        }
        return hasDeadline && nanosLeft() <= 0 ? Reason.TIMED_OUT : null;
    }

    private long nanosLeft() {
        return limitNanos - (clock.nanoTime() - start);
    }
}
