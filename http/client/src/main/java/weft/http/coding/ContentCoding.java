package weft.http.coding;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code Content-Encoding}. */
public enum ContentCoding {
    GZIP,
    DEFLATE,
    BROTLI,
    ZSTD,
    /** Browsers ignore what they do not know. */
    IDENTITY;

    /** Null without the optional zstd-jni. */
    private static final @Nullable Module ZSTD_LIBRARY = findZstd();

    private static final int BROTLI_TABLES = 1 << 20;

    private static final int BROTLI_READ_AHEAD = 128 * 1024;

    /** The most input that it takes to decode a few bytes, which is one block of zstd's. */
    private static final int LONGEST_START = 256 * 1024;

    public static ContentCoding named(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "gzip", "x-gzip" -> GZIP;
            case "deflate" -> DEFLATE;
            case "br" -> BROTLI;
            case "zstd" -> ZSTD;
            default -> IDENTITY;
        };
    }

    /** What to ask servers for. The zstd decoder is native code, at which the JVM warns unless it has been allowed. */
    public static String accepted() {
        return ZSTD_LIBRARY != null && ZSTD_LIBRARY.isNativeAccessEnabled()
                ? "gzip, deflate, br, zstd"
                : "gzip, deflate, br";
    }

    /** Undoes the coding. {@code reserve} is told how much memory a large decoder is about to take, and may wait. */
    public InputStream decode(InputStream source, LongConsumer reserve) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(source, 2);
        byte[] start = stream.readNBytes(2);
        stream.unread(start);
        if (start.length == 0) {
            return stream;
        }
        return switch (this) {
            case GZIP -> new GzipDecoder(stream);
            case DEFLATE -> new DeflateDecoder(stream, start);
            case BROTLI -> brotli(stream, reserve);
            case ZSTD -> zstd(stream, reserve);
            case IDENTITY -> stream;
        };
    }

    /**
     * For a file that is published in this format. The coding is undone only if the server has compressed the file a
     * second time, so that the format shows again inside it.
     *
     * @param framed whether HTTP marks the body's end. Otherwise only the format can show that it is whole
     */
    public InputStream decodeIfRepeated(InputStream source, boolean framed, LongConsumer reserve) throws IOException {
        BufferedInputStream stream = new BufferedInputStream(source);
        if (isRepeatedIn(stream)) {
            return decode(stream, reserve);
        }
        return framed ? stream : new CheckedCopy(stream, copied -> decode(copied, reserve));
    }

    private boolean isRepeatedIn(BufferedInputStream stream) throws IOException {
        byte[] magic = magic();
        if (magic.length == 0) {
            return false;
        }
        stream.mark(LONGEST_START);
        boolean repeated;
        try (InputStream trial = decode(keptOpen(stream), _ -> {})) {
            repeated = Arrays.equals(trial.readNBytes(magic.length), magic);
        } catch (IOException e) {
            if (this == ZSTD && ZSTD_LIBRARY == null) {
                throw e; // A guess could store the file compressed twice.
            }
            repeated = false; // It may be a range of the file.
        }
        stream.reset();
        return repeated;
    }

    private byte[] magic() {
        return switch (this) {
            case GZIP -> new byte[] {0x1F, (byte) 0x8B, 8};
            case ZSTD -> new byte[] {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};
            case DEFLATE, BROTLI, IDENTITY -> new byte[0];
        };
    }

    /** RFC 7932, section 9.1. All the small windows count as the largest of them. */
    private static int brotliWindowBits(byte first) {
        return (first & 1) == 0 ? 16 : 17 + ((first >> 1) & 7);
    }

    /**
     * The decoder may take its whole window at once, and gives nothing until that is full or the stream ends. So the start is
     * read first, and a small body from a slow server holds no memory while it arrives.
     */
    private static InputStream brotli(InputStream source, LongConsumer reserve) throws IOException {
        byte[] start = source.readNBytes(BROTLI_READ_AHEAD);
        // The window grows by doubling, and the old one is copied.
        reserve.accept((3L << brotliWindowBits(start[0])) / 2 + BROTLI_TABLES);
        return new BrotliInputStream(new SequenceInputStream(new ByteArrayInputStream(start), source));
    }

    private static InputStream zstd(InputStream source, LongConsumer reserve) throws IOException {
        if (ZSTD_LIBRARY == null) {
            throw new IOException("zstd needs com.github.luben:zstd-jni"
                    + (ContentCoding.class.getModule().isNamed()
                            ? ", and a module that requires com.github.luben.zstd_jni"
                            : " on the class path"));
        }
        try {
            return new ZstdDecoder(source, reserve);
        } catch (LinkageError e) {
            throw new IOException("zstd's native library cannot be loaded", e);
        }
    }

    private static @Nullable Module findZstd() {
        try {
            Module library = Class.forName("com.github.luben.zstd.Zstd", false, ContentCoding.class.getClassLoader())
                    .getModule();
            ContentCoding.class.getModule().addReads(library); // It may be on the class path while we are not.
            return library;
        } catch (ClassNotFoundException _) {
            return null;
        }
    }

    private static InputStream keptOpen(InputStream stream) {
        return new FilterInputStream(stream) {
            @Override
            public void close() {}
        };
    }
}
