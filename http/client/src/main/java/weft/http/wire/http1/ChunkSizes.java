package weft.http.wire.http1;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Follows a chunked body, and trims each size. Some servers pad it with zeros or spaces, which Jetty refuses. */
final class ChunkSizes {
    /** Far over what Jetty takes, and safe from overflow. */
    private static final long LARGEST = 1L << 58;

    private long size;
    private int digits;
    private boolean dropping;
    private long dataLeft;
    private boolean sawLast;

    boolean sawLast() {
        return sawLast;
    }

    /** Tidies the buffer in place, from an index on. */
    void tidy(ByteBuffer bytes, int from) {
        int kept = from;
        for (int read = from; read < bytes.limit(); ) {
            int run = Math.clamp(dataLeft, 1, bytes.limit() - read);
            boolean inData = dataLeft > 0;
            dataLeft -= inData ? run : 0;
            if (inData || keepsFraming(bytes.get(read))) {
                if (kept < read) {
                    bytes.put(kept, bytes, read, run);
                }
                kept += run;
            }
            read += run;
        }
        bytes.limit(kept);
    }

    private boolean keepsFraming(byte each) {
        if (each == '\n') {
            sawLast = digits > 0 && size == 0;
            dataLeft = sawLast ? Long.MAX_VALUE : size; // After the last chunk, all passes.
            size = 0;
            digits = 0;
            dropping = false;
        } else if (!dropping && HexFormat.isHexDigit(each)) {
            size = Math.min(size * 16 + HexFormat.fromHexDigit(each), LARGEST);
            return ++digits == 1 || size > 0;
        } else {
            dropping |= digits > 0 && (each == ' ' || each == '\t' || each == ';');
        }
        return !dropping || each == '\r';
    }
}
