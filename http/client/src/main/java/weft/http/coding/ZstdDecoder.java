package weft.http.coding;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** The only class that links to the optional zstd-jni. Its window is native memory, of which only the filled pages are real. */
final class ZstdDecoder extends FilterInputStream {
    /** 8 MiB, which is all that RFC 9659 lets a server ask for. */
    private static final int WINDOW_BITS = 23;

    private final LongConsumer reserve;
    private int unfilled = 1 << WINDOW_BITS;

    ZstdDecoder(InputStream source, LongConsumer reserve) throws IOException {
        super(new ZstdInputStreamNoFinalizer(source).setLongMax(WINDOW_BITS));
        this.reserve = reserve;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        int filled = Math.clamp(count, 0, unfilled);
        unfilled -= filled;
        reserve.accept(filled);
        return count;
    }
}
