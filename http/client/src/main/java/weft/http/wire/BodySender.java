package weft.http.wire;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.body.Content;
import weft.hub.CancelScope;
import weft.hub.Cancellation;
import weft.hub.Outcome;
import weft.hub.ThreadCancellation;

/** Has a streamed body write itself into an {@link Upload}, as fast as the server takes it. Any one thread may write. */
final class BodySender extends OutputStream {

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

    /**
     * Returns once all of the body has been handed over, or the server wants no more of it.
     *
     * @param scope is cancelled if the writer goes on for long after that
     */
    void send(Content content, CancelScope scope) throws FetchException {
        try {
            content.writeTo(this);
            finish();
        } catch (Throwable thrown) {
            if (scope.caused(thrown)) {
                return;
            }
            if (thrown instanceof Error || thrown instanceof CancellationException) {
                throw Outcome.rethrow(thrown);
            }
            if (Cancellation.blamesInterrupt(thrown)) {
                ThreadCancellation.throwIfInterrupted();
            }
            if (failure != null) {
                throw failure;
            }
            if (!unwanted) {
                throw Outcome.rethrow(thrown instanceof IOException e ? WireFault.unreadableBody(e) : thrown);
            }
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
        byte[] copy = Arrays.copyOf(slice, filled);
        filled = 0;
        try {
            unwanted = !jetty.call(() -> enqueue(copy, last));
        } catch (FetchException e) {
            throw fail(e);
        } catch (RuntimeException | Error killed) {
            failure = WireFault.unreadableBody(new InterruptedIOException("A write was cancelled"));
            throw killed;
        }
        checkWanted();
    }

    /** Returns whether the body is still wanted: by the server, or to be sent again after a refusal. */
    private boolean enqueue(byte[] bytes, boolean last) throws FetchException {
        exchange.markUsed();
        while (exchange.wantsBody() && upload.isFull()) {
            exchange.awaitSending();
        }
        boolean wanted = (exchange.wantsBody() || (exchange.wasRefused() && upload.isSmall())) && !upload.isFinished();
        if (wanted) {
            upload.add(bytes, last);
        }
        return wanted;
    }

    private void checkWanted() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (unwanted) {
            throw new IOException("The server takes no more of the request's body");
        }
    }

    /** The failure is reported even if the writer catches it. */
    private FetchException fail(FetchException cause) {
        failure = cause;
        return cause;
    }
}
