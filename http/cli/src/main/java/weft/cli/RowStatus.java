package weft.cli;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.http.ResponseHead;

/**
 * What the summary and a resumed run need to know of a record. Its texts are as the record shows them.
 *
 * @param status 0 with an error
 * @param message the error's
 * @param redirectedFrom the first URL, if it redirected
 * @param withheldFrom the origin that answered 401 or 403, if a redirect led there and the secrets were kept from it
 */
record RowStatus(
        int status,
        @Nullable String error,
        @Nullable String message,
        @Nullable String url,
        @Nullable String redirectedFrom,
        @Nullable String withheldFrom) {
    boolean failed() {
        return error != null || status >= 400;
    }

    /** The next run may bring other credentials. */
    boolean isRetryable() {
        return error != null || ResponseHead.isRetryable(status) || status == 401 || status == 403 || status == 407;
    }

    /** Whether the row was put off, or stopped by something on our side, so that any resumed run takes it up. */
    boolean isUnfinished() {
        return is(Code.WRITE) || is(Code.DEFERRED) || lacksHeaderHost();
    }

    boolean lacksHeaderHost() {
        return is(Code.BLOCKED) && String.valueOf(message).contains("--header-host");
    }

    boolean is(Code code) {
        return code.toString().equals(error);
    }
}
