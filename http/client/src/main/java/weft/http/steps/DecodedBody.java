package weft.http.steps;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Fetch;
import weft.http.coding.ContentCoding;
import weft.http.wire.BodyStream;
import weft.http.wire.WireFault;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** A body with one coding undone. Nothing is decoded until it is read, and every failure is a {@link FetchException}. */
final class DecodedBody extends BodyStream {
    /** What does not compress grows a little, so the coded bytes may be over the limit by this much and a hundredth. */
    private static final int CODING_OVERHEAD = 64 * 1024;

    /** However high the limit is, so many bytes in a row that decode to nothing are no body. */
    private static final int MOST_BYTES_FOR_NOTHING = 16 << 20;

    private final Fetch fetch;
    private final long limit;
    private final Source source;
    private final ContentCoding coding;
    private final boolean published;
    private final boolean framed;
    private @Nullable InputStream decoded;
    private boolean closed;
    private long reserved;
    private long size;

    /**
     * @param published whether the coding may be the format of the file itself
     * @param framed whether HTTP marks the body's end, and not just the close of the connection
     */
    DecodedBody(Fetch fetch, long limit, InputStream raw, ContentCoding coding, boolean published, boolean framed) {
        this.fetch = fetch;
        this.limit = limit;
        this.source = new Source(raw, limit);
        this.coding = coding;
        this.published = published;
        this.framed = framed;
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws FetchException {
        if (closed) {
            throw new IllegalStateException("The reply is closed");
        }
        Fiber reader = Fiber.currentOrNull();
        if (reader != null
                && reader.shareHub()) { // A little input can decode to a great deal, with no wait in between.
            reader.exitIfCancelled();
        }
        int count;
        fetch.memory().reservation().markBusy();
        try {
            count = decode(bytes, offset, length);
        } finally {
            fetch.memory().reservation().markIdle();
        }
        source.sinceOutput = 0;
        size += Math.max(count, 0);
        if (size > limit) {
            throw WireFault.tooLarge(limit);
        }
        return count;
    }

    /** Frees the decoder's memory. */
    @Override
    public void close() {
        try {
            if (decoded != null) {
                decoded.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            closed = true;
            decoded = null;
            fetch.memory().reservation().shrinkBy(reserved);
            reserved = 0;
        }
    }

    private int decode(byte[] bytes, int offset, int length) throws FetchException {
        try {
            if (decoded == null) {
                decoded = published
                        ? coding.decodeIfRepeated(source, framed, this::reserve)
                        : coding.decode(source, this::reserve);
            }
            int count = decoded.read(bytes, offset, length);
            if (count < 0) {
                source.transferTo(OutputStream.nullOutputStream()); // A decoder stops at its own end mark.
            }
            return count;
        } catch (OutOfMemoryError e) {
            throw FetchException.overHeap(e);
        } catch (CancellationException interrupted) {
            throw interrupted;
        } catch (IOException | RuntimeException e) {
            source.rethrowFailure();
            throw source.ended && !framed && (e instanceof EOFException || coding != ContentCoding.GZIP)
                    ? new FetchException(Code.TRUNCATED, "The compressed body ends early", e)
                    : new FetchException(
                            Code.DECODE,
                            "Cannot decompress the body: "
                                    + Objects.requireNonNullElse(e.getMessage(), "it ends early"),
                            e);
        }
    }

    private void reserve(long bytes) {
        fetch.reserveMemory(bytes);
        reserved += bytes;
    }

    /** The coded bytes, which are limited too. It remembers its own failure, which decoders wrap or swallow. */
    private static final class Source extends BodyStream {
        private final InputStream raw;
        private final long limit;
        private @Nullable Exception failure;
        private boolean ended;
        private long sinceOutput;
        private long size;

        Source(InputStream raw, long limit) {
            this.raw = raw;
            this.limit = limit;
        }

        @Override
        protected int readSome(byte[] bytes, int offset, int length) {
            rethrowFailure();
            try {
                int count = raw.read(bytes, offset, length);
                ended = count < 0;
                size += Math.max(count, 0);
                if (size - CODING_OVERHEAD - limit / 100 > limit) {
                    throw WireFault.tooLarge(limit);
                }
                sinceOutput += Math.max(count, 0);
                if (sinceOutput > MOST_BYTES_FOR_NOTHING) {
                    throw new FetchException(Code.TOO_LARGE, "Over 16 MiB of the body decode to nothing");
                }
                return count;
            } catch (IOException | RuntimeException e) {
                failure = e;
                throw Outcome.rethrow(e);
            }
        }

        void rethrowFailure() {
            if (failure != null) {
                throw Outcome.rethrow(failure);
            }
        }
    }
}
