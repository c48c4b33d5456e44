package weft.crawl.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;

/** The values of the compressed columns. Each is one Zstandard frame, with its length and a checksum. */
public final class Compression {
    /** On HTML it takes a third of the time of the quickest deflate, and leaves less. */
    private static final int LEVEL = 1;

    public interface Reader<T> {
        T read(InputStream bytes) throws IOException;
    }

    private Compression() {}

    public static byte[] compress(byte[] bytes) {
        NativeLibrary.ZSTD.load();
        try (ZstdCompressCtx context = new ZstdCompressCtx()) {
            return context.setLevel(LEVEL).setChecksum(true).compress(bytes);
        }
    }

    public static byte[] compress(String text) {
        return compress(Sql.withoutNul(text).getBytes(UTF_8));
    }

    public static byte[] decompress(byte[] frame) throws SQLException {
        NativeLibrary.ZSTD.load();
        try {
            return Zstd.decompress(frame, Math.toIntExact(Zstd.getFrameContentSize(frame)));
        } catch (ZstdException | ArithmeticException | IndexOutOfBoundsException e) {
            throw damaged(e);
        }
    }

    /** For a reader that need not hold all of the bytes. */
    public static <T> T read(byte[] frame, Reader<T> reader) throws SQLException {
        NativeLibrary.ZSTD.load();
        try (InputStream bytes = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(frame))) {
            return reader.read(bytes);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static SQLException damaged(Exception cause) {
        return new SQLException("a stored page is damaged: " + cause.getMessage(), cause);
    }
}
