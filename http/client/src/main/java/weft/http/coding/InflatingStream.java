package weft.http.coding;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.Checksum;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipException;

/**
 * Deflated members, each in a wrapper. The JDK's own streams refuse a member whose checksum is missing, which browsers
 * read, and recurse for each empty one.
 */
abstract class InflatingStream extends InputStream {
    private static final int BUFFER_SIZE = 16 * 1024;

    private final InputStream source;
    private final Checksum checksum;
    private final Inflater inflater = new Inflater(true);
    private final ByteBuffer input = ByteBuffer.allocate(BUFFER_SIZE).flip();
    private boolean begun;
    private boolean inMember;
    private boolean ended;

    InflatingStream(InputStream source, Checksum checksum) {
        this.source = source;
        this.checksum = checksum;
    }

    /** Reads what comes before a member, and returns false if none follows. */
    abstract boolean readHeader(boolean first) throws IOException;

    /** What should follow a member with that checksum and size. */
    abstract byte[] trailer(int checksum, long size);

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public final int read(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int count = 0;
        while (count == 0 && length > 0 && !ended) {
            if (!inMember) {
                beginMember();
            } else if (inflater.finished()) {
                endMember();
            } else {
                count = inflate(bytes, offset, length);
            }
        }
        return ended && length > 0 ? -1 : count;
    }

    @Override
    public final void close() throws IOException {
        inflater.end();
        source.close();
    }

    /** The next byte of the wrapper, or -1. */
    final int nextByte() throws IOException {
        return input.hasRemaining() || fill() ? Byte.toUnsignedInt(input.get()) : -1;
    }

    final int requireByte() throws IOException {
        int next = nextByte();
        if (next < 0) {
            throw new EOFException();
        }
        return next;
    }

    private void beginMember() throws IOException {
        inMember = readHeader(!begun);
        ended = !inMember;
        begun = true;
        checksum.reset();
        inflater.reset();
    }

    /** As much of the trailer as there is must be right. */
    private void endMember() throws IOException {
        inMember = false;
        for (byte expected : trailer((int) checksum.getValue(), inflater.getBytesWritten())) {
            int found = nextByte();
            if (found < 0) {
                ended = true;
                return;
            }
            if ((byte) found != expected) {
                throw new ZipException("its checksum is wrong");
            }
        }
    }

    private int inflate(byte[] bytes, int offset, int length) throws IOException {
        int count;
        try {
            inflater.setInput(input);
            count = inflater.inflate(bytes, offset, length);
        } catch (DataFormatException e) {
            throw new ZipException(e.getMessage());
        }
        checksum.update(bytes, offset, count);
        if (count == 0 && !inflater.finished() && !input.hasRemaining() && !fill()) {
            throw new EOFException();
        }
        return count;
    }

    private boolean fill() throws IOException {
        int count = source.read(input.array());
        input.position(0).limit(Math.max(count, 0));
        return count > 0;
    }
}
