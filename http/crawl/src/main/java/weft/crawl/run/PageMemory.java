package weft.crawl.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.http.FetchException;
import weft.http.memory.MemoryBudget;

/**
 * What one visit holds of the {@link MemoryBudget}, from the reading of its body until its outcome is committed.
 *
 * <p>A large body waits for its turn in a temporary file. If it waited as it came in, a slow server could hold up all the
 * others, which would drop their idle connections; and it could deadlock with a decoder that waits for memory too.
 */
final class PageMemory implements AutoCloseable {
    private static final byte[] NOTHING = new byte[0];

    private final MemoryBudget.Reservation reservation;
    private byte[] smallBody = NOTHING;
    private @Nullable FileChannel largeBody;
    private int length;

    PageMemory(MemoryBudget.Account account) {
        this.reservation = account.open();
    }

    /** Reads a body, in place of an earlier attempt's. Returns false if it is over the limit. */
    boolean download(InputStream in, int limit) throws IOException {
        dropBody();
        byte[] piece = in.readNBytes(MemoryBudget.SMALL);
        length = piece.length;
        if (length < MemoryBudget.SMALL) {
            smallBody = piece;
            return length <= limit;
        }
        for (int count = length; count > 0 && length <= limit; length += count) {
            append(ByteBuffer.wrap(piece, 0, count));
            count = in.readNBytes(piece, 0, piece.length);
        }
        return length <= limit;
    }

    /** It looks only at a body that is small enough to be in memory. */
    boolean bodyContains(String ascii) {
        return new String(smallBody, ISO_8859_1).contains(ascii);
    }

    int bodyLength() {
        return length;
    }

    /** Waits until there is room for the body, and for so much beside it. */
    byte[] takeBody(long bytesToReadIt) throws FetchException {
        reservation.growTo(length + bytesToReadIt);
        FileChannel file = largeBody;
        try {
            return file == null ? smallBody : Weft.offload(() -> load(file, length));
        } catch (IOException e) {
            throw cannotSpool(e);
        } finally {
            dropBody();
        }
    }

    /** Gives back all but what the outcome holds. */
    void keepOnly(long bytes) {
        dropBody();
        reservation.shrinkTo(bytes);
    }

    /** For each stage of a visit. Once its outcome has been submitted, the writer closes this. */
    <T> T closedOnFailure(Supplier<T> stage) {
        try {
            return stage.get();
        } catch (Throwable failedOrKilled) {
            close();
            throw failedOrKilled;
        }
    }

    @Override
    public void close() {
        keepOnly(0);
    }

    private void append(ByteBuffer bytes) throws FetchException {
        try {
            Weft.shield(() -> Weft.offload(() -> {
                if (largeBody == null) {
                    largeBody = FileChannel.open(Files.createTempFile("weft", ".page"), READ, WRITE, DELETE_ON_CLOSE);
                }
                while (bytes.hasRemaining()) {
                    Objects.requireNonNull(largeBody).write(bytes);
                }
            }));
        } catch (IOException e) {
            throw cannotSpool(e);
        }
    }

    /** In pieces, since the JDK copies each read through a native buffer of its size, and keeps that. */
    private static byte[] load(FileChannel file, int length) throws IOException {
        byte[] body = new byte[length];
        InputStream in = Channels.newInputStream(file.position(0));
        for (int at = 0; at < length; at += MemoryBudget.SMALL) {
            var _ = in.readNBytes(body, at, Math.min(MemoryBudget.SMALL, length - at));
        }
        return body;
    }

    private void dropBody() {
        smallBody = NOTHING;
        FileChannel file = largeBody;
        largeBody = null;
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException _) {
            // Nothing in it is wanted.
        }
    }

    private static FetchException cannotSpool(IOException cause) {
        return new FetchException(
                FetchException.Code.WRITE,
                "Cannot keep a large page in " + System.getProperty("java.io.tmpdir") + ": " + cause.getMessage(),
                cause);
    }
}
