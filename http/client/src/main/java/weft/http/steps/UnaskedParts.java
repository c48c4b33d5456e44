package weft.http.steps;

import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;
import weft.http.steps.Interceptor.Chain;

/** A part of a file that was asked for whole is a failure, though its status says success. */
public final class UnaskedParts implements Interceptor {
    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        if (reply.status() == 206
                && !call.request().fields().contains(HttpHeader.RANGE)
                && isPart(reply.head(), call.request())) {
            reply.close();
            throw new FetchException(
                    FetchException.Code.TRUNCATED, "The server has sent only a part of the file, unasked");
        }
        return reply;
    }

    /** Some APIs answer 206 with a page of items. A file, though, must be shown to be whole. */
    private static boolean isPart(ReplyHead head, RealRequest request) {
        ContentRange range = ContentRange.of(head);
        boolean wantsFile = request.has(Option.RESUMABLE) && request.method().equals("GET");
        return range == null
                ? wantsFile
                : range.start() > 0
                        || range.end() != range.total()
                        || (wantsFile && head.declaredLength() != range.total());
    }
}
