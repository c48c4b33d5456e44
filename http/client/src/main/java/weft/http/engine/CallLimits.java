package weft.http.engine;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.call.Cutoff;
import weft.http.call.RealCall;
import weft.http.wire.WireFault;

/** Ends a fetch's work, whatever it waits for, when the request's time-out passes or its abort signal comes. */
final class CallLimits {
    private CallLimits() {}

    /** For a tasklet. */
    static <T extends @Nullable Object, X extends IOException> T within(RealCall call, Weft.Computation<T, X> work)
            throws X, FetchException {
        if (!call.mayBeCutShort()) {
            return work.compute();
        }
        check(call);
        try (Cutoff cutoff = new Cutoff()) {
            if (call.deadline().isSet()) {
                cutoff.cutAfter(call.deadline().nanosLeft());
            }
            onAbort(call, cutoff::cutNow);
            try {
                return work.compute();
            } catch (Throwable thrown) {
                if (cutoff.caused(thrown)) {
                    checkNotAborted(call);
                    throw WireFault.pastDeadline(call.deadline());
                }
                throw thrown;
            }
        }
    }

    /** The action runs on the thread that gives the signal. */
    static void onAbort(RealCall call, Runnable action) {
        CompletableFuture<?> signal = call.request().options().abortSignal();
        if (signal != null) {
            var _ = signal.whenComplete((_, _) -> action.run());
        }
    }

    static void checkNotAborted(RealCall call) {
        CompletableFuture<?> signal = call.request().options().abortSignal();
        if (signal != null && signal.isDone()) {
            throw new CancellationException("The fetch was aborted");
        }
    }

    private static void check(RealCall call) throws FetchException {
        checkNotAborted(call);
        if (call.deadline().hasPassed()) {
            throw WireFault.pastDeadline(call.deadline());
        }
    }
}
