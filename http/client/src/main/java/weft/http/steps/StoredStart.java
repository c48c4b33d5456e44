package weft.http.steps;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.body.OffloadedFile;
import weft.http.call.Option;
import weft.http.wire.BodyStream;

/** A body whose start is read from a file, and its rest from the server. */
final class StoredStart extends BodyStream {
    private static final int BLOCK = 256 * 1024;

    private final Path path;
    private final ResumedBody rest;
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK).limit(0);
    private @Nullable OffloadedFile file;
    private long left;

    StoredStart(Path path, long length, ResumedBody rest) {
        this.path = path;
        this.left = length;
        this.rest = rest;
    }

    /** Less than the total, since only an answer with some bytes shows that the version is the same. */
    static long usableLength(Option.PartialDownload partial) {
        long size = Weft.offload(() -> partial.file().toFile().length());
        return Math.max(0, partial.total() < 0 ? size - 1 : Math.min(size, partial.total() - 1));
    }

    /** The last bytes before that position. */
    static byte[] tailOf(Path path, long end) throws FetchException {
        byte[] tail = new byte[(int) Math.min(end, ResumedBody.TAIL)];
        try {
            Weft.offload(() -> {
                try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
                    file.seek(end - tail.length);
                    file.readFully(tail);
                }
            });
            return tail;
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static FetchException unreadable(Path path, IOException cause) {
        return new FetchException(
                FetchException.Code.READ, "Cannot read the start of the body from " + path + ": " + cause, cause);
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws FetchException {
        if (left == 0) {
            return rest.read(bytes, offset, length);
        }
        if (!block.hasRemaining()) {
            fill();
        }
        int count = (int) Math.min(Math.min(length, block.remaining()), left);
        block.get(bytes, offset, count);
        left -= count;
        return count;
    }

    @Override
    public void close() {
        try (rest;
                OffloadedFile _ = file) {
            left = 0;
        } catch (IOException _) {
            // It was only read.
        }
    }

    private void fill() throws FetchException {
        try {
            file = file != null ? file : OffloadedFile.open(path, StandardOpenOption.READ);
            int count = file.read(block.array());
            if (count < 0) {
                throw new EOFException("it has shrunk");
            }
            block.clear().limit(count);
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }
}
