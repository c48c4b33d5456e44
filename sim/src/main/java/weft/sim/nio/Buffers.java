package weft.sim.nio;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Scatters and gathers. */
final class Buffers {
    private Buffers() {}

    static ByteBuffer[] range(ByteBuffer[] buffers, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffers.length);
        return length == buffers.length ? buffers : Arrays.copyOfRange(buffers, offset, offset + length);
    }

    static long remaining(ByteBuffer[] buffers) {
        long total = 0;
        for (ByteBuffer buffer : buffers) {
            total += buffer.remaining();
        }
        return total;
    }

    /** Returns whether there is anything to read into. */
    static boolean haveRoom(ByteBuffer[] buffers) {
        for (ByteBuffer buffer : buffers) {
            if (buffer.isReadOnly()) {
                throw new IllegalArgumentException("Read-only buffer");
            }
        }
        return remaining(buffers) > 0;
    }

    static byte[] gather(ByteBuffer[] buffers, int most) {
        byte[] bytes = new byte[(int) Math.min(most, remaining(buffers))];
        int filled = 0;
        for (ByteBuffer buffer : buffers) {
            int part = Math.min(buffer.remaining(), bytes.length - filled);
            buffer.get(bytes, filled, part);
            filled += part;
        }
        return bytes;
    }

    /** Returns how many bytes have fitted. */
    static int scatter(byte[] bytes, ByteBuffer[] buffers) {
        int moved = 0;
        for (ByteBuffer buffer : buffers) {
            int part = Math.min(buffer.remaining(), bytes.length - moved);
            buffer.put(bytes, moved, part);
            moved += part;
        }
        return moved;
    }
}
