package weft.http.wire.http2;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import org.eclipse.jetty.util.BufferUtil;

/** HTTP/2 frames that have yet to be written. */
final class FrameBuffer {
    private static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII);
    private static final int SMALLEST = 512;

    private ByteBuffer bytes = BufferUtil.EMPTY_BUFFER;

    int size() {
        return bytes.position();
    }

    /** Hands over all that there is. */
    ByteBuffer take() {
        ByteBuffer taken = bytes.flip();
        bytes = BufferUtil.EMPTY_BUFFER;
        return taken;
    }

    void preface(int streamWindow) {
        room(PREFACE.length).put(PREFACE);
        begin(Frame.SETTINGS, 0, 0, 2 * (Short.BYTES + Integer.BYTES))
                .putShort((short) Frame.ENABLE_PUSH)
                .putInt(0)
                .putShort((short) Frame.INITIAL_WINDOW_SIZE)
                .putInt(streamWindow);
    }

    void headers(int stream, ByteBuffer block, boolean last) {
        int type = Frame.HEADERS;
        int flags = last ? Frame.END_STREAM : 0;
        while (block.remaining() > Frame.LONGEST_PAYLOAD) {
            put(type, flags, stream, block, Frame.LONGEST_PAYLOAD);
            type = Frame.CONTINUATION;
            flags = 0;
        }
        put(type, flags | Frame.END_HEADERS, stream, block, block.remaining());
    }

    /** Takes so much of the slice. */
    void data(int stream, ByteBuffer slice, int length, boolean last) {
        put(Frame.DATA, last ? Frame.END_STREAM : 0, stream, slice, length);
    }

    void acknowledge(int type, ByteBuffer payload) {
        put(type, Frame.ACK, 0, payload, payload.remaining());
    }

    void windowUpdate(int stream, int increment) {
        begin(Frame.WINDOW_UPDATE, 0, stream, Integer.BYTES).putInt(increment);
    }

    void cancel(int stream) {
        begin(Frame.RST_STREAM, 0, stream, Integer.BYTES).putInt(Frame.CANCEL);
    }

    private void put(int type, int flags, int stream, ByteBuffer source, int length) {
        begin(type, flags, stream, length).put(source.slice(source.position(), length));
        source.position(source.position() + length);
    }

    private ByteBuffer begin(int type, int flags, int stream, int length) {
        return room(Frame.HEADER_SIZE + length)
                .putInt(length << 8 | type)
                .put((byte) flags)
                .putInt(stream);
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            int capacity = Math.max(2 * bytes.capacity(), size() + Math.max(needed, SMALLEST));
            bytes = ByteBuffer.allocate(capacity).put(bytes.slice(0, size()));
        }
        return bytes;
    }
}
