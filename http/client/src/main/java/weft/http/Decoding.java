package weft.http;

import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** Undoes the body's content codings, and holds the result to the size limit. */
record Decoding(Step next) implements Step {
    static final String ACCEPTED = "gzip, deflate";

    /** Jetty's own list parser throws at the odd things that servers put in this header. */
    private static final Pattern COMMA = Pattern.compile(",");

    @Override
    public Reply send(Call call) throws FetchException {
        Reply reply = next.send(call);
        HttpFields headers = reply.headers();
        List<String> codings = headers.contains(HttpHeader.CONTENT_ENCODING)
                ? COMMA.splitAsStream(String.join(",", headers.getValuesList(HttpHeader.CONTENT_ENCODING)))
                        .toList()
                : List.of();
        boolean chunked = headers.contains(HttpHeader.TRANSFER_ENCODING);
        long length = chunked ? -1 : declaredLength(headers);
        if (codings.isEmpty() && length >= 0 && length <= call.maxBodySize()) {
            return reply; // The parser holds it to its length.
        }
        DecodedBody body = new DecodedBody(call, reply.body(), codings, chunked || length >= 0);
        return reply.withBody(body, body::close);
    }

    private static long declaredLength(HttpFields headers) {
        try {
            return headers.getLongField(HttpHeader.CONTENT_LENGTH);
        } catch (NumberFormatException _) {
            return -1;
        }
    }
}
