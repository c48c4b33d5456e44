package weft.http.steps;

import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;

/**
 * Has a resumable request's body go on where it broke off. It lies under the decoders, since a range counts coded bytes, and
 * over the scheduler, so that each further request waits for its turn.
 */
public record RangedResume(Retries retries, OnHub onHub) implements Interceptor {
    /** Runs a part of a fetch on a hub, since any thread may be reading the body. */
    public interface OnHub {
        RealReply run(RealCall call, Chain work) throws FetchException;
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        RealRequest request = call.request();
        if (!request.has(RealRequest.Option.RESUMABLE)
                || reply.status() != 200
                || !request.method().equals("GET")
                || request.fields().contains(HttpHeader.RANGE)) {
            return reply;
        }
        FileVersion version = FileVersion.of(reply.head());
        if (version == null) {
            return reply;
        }
        ResumedBody body = new ResumedBody(
                call, reply, version, retries, next -> onHub.run(next, again -> sendAgain(again, rest)));
        return new RealReply(reply.head(), body, body::abort, body::close);
    }

    private RealReply sendAgain(RealCall call, Chain rest) throws FetchException {
        retries.awaitAttempt(call);
        call.trail().beginResumption();
        return rest.send(call);
    }
}
