package weft.http.wire.http2;

import java.net.ProtocolException;

/**
 * How far a server may send ahead of one stream's reader, and so the most that is held for a slow one. It starts narrow, and
 * widens as the reader reads, for speed over a long distance.
 */
public final class ReceiveWindow {
    static final int NARROWEST = 256 * 1024;

    private static final int WIDEST = 2 << 20;
    private static final int MOST_PADDING = 256;

    /** What all of a fetcher's streams together may widen by. */
    public static final class Allowance {
        private int left = 16 << 20;
    }

    private final Allowance allowance;
    private int width = NARROWEST;
    private int open = NARROWEST;
    private int consumed;

    ReceiveWindow(Allowance allowance) {
        this.allowance = allowance;
    }

    void arrived(int bytes) throws ProtocolException {
        open -= bytes;
        if (open < 0) {
            throw new ProtocolException("the server sends more than HTTP/2's flow control allows");
        }
    }

    void consumed(int bytes) {
        consumed += bytes;
    }

    /**
     * How much more the server is to be granted now. That is nothing if it has enough for the rest of the body: a server
     * that has sent all may have closed, and a frame from us would then make its system drop what it has yet to deliver.
     */
    int grant(long bytesToCome) {
        if (consumed < width / 4 || bytesToCome <= open - MOST_PADDING) {
            return 0;
        }
        int widening = Math.min(Math.min(width, WIDEST - width), allowance.left);
        int granted = consumed + widening;
        allowance.left -= widening;
        width += widening;
        open += granted;
        consumed = 0;
        return granted;
    }

    void close() {
        allowance.left += width - NARROWEST;
        width = NARROWEST;
    }
}
