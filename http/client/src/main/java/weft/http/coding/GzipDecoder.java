package weft.http.coding;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.ZipException;

/** gzip (RFC 1952), of any number of members. It stops at whatever else follows them. */
public final class GzipDecoder extends InflatingStream {
    private static final int DEFLATE = 8;
    private static final int HAS_HEADER_CHECKSUM = 2;
    private static final int HAS_EXTRA = 4;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;
    private static final int TIME_AND_SYSTEM_BYTES = 6;

    public GzipDecoder(InputStream source) {
        super(source, new CRC32());
    }

    @Override
    boolean readHeader(boolean first) throws IOException {
        if (nextByte() != 0x1F || nextByte() != 0x8B || requireByte() != DEFLATE) {
            if (first) {
                throw new ZipException("it is not in the gzip format");
            }
            return false;
        }
        int flags = requireByte();
        skipBytes(TIME_AND_SYSTEM_BYTES);
        if ((flags & HAS_EXTRA) != 0) {
            skipBytes(requireByte() | (requireByte() << 8));
        }
        if ((flags & HAS_NAME) != 0) {
            skipText();
        }
        if ((flags & HAS_COMMENT) != 0) {
            skipText();
        }
        if ((flags & HAS_HEADER_CHECKSUM) != 0) {
            skipBytes(2);
        }
        return true;
    }

    @Override
    byte[] trailer(int checksum, long size) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(checksum)
                .putInt((int) size)
                .array();
    }

    private void skipBytes(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            requireByte();
        }
    }

    private void skipText() throws IOException {
        int next;
        do {
            next = requireByte();
        } while (next != 0);
    }
}
