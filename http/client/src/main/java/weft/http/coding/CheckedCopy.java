package weft.http.coding;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;

/** Passes compressed bytes on as they are, and runs a decoder beside them, which notices if they end early. */
final class CheckedCopy extends InputStream {
    interface Decoder {
        InputStream open(InputStream source) throws IOException;
    }

    private final InputStream source;
    private final ArrayDeque<ByteBuffer> seenByDecoder = new ArrayDeque<>();
    private final byte[] discarded = new byte[16 * 1024];
    private final InputStream decoder;
    private boolean sourceEnded;
    private boolean checking = true;

    CheckedCopy(InputStream source, Decoder kind) throws IOException {
        this.source = source;
        this.decoder = kind.open(new Tap());
    }

    @Override
    public int read() throws IOException {
        return readOne(this);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (seenByDecoder.isEmpty() && checking) {
            check();
        }
        ByteBuffer next = seenByDecoder.peek();
        if (next == null) {
            return source.read(bytes, offset, length);
        }
        int count = Math.min(length, next.remaining());
        next.get(bytes, offset, count);
        if (!next.hasRemaining()) {
            seenByDecoder.remove();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        decoder.close();
    }

    /** A fault before the end is the file's own, or shows that this is a range of it. */
    private void check() throws IOException {
        try {
            checking = decoder.read(discarded) >= 0;
        } catch (IOException e) {
            if (sourceEnded) {
                throw e;
            }
            checking = false;
        }
    }

    private static int readOne(InputStream stream) throws IOException {
        byte[] one = new byte[1];
        return stream.read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    private final class Tap extends InputStream {
        @Override
        public int read() throws IOException {
            return readOne(this);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = source.read(bytes, offset, length);
            sourceEnded = count < 0;
            if (count > 0) {
                seenByDecoder.add(ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + count)));
            }
            return count;
        }
    }
}
