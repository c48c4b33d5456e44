package weft.http;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import weft.http.FetchException.Code;
import weft.hub.Fiber;

/** A body as the user sees it. Nothing is decoded until it is read, and every failure is a {@link FetchException}. */
final class DecodedBody extends BodyStream {
    private static final int BUFFER_SIZE = 16 * 1024;
    private static final int MOST_CODINGS = 5;

    private final Call call;
    private final InputStream raw;
    private final List<String> codings;
    private final boolean framed;
    private @Nullable InputStream decoded;
    private long size;

    /** @param framed whether HTTP marks the body's end, and not just the close of the connection */
    DecodedBody(Call call, InputStream raw, List<String> codings, boolean framed) {
        this.call = call;
        this.raw = raw;
        this.codings = codings;
        this.framed = framed;
    }

    @Override
    int readSome(byte[] bytes, int offset, int length) throws FetchException {
        Fiber reader = call.fiber().hub().requireFiber("A response body");
        if (reader.shareHub()) { // A little input can decode to a great deal, with no wait in between.
            reader.exitIfCancelled();
            call.journal().nanosLeft();
        }
        int count = decode(bytes, offset, length);
        size += Math.max(count, 0);
        if (size > call.maxBodySize()) {
            throw new FetchException(Code.TOO_LARGE, "The body is larger than " + call.maxBodySize() + " bytes");
        }
        return count;
    }

    /** Frees the decoders' native memory. */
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
                decoded = openDecoders();
            }
            int count = decoded.read(bytes, offset, length);
            if (count < 0) {
                // A decoder stops at its own end mark, and gzip hides an error that comes after it.
                raw.transferTo(OutputStream.nullOutputStream());
            }
            return count;
        } catch (FetchException e) {
            throw e;
        } catch (EOFException e) {
            throw new FetchException(framed ? Code.DECODE : Code.TRUNCATED, "The compressed body ends early", e);
        } catch (IOException e) {
            throw new FetchException(Code.DECODE, "Cannot decompress the body: " + e.getMessage(), e);
        }
    }

    private InputStream openDecoders() throws IOException {
        if (codings.size() > MOST_CODINGS) {
            throw new IOException("more than " + MOST_CODINGS + " content codings");
        }
        InputStream stream = raw;
        for (String coding : codings.reversed()) {
            stream = decoder(coding.strip().toLowerCase(Locale.ROOT), stream);
        }
        return stream;
    }

    private static InputStream decoder(String coding, InputStream source) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(source, 2);
        byte[] start = stream.readNBytes(2);
        stream.unread(start);
        if (start.length == 0) {
            return stream;
        }
        return switch (coding) {
            case "gzip", "x-gzip" -> new GZIPInputStream(stream, BUFFER_SIZE);
            case "deflate" -> inflate(stream, hasZlibHeader(start));
            case "br", "zstd" -> throw new IOException("the server sent " + coding + ", which was not asked for");
            default -> stream; // Servers put all sorts of things in this header, and browsers ignore them.
        };
    }

    /** "deflate" should come in a zlib wrapper, but some servers leave that off. */
    private static boolean hasZlibHeader(byte[] start) {
        return start.length == 2
                && (start[0] & 0x0F) == 8
                && ByteBuffer.wrap(start).getChar() % 31 == 0;
    }

    private static InputStream inflate(InputStream source, boolean wrapped) {
        return new InflaterInputStream(source, new Inflater(!wrapped), BUFFER_SIZE) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = super.read(bytes, offset, length);
                if (count < 0 && inf.needsDictionary()) { // The JDK takes this for the end of the stream.
                    throw new ZipException("it needs a preset dictionary");
                }
                return count;
            }

            @Override
            public void close() throws IOException {
                inf.end();
                super.close();
            }
        };
    }
}
