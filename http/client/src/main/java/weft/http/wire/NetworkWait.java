package weft.http.wire;

import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.TimeBudget;
import weft.hub.Clause;

/** The one way in which a fetch waits for the network. */
public final class NetworkWait {
    private NetworkWait() {}

    /** As {@link TimeBudget#spendOn}, but fails once the time is spent. */
    public static long await(TimeBudget time, Clause network, long limitNanos) throws FetchException {
        if (time.isSpent()) {
            throw new FetchException(
                    Code.TIMEOUT, "Not finished after " + time.whole().toMillis() + " ms");
        }
        return time.spendOn(network, limitNanos);
    }
}
