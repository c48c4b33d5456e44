package weft.http.steps;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.RealRequest;
import weft.http.call.ReplyHead;

/** A part of a file that was asked for whole is a failure, though its status says success. */
public final class UnaskedParts {
    private static final Pattern CONTENT_RANGE = Pattern.compile("(?i)bytes[ =]*(\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    private UnaskedParts() {}

    /** Returns the reply, unless it is such a part. */
    public static RealReply refuse(RealCall call, RealReply reply) throws FetchException {
        if (reply.head().status() == 206 && asksForAll(call.request()) && lacksBytes(reply.head())) {
            reply.close();
            throw new FetchException(
                    FetchException.Code.TRUNCATED, "The server has sent only a part of the file, unasked");
        }
        return reply;
    }

    private static boolean asksForAll(RealRequest request) {
        return !request.has(RealRequest.Option.VERBATIM) && !request.fields().contains(HttpHeader.RANGE);
    }

    private static boolean lacksBytes(ReplyHead head) {
        Matcher range = CONTENT_RANGE.matcher(Objects.toString(head.fields().get(HttpHeader.CONTENT_RANGE), ""));
        return range.matches()
                && (Long.parseLong(range.group(1)) > 0
                        || Long.parseLong(range.group(2)) + 1 < Long.parseLong(range.group(3)));
    }
}
