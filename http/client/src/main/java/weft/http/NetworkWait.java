package weft.http;

import weft.http.FetchException.Code;
import weft.hub.Clause;

/** The one way in which a fetch waits for the network. */
final class NetworkWait {
    private NetworkWait() {}

    /** As {@link TimeBudget#spendOn}, but fails once the time is spent. */
    static long await(TimeBudget time, Clause network, long limitNanos) throws FetchException {
        if (time.isSpent()) {
            throw new FetchException(
                    Code.TIMEOUT, "Not finished after " + time.whole().toMillis() + " ms");
        }
        return time.spendOn(network, limitNanos);
    }
}
