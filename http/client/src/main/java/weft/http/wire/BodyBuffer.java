package weft.http.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A body on its way from the hub to its reader, in two arrays. The hub fills one while the reader empties the other, and they swap
 * on the hub, or once that has no more to add.
 */
final class BodyBuffer {
    /** A declared length is believed up to this, when room is made for a whole body. */
    private static final int MOST_BELIEVED = 4 << 20;

    private static final byte[] NOTHING = {};

    /** The reader's own: what it has taken over, and has yet to read. */
    private ByteBuffer taken = ByteBuffer.wrap(NOTHING);

    /** What has arrived and has not been taken is in here, up to {@code end}. */
    private byte[] arrived = NOTHING;

    /** Only one thread writes it at a time. It is volatile for a reader that polls. */
    private volatile int end;

    int arrivedBytes() {
        return end;
    }

    int takenBytes() {
        return taken.remaining();
    }

    /** @param wholeLength the declared length of a body that is wanted in one array, or -1 */
    void add(ByteBuffer bytes, long wholeLength) {
        int start = end;
        int needed = Math.addExact(start, bytes.remaining());
        if (needed > arrived.length) {
            int doubled = (int) Math.min(2L * arrived.length, Integer.MAX_VALUE - 8);
            long room = wholeLength < needed ? doubled : Math.min(wholeLength, Math.max(doubled, MOST_BELIEVED));
            arrived = Arrays.copyOf(arrived, Math.max(needed, (int) room));
        }
        bytes.get(arrived, start, needed - start);
        end = needed;
    }

    void dropArrived() {
        end = 0;
    }

    /** Takes what has arrived, and has the rest arrive in the array that the reader has emptied. */
    void swap() {
        byte[] emptied = taken.array();
        taken = ByteBuffer.wrap(arrived, 0, end);
        arrived = emptied;
        end = 0;
    }

    /** All that has arrived, with no copy if it fills its array. */
    byte[] takeArrived() {
        byte[] all = end == arrived.length ? arrived : Arrays.copyOf(arrived, end);
        arrived = NOTHING;
        end = 0;
        return all;
    }

    int readTaken(byte[] bytes, int offset, int length) {
        int count = Math.min(length, taken.remaining());
        taken.get(bytes, offset, count);
        return count;
    }

    int writeTakenTo(OutputStream out) throws IOException {
        int from = taken.position();
        int count = taken.remaining();
        taken.position(taken.limit());
        out.write(taken.array(), from, count);
        return count;
    }
}
