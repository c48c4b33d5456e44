package weft.sim.tcp;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** Bytes that have come, and wait to be read. */
public final class ByteQueue {
    private final ArrayDeque<ByteBuffer> parts = new ArrayDeque<>(2);
    private int size;

    public int size() {
        return size;
    }

    /** Takes the buffer over, which must be on the heap. */
    public void add(ByteBuffer bytes) {
        parts.add(bytes);
        size += bytes.remaining();
    }

    /** Returns how many have fitted. */
    public int moveTo(ByteBuffer into) {
        int count = Math.min(size, into.remaining());
        for (int left = count; left > 0; ) {
            ByteBuffer first = parts.getFirst();
            int part = Math.min(left, first.remaining());
            into.put(first.array(), first.arrayOffset() + first.position(), part);
            if (!first.position(first.position() + part).hasRemaining()) {
                parts.removeFirst();
            }
            left -= part;
        }
        size -= count;
        return count;
    }

    public void clear() {
        parts.clear();
        size = 0;
    }
}
