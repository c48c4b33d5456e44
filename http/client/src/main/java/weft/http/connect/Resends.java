package weft.http.connect;

import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.body.WrittenContent;
import weft.http.call.Option;
import weft.http.call.RealRequest;
import weft.http.wire.HttpConnection;
import weft.http.wire.RefusedException;
import weft.http.wire.Upload;

/** Decides when and how one request goes out again, though no attempt has failed. */
final class Resends {
    /** After these, a request opens a connection of its own, on which it comes first. Some servers take only one on each. */
    private static final int REFUSALS_WHILE_SHARING = 2;

    private static final int MOST_REFUSALS = 10;

    private final RealRequest request;
    private int refusals;
    private boolean mayShare = true;
    private boolean foundStale;
    private boolean overHttp1;
    private boolean serverNeedsHttp1;
    private @Nullable FetchException refusedResponse;
    private @Nullable Upload keptBody;

    Resends(RealRequest request) {
        this.request = request;
    }

    boolean mayShare() {
        return mayShare;
    }

    boolean foundStale() {
        return foundStale;
    }

    boolean overHttp1() {
        return overHttp1;
    }

    boolean serverNeedsHttp1() {
        return serverNeedsHttp1;
    }

    /** The request's body for the next sending. */
    @Nullable
    Upload upload() throws FetchException {
        if (keptBody != null) {
            return keptBody.again();
        }
        if (request.isSpent()) {
            throw WrittenContent.sentBefore();
        }
        RealRequest.Body body = request.body();
        return body == null ? null : Upload.of(body.content());
    }

    /** Whether the request is to be sent again. */
    boolean allowAfter(FetchException failure, HttpConnection connection, boolean wasKeptAlive, @Nullable Upload sent) {
        if (failure.getCause() instanceof RefusedException refusal) {
            keptBody = sent != null && sent.isKept() ? sent : keptBody;
            return allowRefused(refusal.remedy());
        }
        if (connection.isHttp2() && failure.code() == Code.PROTOCOL) { // Over HTTP/1.1, an odd head can be tidied.
            refusedResponse = failure;
            overHttp1 = true;
            serverNeedsHttp1 = true;
            return request.isRepeatable();
        }
        // A verbatim request has no retries, but the JDK's clients send a GET once more even after a new connection.
        boolean wasDropped = failure.code() == Code.CONNECT && request.has(Option.VERBATIM);
        if (foundStale || !(wasKeptAlive || connection.isHttp2() || wasDropped) || !isStale(failure)) {
            return false;
        }
        foundStale = true;
        mayShare &= !connection.isOpen(); // Not down the same one again.
        return true;
    }

    /** The failure to report. A server that has only HTTP/2 fails over HTTP/1.1 too, but the first fault is the one to mend. */
    FetchException blame(FetchException last) {
        if (last.equals(refusedResponse)) {
            String why = ". HTTP/1.1 may get the response, but this request is not safe to send again";
            return new FetchException(Code.PROTOCOL, last.getMessage() + why, last.getCause());
        }
        return mayLackHttp1(last) && refusedResponse != null ? refusedResponse : last;
    }

    /** Whether a server that has only HTTP/2 would fail so, when asked for HTTP/1.1. */
    boolean mayLackHttp1(FetchException last) {
        return !last.equals(refusedResponse)
                && (last.code() == Code.TLS || last.code() == Code.CONNECT || last.code() == Code.PROTOCOL);
    }

    private boolean allowRefused(RefusedException.Remedy remedy) {
        if (remedy == RefusedException.Remedy.SEND_AGAIN) {
            mayShare &= ++refusals < REFUSALS_WHILE_SHARING;
        } else {
            overHttp1 = true;
            serverNeedsHttp1 = remedy == RefusedException.Remedy.HTTP_1_FOR_THIS_SERVER;
        }
        return refusals <= MOST_REFUSALS && (keptBody != null || !request.isSpent());
    }

    /** A server may close a kept-alive connection just as we use it, or have left junk on it. */
    private boolean isStale(FetchException failure) {
        return (failure.code() == Code.CONNECT || failure.code() == Code.PROTOCOL) && request.isRepeatable();
    }
}
