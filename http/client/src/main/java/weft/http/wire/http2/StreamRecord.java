package weft.http.wire.http2;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.frames.DataFrame;
import org.eclipse.jetty.http2.frames.HeadersFrame;
import org.eclipse.jetty.http2.hpack.HpackException;
import weft.http.wire.RefusedException;
import weft.http.wire.ResponseFields;
import weft.http.wire.WireFault;

/**
 * What has passed on one stream, which tells whether its response is whole, and if not, why. It also refuses frames that are out of
 * order, after which Jetty's client would wait for ever.
 */
final class StreamRecord {
    /** How Jetty words a fault of the server's, such as {@code protocol_error/invalid_ping_frame}. */
    private static final Pattern VIOLATION = Pattern.compile("(?!no_|cancel_)\\w+_error/(\\w+)");

    /** Jetty quotes the header, which may hold a secret or control characters. */
    private static final Pattern ILLEGAL_HEADER = Pattern.compile("Illegal header (name|value)|Connection specific");

    private boolean sent;
    private boolean hasHead;
    private boolean hasEnd;
    private long bodyBytes;
    private int resetCode = ErrorCode.NO_ERROR.code;
    private boolean wasReset;

    static ProtocolException violation(String jettysName) {
        return new ProtocolException(
                jettysName.equals("invalid_hpack_block")
                        ? "a head on its connection cannot be read, as when a Content-Length is not one number"
                        : "it or its connection breaks a rule of HTTP/2 (" + jettysName.replace('_', ' ') + ")");
    }

    void requestSent() {
        sent = true;
    }

    void add(HeadersFrame frame) throws ProtocolException {
        MetaData head = frame.getMetaData();
        int status = head instanceof MetaData.Response response ? response.getStatus() : 0;
        if (hasHead) {
            if (!hasEnd && (!frame.isEndStream() || status != 0)) {
                throw new ProtocolException("it has a second head");
            }
        } else if (head instanceof MetaData.Failed refused) {
            throw inOurWords(refused.getFailure());
        } else if (status >= HttpStatus.OK_200 && status <= 999) {
            hasHead = true;
        } else if (!HttpStatus.isInterim(status) || frame.isEndStream()) {
            throw WireFault.noStatus();
        }
        hasEnd |= frame.isEndStream();
    }

    void add(DataFrame frame) throws ProtocolException {
        if (!hasHead) {
            throw new ProtocolException("it has no head");
        }
        bodyBytes += hasEnd ? 0 : frame.remaining();
        hasEnd |= frame.isEndStream();
    }

    void reset(int errorCode) {
        wasReset = true;
        resetCode = errorCode;
    }

    boolean hasHead() {
        return hasHead;
    }

    boolean hasEnd() {
        return hasEnd;
    }

    long bodyBytes() {
        return bodyBytes;
    }

    boolean isWhole(long taken, long declaredLength) {
        if (declaredLength == ResponseFields.UNKNOWN_LENGTH) {
            return taken == bodyBytes && hasEnd;
        }
        return taken == bodyBytes && taken == declaredLength && (hasEnd || resetCode == ErrorCode.NO_ERROR.code);
    }

    /** Why the response is not whole. */
    Throwable explain(Throwable cause, long declaredLength, boolean headDelivered) {
        if (!sent && !(cause instanceof SSLException) && !(cause instanceof Error)) {
            return cause instanceof HpackException
                    ? RefusedException.unfitForHttp2()
                    : RefusedException.unread(resetCode);
        }
        if (wasReset) {
            return new IOException("The server reset the stream, with the HTTP/2 code " + resetCode);
        }
        if (declaredLength != ResponseFields.UNKNOWN_LENGTH && bodyBytes > declaredLength) {
            return new ProtocolException("its body is longer than its Content-Length");
        }
        if (hasEnd && bodyBytes < declaredLength) {
            return new EOFException("The body is shorter than its Content-Length");
        }
        Matcher violation = VIOLATION.matcher(String.valueOf(cause.getMessage()));
        if (violation.lookingAt()) {
            // The fault may lie in another response, so one that has begun is worth another attempt.
            return headDelivered ? cause : violation(violation.group(1));
        }
        return cause instanceof IOException || cause instanceof Error ? cause : new IOException(cause);
    }

    private static ProtocolException inOurWords(Throwable refusal) {
        Matcher header = ILLEGAL_HEADER.matcher(String.valueOf(refusal.getMessage()));
        if (!header.lookingAt()) {
            return new ProtocolException("its status or a header is not as HTTP/2 demands");
        }
        return new ProtocolException(
                header.group(1) == null
                        ? "it has a Connection header, which HTTP/2 forbids"
                        : "a header's " + header.group(1) + " has a character that HTTP/2 forbids there");
    }
}
