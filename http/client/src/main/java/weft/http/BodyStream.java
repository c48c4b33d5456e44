package weft.http;

import java.io.InputStream;
import java.util.Objects;

/** The chores of an {@link InputStream}, for the two kinds of body. */
abstract class BodyStream extends InputStream {
    /** Reads at least one byte into a range that is valid and not empty, or returns -1. */
    abstract int readSome(byte[] bytes, int offset, int length) throws FetchException;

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
}
