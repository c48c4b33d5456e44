package weft.http;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.brotli.dec.BrotliInputStream;

/** The content codings. */
final class Decoders {
    /** Stands for a list of codings that no honest server sends. No header can hold it. */
    static final String TOO_MANY = ",";

    private static final int BUFFER_SIZE = 16 * 1024;
    /** 8 MiB, which is all that RFC 9659 lets a server ask for. */
    private static final int ZSTD_WINDOW_BITS = 23;

    private Decoders() {}

    static InputStream open(String coding, InputStream source) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(source, 2);
        byte[] start = stream.readNBytes(2);
        stream.unread(start);
        if (start.length == 0) {
            return stream;
        }
        return switch (coding.strip().toLowerCase(Locale.ROOT)) {
            case "gzip", "x-gzip" -> new GZIPInputStream(stream, BUFFER_SIZE);
            case "deflate" -> inflate(stream, hasZlibHeader(start));
            case "br" -> new BrotliInputStream(stream);
            case "zstd" -> zstd(stream);
            case TOO_MANY -> throw new IOException("it has too many content codings");
            default -> stream; // Browsers ignore what they do not know.
        };
    }

    private static InputStream zstd(InputStream source) throws IOException {
        try {
            return new ZstdInputStreamNoFinalizer(source).setLongMax(ZSTD_WINDOW_BITS);
        } catch (LinkageError e) {
            throw new IOException("zstd's native library cannot be loaded", e);
        }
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
