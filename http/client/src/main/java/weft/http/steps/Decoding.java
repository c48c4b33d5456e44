package weft.http.steps;

import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Option;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.coding.ContentCoding;
import weft.http.wire.WireFault;

/** Undoes the body's content codings, and holds the result to the size limit. */
public final class Decoding implements Interceptor {
    private static final int MOST_CODINGS = 5;

    /** Jetty's own list parser throws at the odd things that servers put in this header. */
    private static final Pattern COMMA = Pattern.compile(",");

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        HttpFields headers = reply.fields();
        long limit = call.maxBodySize(reply.head());
        long length = reply.head().declaredLength();
        if (!call.isDecoded(reply.head())) {
            if (length > limit
                    && reply.status() / 100 == 2
                    && !call.request().method().equals("HEAD")) {
                reply.close();
                throw WireFault.tooLarge(limit);
            }
            return reply; // The exchange holds it to the limit.
        }
        boolean framed = length >= 0 || reply.head().http2() || headers.contains(HttpHeader.TRANSFER_ENCODING);
        List<String> codings =
                List.of(COMMA.split(String.join(",", headers.getValuesList(HttpHeader.CONTENT_ENCODING)), -1));
        if (codings.size() > MOST_CODINGS) {
            reply.close();
            throw new FetchException(Code.DECODE, "Cannot decompress the body: it has too many content codings");
        }
        // Each layer is held to the limit, or an inner one could be made to chew through terabytes of nothing.
        RealReply decoded = reply;
        for (int layer = codings.size() - 1; layer >= 0; layer--) {
            ContentCoding coding = ContentCoding.named(codings.get(layer));
            boolean published = layer == 0
                    && call.request().has(Option.AS_PUBLISHED)
                    && CompressedFiles.isPublishedIn(coding, call, reply);
            DecodedBody body = new DecodedBody(call.fetch(), limit, decoded.body(), coding, published, framed);
            decoded = decoded.withBody(body, body::close);
        }
        return decoded;
    }
}
