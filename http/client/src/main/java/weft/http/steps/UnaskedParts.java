package weft.http.steps;

import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.steps.Interceptor.Chain;

/** A part of a file that was asked for whole is a failure, though its status says success. */
public final class UnaskedParts implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        ContentRange range = ContentRange.of(reply.head());
        if (range != null
                && (range.start() > 0 || range.end() < range.total())
                && !call.request().fields().contains(HttpHeader.RANGE)) {
            reply.close();
            throw new FetchException(
                    FetchException.Code.TRUNCATED, "The server has sent only a part of the file, unasked");
        }
        return reply;
    }
}
