package weft.http.wire.http2;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import weft.http.wire.RefusedException;

/** An HTTP/2 frame (RFC 9113, section 4). Its payload is a view of the buffer that it was read into. */
record Frame(int type, int flags, int stream, ByteBuffer payload) {
    static final int HEADER_SIZE = 9;
    static final int LONGEST_PAYLOAD = 16 * 1024;

    // Types
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int RST_STREAM = 3;
    static final int SETTINGS = 4;
    static final int PUSH_PROMISE = 5;
    static final int PING = 6;
    static final int GOAWAY = 7;
    static final int WINDOW_UPDATE = 8;
    static final int CONTINUATION = 9;

    // Flags
    static final int ACK = 0x1;
    static final int END_STREAM = 0x1;
    static final int END_HEADERS = 0x4;
    static final int PADDED = 0x8;
    static final int PRIORITY = 0x20;

    // Error codes
    static final int NO_ERROR = 0;
    static final int REFUSED_STREAM = 7;
    static final int CANCEL = 8;
    static final int HTTP_1_1_REQUIRED = 13;

    // Settings
    static final int HEADER_TABLE_SIZE = 1;
    static final int ENABLE_PUSH = 2;
    static final int MAX_CONCURRENT_STREAMS = 3;
    static final int INITIAL_WINDOW_SIZE = 4;

    /** What either side may send before the other has said anything. */
    static final int DEFAULT_WINDOW = 65_535;

    private static final int PRIORITY_SIZE = 5;

    /** Takes the next frame from the buffer, if all of it is there. */
    static @Nullable Frame next(ByteBuffer bytes) throws ProtocolException {
        if (bytes.remaining() < HEADER_SIZE) {
            return null;
        }
        int start = bytes.position();
        int length = bytes.getInt(start) >>> 8;
        if (length > LONGEST_PAYLOAD) {
            throw new ProtocolException("it is no HTTP/2 frame, or too long a one");
        }
        if (bytes.remaining() < HEADER_SIZE + length) {
            return null;
        }
        bytes.position(start + HEADER_SIZE + length);
        return new Frame(
                bytes.get(start + 3),
                bytes.get(start + 4),
                bytes.getInt(start + 5) & Integer.MAX_VALUE,
                bytes.slice(start + HEADER_SIZE, length));
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Narrows the payload of DATA or HEADERS to what it carries, without padding and priority. */
    ByteBuffer content() throws ProtocolException {
        int padding = has(PADDED) ? Byte.toUnsignedInt(require(1).get()) : 0;
        int priority = type == HEADERS && has(PRIORITY) ? PRIORITY_SIZE : 0;
        return require(priority + padding)
                .position(payload.position() + priority)
                .limit(payload.limit() - padding);
    }

    int nextInt() throws ProtocolException {
        return require(Integer.BYTES).getInt();
    }

    /** A stream's number or a window's increment, whose highest bit means nothing. */
    int nextInt31() throws ProtocolException {
        return nextInt() & Integer.MAX_VALUE;
    }

    int nextShort() throws ProtocolException {
        return require(Short.BYTES).getChar();
    }

    private ByteBuffer require(int bytes) throws ProtocolException {
        if (payload.remaining() < bytes) {
            throw new ProtocolException("an HTTP/2 frame is too short");
        }
        return payload;
    }

    static RefusedException refusal(int errorCode) {
        return new RefusedException(errorCode, errorCode == HTTP_1_1_REQUIRED);
    }
}
