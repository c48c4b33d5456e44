package weft.http.jetty;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Follows a chunked body, and drops what comes after each size. Some servers pad it with spaces, which Jetty refuses. */
final class ChunkSizes {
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
            size = size * 16 + HexFormat.fromHexDigit(each);
            digits++;
        } else {
            dropping |= digits > 0 && (each == ' ' || each == '\t' || each == ';');
        }
        return !dropping || each == '\r';
    }
}
