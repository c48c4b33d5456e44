package weft.http.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import weft.Weft;
import weft.http.call.RealReply;

/** A reply's body, as the user's code gets it. A kill comes out of it as {@link Kills} says. */
public class HandlerBody extends InputStream {
    private final RealReply reply;
    private final boolean releasesAtEnd;
    private boolean ended;

    /** With {@code releasesAtEnd}, the connection and the slot are free as soon as the last byte has been read. */
    public HandlerBody(RealReply reply, boolean releasesAtEnd) {
        this.reply = reply;
        this.releasesAtEnd = releasesAtEnd;
    }

    @Override
    public final int read() throws IOException {
        return guarded(() -> ended ? -1 : endIfNegative(reply.body().read()));
    }

    @Override
    public final int read(byte[] bytes, int offset, int length) throws IOException {
        return length == 0
                ? 0
                : guarded(() -> ended ? -1 : endIfNegative(reply.body().read(bytes, offset, length)));
    }

    @Override
    public final int available() throws IOException {
        return guarded(() -> ended ? 0 : reply.body().available());
    }

    @Override
    public final byte[] readAllBytes() throws IOException {
        return guarded(() -> ended ? new byte[0] : endAfter(reply.body().readAllBytes()));
    }

    @Override
    public long transferTo(OutputStream out) throws IOException {
        return guarded(() -> ended ? 0L : endAfter(reply.body().transferTo(out)));
    }

    /** Every read goes through this. */
    <T> T guarded(Weft.Computation<T, IOException> read) throws IOException {
        return Kills.softly(read);
    }

    /** The last byte has been read. */
    void release() {
        reply.close();
    }

    private int endIfNegative(int result) {
        return result < 0 ? endAfter(result) : result;
    }

    private <T> T endAfter(T result) {
        if (releasesAtEnd) {
            ended = true;
            release();
        }
        return result;
    }
}
