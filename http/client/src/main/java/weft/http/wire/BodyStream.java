package weft.http.wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import weft.http.FetchException;

/** The chores of an {@link InputStream}, for the two kinds of body. */
public abstract class BodyStream extends InputStream {
    private static final int FIRST_BLOCK = 2048;
    private static final int LARGEST_BLOCK = 32 * 1024;

    /** Reads at least one byte into a range that is valid and not empty, or returns -1. */
    protected abstract int readSome(byte[] bytes, int offset, int length) throws FetchException;

    @Override
    public final int read() throws FetchException {
        byte[] one = new byte[1];
        return readSome(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public final int read(byte[] bytes, int offset, int length) throws FetchException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return length == 0 ? 0 : readSome(bytes, offset, length);
    }

    /** The JDK's own begins with 16 KiB, which costs more than a small body does. */
    @Override
    public long transferTo(OutputStream out) throws IOException {
        long total = 0;
        byte[] block = new byte[FIRST_BLOCK];
        for (int count = read(block); count >= 0; count = read(block)) {
            out.write(block, 0, count);
            total += count;
            block = count == block.length && count < LARGEST_BLOCK ? new byte[4 * count] : block;
        }
        return total;
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream(0);
        transferTo(all);
        return all.toByteArray();
    }
}
