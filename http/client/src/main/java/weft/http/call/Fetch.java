package weft.http.call;

import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.memory.CallerMemory;
import weft.http.memory.MemoryBudget.Reservation;

/**
 * What all the requests of one fetch share. It does not refer to the request, so a response can keep it.
 *
 * @param hub does the parts that wait for the network
 * @param mayBeLeftOpen whether the caller is code for the JDK's clients, which need not read or close a response
 */
public record Fetch(
        Caller caller,
        HubRunner hub,
        FetchCancellation cancellation,
        TrailRecorder trail,
        RetryCount retries,
        CallerMemory memory,
        TimeoutPolicy timeouts,
        BodyLimit limit,
        boolean mayBeLeftOpen) {
    /** Runs work in a fiber, and waits for it. */
    public interface HubRunner {
        <T extends @Nullable Object, X extends Exception> T run(Weft.Computation<T, X> work) throws X;
    }

    /** Waits on the network's clock, unless the fetch is cancelled first. */
    public void pause(long nanos) {
        var _ = hub.run(() -> cancellation.sleep(nanos));
    }

    /** Waits for room in the memory budget, unless the fetch is cancelled first. */
    public void reserveMemory(long bytes) {
        Reservation reservation = memory.reservation();
        if (!reservation.tryGrowBy(bytes)) {
            cancellation.guard(() -> reservation.growBy(bytes));
        }
    }

    Fetch withTrail(TrailRecorder other) {
        return new Fetch(caller, hub, cancellation, other, retries, memory, timeouts, limit, mayBeLeftOpen);
    }
}
