package weft.cli;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.ResponseHead;

/** What the summary and a resumed run need to know of a record. With an error's code, the status is 0. */
record Ending(int status, @Nullable String error, @Nullable String url) {
    boolean failed() {
        return error != null || status >= 400;
    }

    boolean isRetryable() {
        return error != null || ResponseHead.isRetryable(status);
    }

    boolean isWriteError() {
        return FetchException.Code.WRITE.toString().equals(error);
    }
}
