package weft.http;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.hub.Fiber;
import weft.hub.Outcome;

/** A body with one coding undone. Nothing is decoded until it is read, and every failure is a {@link FetchException}. */
final class DecodedBody extends BodyStream {
    private final Call call;
    private final Source source;
    private final String coding;
    private final boolean framed;
    private @Nullable InputStream decoded;
    private long size;

    /** @param framed whether HTTP marks the body's end, and not just the close of the connection */
    DecodedBody(Call call, InputStream raw, String coding, boolean framed) {
        this.call = call;
        this.source = new Source(raw);
        this.coding = coding;
        this.framed = framed;
    }

    static FetchException tooLarge(long limit) {
        return new FetchException(Code.TOO_LARGE, "The body is larger than " + limit + " bytes");
    }

    @Override
    int readSome(byte[] bytes, int offset, int length) throws FetchException {
        Fiber reader = call.fiber().hub().requireFiber("A response body");
        if (reader.shareHub()) { // A little input can decode to a great deal, with no wait in between.
            reader.exitIfCancelled();
        }
        int count = decode(bytes, offset, length);
        size += Math.max(count, 0);
        if (size > call.journal().maxBodySize()) {
            throw tooLarge(call.journal().maxBodySize());
        }
        return count;
    }

    /** Frees the decoder's native memory. */
    @Override
    public void close() {
        try {
            if (decoded != null) {
                decoded.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int decode(byte[] bytes, int offset, int length) throws FetchException {
        try {
            if (decoded == null) {
                decoded = Decoders.open(coding, source);
            }
            int count = decoded.read(bytes, offset, length);
            if (count < 0) {
                source.transferTo(OutputStream.nullOutputStream()); // A decoder stops at its own end mark.
            }
            return count;
        } catch (IOException | RuntimeException e) {
            source.rethrowFailure();
            throw source.ended && !framed && (e instanceof EOFException || !coding.contains("gzip"))
                    ? new FetchException(Code.TRUNCATED, "The compressed body ends early", e)
                    : new FetchException(
                            Code.DECODE,
                            "Cannot decompress the body: "
                                    + Objects.requireNonNullElse(e.getMessage(), "it ends early"),
                            e);
        }
    }

    /** Remembers its own failure, which decoders wrap or swallow. */
    private static final class Source extends BodyStream {
        private final InputStream raw;
        private @Nullable Exception failure;
        private boolean ended;

        Source(InputStream raw) {
            this.raw = raw;
        }

        @Override
        int readSome(byte[] bytes, int offset, int length) {
            rethrowFailure();
            try {
                int count = raw.read(bytes, offset, length);
                ended = count < 0;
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
