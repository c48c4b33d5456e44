package weft.http.wire.http2;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.http2.frames.WindowUpdateFrame;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import weft.http.wire.Receiver;

/**
 * What a server has sent ahead of one stream's reader, and how far it may. That starts narrow, and widens as the reader reads,
 * for speed over a long distance.
 */
final class ReceiveWindow {
    static final int NARROWEST = 256 * 1024;

    private static final int WIDEST = 2 << 20;
    private static final int MOST_PADDING = 256;
    private static final int BLOCK = 16 * 1024;

    /** What all of a fetcher's streams together may widen by. */
    static final class Allowance {
        private int left = 16 << 20;
    }

    private final Allowance allowance;
    private final ArrayDeque<ByteBuffer> blocks = new ArrayDeque<>(0);
    private int unread;
    private int width = NARROWEST;

    ReceiveWindow(Allowance allowance) {
        this.allowance = allowance;
    }

    boolean isEmpty() {
        return unread == 0;
    }

    /** Copies, since a few retained bytes would keep all of the buffer that they were read into. */
    void hold(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            if (blocks.isEmpty() || BufferUtil.space(blocks.getLast()) == 0) {
                blocks.add(BufferUtil.allocate(BLOCK));
            }
            unread += BufferUtil.append(blocks.getLast(), bytes);
        }
    }

    void passOn(Receiver receiver) {
        while (!blocks.isEmpty() && !receiver.isFull()) {
            unread -= blocks.getFirst().remaining();
            receiver.content(blocks.remove());
        }
    }

    /**
     * Lets the server send more, unless it may already send the rest of the body: a server that has sent all may have closed,
     * and a frame from us would then make its system drop what it has yet to deliver.
     */
    void open(HTTP2Stream stream, long bytesToCome) {
        int read = width - unread - stream.getRecvWindow();
        if (read < width / 4 || bytesToCome <= stream.getRecvWindow() - MOST_PADDING) {
            return;
        }
        int widening = Math.min(Math.min(width, WIDEST - width), allowance.left);
        allowance.left -= widening;
        width += widening;
        stream.updateRecvWindow(read + widening);
        stream.getSession()
                .frames(stream, List.of(new WindowUpdateFrame(stream.getId(), read + widening)), Callback.NOOP);
    }

    void close() {
        allowance.left += width - NARROWEST;
        width = NARROWEST;
        blocks.clear();
    }
}
