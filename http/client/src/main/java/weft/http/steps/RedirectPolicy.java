package weft.http.steps;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.ReplyHead;

/** Decides whether a response is followed, and with what request. */
@FunctionalInterface
public interface RedirectPolicy {
    /**
     * Returns the {@linkplain RealCall#redirected next call}, or null if the response is the answer.
     *
     * @param followed how many redirects have led to this call
     */
    @Nullable
    RealCall follow(RealCall call, ReplyHead head, int followed) throws FetchException;
}
