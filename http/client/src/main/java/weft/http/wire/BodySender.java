package weft.http.wire;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.body.Content;
import weft.http.call.Cutoff;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** Has a streamed body write itself into an {@link Upload}, as fast as the server takes it. Any one thread may write. */
final class BodySender extends OutputStream {
    /** A writer that waits for its own source does not notice that the server has answered. After this, it is interrupted. */
    private static final long GRACE_NANOS = 1_000_000_000;

    private final Exchange exchange;
    private final Upload upload;
    private final JettyOnHub jetty;
    private final byte[] slice = new byte[Upload.SLICE];
    private int filled;
    private long written;
    private volatile boolean unwanted;
    private volatile @Nullable FetchException failure;

    BodySender(Exchange exchange, Upload upload, JettyOnHub jetty) {
        this.exchange = exchange;
        this.upload = upload;
        this.jetty = jetty;
    }

    /** Returns once all of the body has been handed over, or the server wants no more of it. */
    void send(Content content) throws FetchException {
        Throwable thrown = writeAll(content);
        if (thrown instanceof Error error) {
            throw error;
        }
        Fiber.current("A fetch").exitIfCancelled();
        if (thrown instanceof CancellationException interrupted) {
            throw interrupted;
        }
        if (failure != null) {
            throw failure;
        }
        if (thrown instanceof IOException e && !unwanted) {
            throw WireFault.unreadableBody(e);
        }
        if (thrown != null && !unwanted) {
            throw Outcome.rethrow(thrown);
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkWanted();
        if (hasLength() && written + length > upload.length()) {
            throw fail(WireFault.wrongLength("longer", upload.length()));
        }
        for (int done = 0; done < length; ) {
            if (filled == slice.length) {
                handOver(false);
            }
            int count = Math.min(length - done, slice.length - filled);
            System.arraycopy(bytes, offset + done, slice, filled, count);
            filled += count;
            done += count;
        }
        written += length;
    }

    /** The last bytes of a declared length wait for the writer's end, lest the server take a body that fails for whole. */
    @Override
    public void flush() throws IOException {
        if (filled > 0 && written != upload.length()) {
            handOver(false);
        }
    }

    private @Nullable Throwable writeAll(Content content) {
        try (Cutoff cutoff = new Cutoff()) {
            exchange.whenBodyIsUnwanted(() -> cutoff.cutAfter(GRACE_NANOS));
            Throwable thrown = Outcome.of(() -> {
                        content.writeTo(this);
                        finish();
                        return true;
                    })
                    .failure();
            return thrown == null || cutoff.caused(thrown) ? null : thrown;
        }
    }

    private void finish() throws IOException {
        checkWanted();
        if (hasLength() && written < upload.length()) {
            throw fail(WireFault.wrongLength("shorter", upload.length()));
        }
        handOver(true);
    }

    private boolean hasLength() {
        return upload.length() != Content.UNKNOWN_LENGTH;
    }

    private void handOver(boolean last) throws IOException {
        ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(slice, filled));
        filled = 0;
        try {
            if (jetty.isAtHome()) {
                enqueue(copy, last);
            } else {
                jetty.awaitAtHome(() -> enqueue(copy, last));
            }
        } catch (FetchException e) {
            throw fail(e);
        } catch (RuntimeException | Error killed) {
            failure = WireFault.unreadableBody(new InterruptedIOException("A write was cancelled"));
            throw killed;
        }
        checkWanted();
    }

    private void enqueue(ByteBuffer bytes, boolean last) throws FetchException {
        exchange.attend();
        while (exchange.wantsBody() && upload.isFull()) {
            exchange.awaitSending();
        }
        unwanted = !exchange.wantsBody() || upload.isFinished();
        if (!unwanted) {
            upload.add(bytes, last);
        }
    }

    private void checkWanted() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (unwanted) {
            throw new IOException("The server takes no more of the request's body");
        }
    }

    /** It stands, whatever the writer makes of it. */
    private FetchException fail(FetchException cause) {
        failure = cause;
        return cause;
    }
}
