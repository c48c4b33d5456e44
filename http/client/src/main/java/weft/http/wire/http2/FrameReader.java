package weft.http.wire.http2;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.http.wire.BufferPool;
import weft.http.wire.HeadRules;
import weft.http.wire.HubEndPoint;

/** The receiving half of an HTTP/2 connection. It never pauses, since flow control limits what can come. */
final class FrameReader extends AbstractConnection {
    private static final int READ_SIZE = 64 * 1024;

    /** More than a TLS record holds, so that one can be decrypted in place. */
    private static final int LEAST_SPACE = 24 * 1024;

    interface Listener {
        /** Any frame but those of a header block. */
        void onFrame(Frame frame) throws ProtocolException;

        void onHeaders(int stream, List<HttpField> fields, int size, boolean last);
    }

    /** A header block that goes on in CONTINUATION frames. */
    private record Unfinished(int stream, boolean last, ByteBuffer block) {}

    private final HubEndPoint socket;
    private final BufferPool buffers;
    private final Listener listener;
    private final FieldDecoder decoder = new FieldDecoder();
    /** Kept between reads only while it holds part of a frame. */
    private @Nullable ByteBuffer input;

    private @Nullable Unfinished unfinished;

    FrameReader(HubEndPoint socket, EndPoint endPoint, BufferPool buffers, Listener listener) {
        super(endPoint, socket);
        this.socket = socket;
        this.buffers = buffers;
        this.listener = listener;
    }

    @Override
    public void onOpen() {
        super.onOpen();
        fillInterested();
    }

    @Override
    public void onFillable() {
        ByteBuffer buffer = input != null ? input : buffers.acquire(READ_SIZE);
        input = null;
        try {
            read(buffer);
        } catch (IOException | RuntimeException | Error e) {
            socket.fail(e);
        }
        if (socket.isOpen() && buffer.hasRemaining()) {
            input = buffer;
        } else {
            buffers.release(buffer);
        }
        if (socket.isOpen()) {
            fillInterested();
        }
    }

    @Override
    public void onFillInterestedFailed(Throwable cause) {
        socket.fail(cause);
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        super.onClose(cause);
        if (input != null) {
            buffers.release(input);
            input = null;
        }
    }

    private void read(ByteBuffer bytes) throws IOException {
        while (socket.isOpen()) {
            if (!bytes.hasRemaining() || BufferUtil.space(bytes) < LEAST_SPACE) {
                bytes.compact().flip();
            }
            int count = getEndPoint().fill(bytes);
            if (count == 0) {
                return;
            }
            if (count < 0) {
                throw new EOFException("The server has closed the connection");
            }
            for (Frame frame = Frame.next(bytes); frame != null; frame = Frame.next(bytes)) {
                dispatch(frame);
            }
        }
    }

    private void dispatch(Frame frame) throws ProtocolException {
        if (unfinished != null) {
            carryOn(unfinished, frame);
        } else if (frame.type() != Frame.HEADERS) {
            listener.onFrame(frame);
        } else if (frame.has(Frame.END_HEADERS)) {
            decode(frame.stream(), frame.has(Frame.END_STREAM), frame.content());
        } else {
            ByteBuffer block = ByteBuffer.allocate(HeadRules.MOST_BYTES).put(frame.content());
            unfinished = new Unfinished(frame.stream(), frame.has(Frame.END_STREAM), block);
        }
    }

    private void carryOn(Unfinished headers, Frame frame) throws ProtocolException {
        if (frame.type() != Frame.CONTINUATION || frame.stream() != headers.stream) {
            throw new ProtocolException("its HTTP/2 headers are interrupted");
        }
        if (frame.payload().remaining() > headers.block.remaining()) {
            throw HeadRules.tooLarge();
        }
        headers.block.put(frame.payload());
        if (frame.has(Frame.END_HEADERS)) {
            unfinished = null;
            decode(headers.stream, headers.last, headers.block.flip());
        }
    }

    private void decode(int stream, boolean last, ByteBuffer block) throws ProtocolException {
        int size = Frame.HEADER_SIZE + block.remaining();
        listener.onHeaders(stream, decoder.decode(block), size, last);
    }
}
