package weft.http.coding;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.Adler32;
import java.util.zip.ZipException;

/** "deflate" should come in a zlib wrapper (RFC 1950), but some servers leave that off. */
final class DeflateDecoder extends InflatingStream {
    private static final int HAS_DICTIONARY = 0x20;

    private final boolean wrapped;

    /** @param start the first bytes that the source will give */
    DeflateDecoder(InputStream source, byte[] start) {
        super(source, new Adler32());
        this.wrapped = start.length >= 2
                && (start[0] & 0x0F) == 8
                && ByteBuffer.wrap(start).getChar() % 31 == 0;
    }

    @Override
    boolean readHeader(boolean first) throws IOException {
        if (first && wrapped) {
            requireByte();
            if ((requireByte() & HAS_DICTIONARY) != 0) {
                throw new ZipException("it needs a preset dictionary");
            }
        }
        return first;
    }

    @Override
    byte[] trailer(int checksum, long size) {
        return wrapped ? ByteBuffer.allocate(4).putInt(checksum).array() : new byte[0];
    }
}
