package weft.store.records;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import weft.http.ResponseHead;
import weft.http.text.BodyText;
import weft.http.text.MediaType;

/** As much of a body's text as a record holds. */
public record BodyExcerpt(String text, boolean truncated) {
    static final int MOST_BYTES = 1 << 20;

    /** Keeps the start of what is written to it. */
    public static final class Collector extends OutputStream {
        private final ByteArrayOutputStream start = new ByteArrayOutputStream(0);
        private boolean truncated;

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            int kept = Math.min(length, MOST_BYTES - start.size());
            start.write(bytes, offset, kept);
            truncated |= kept < length;
        }

        public BodyExcerpt decodedAs(ResponseHead head) {
            byte[] bytes = start.toByteArray();
            int end = bytes.length;
            // Half a character of UTF-8 would have all of the text taken for another charset.
            for (int back = 1; truncated && back <= 3 && bytes[bytes.length - back] < 0; back++) {
                if ((bytes[bytes.length - back] & 0x40) != 0) {
                    end = bytes.length - back;
                    break;
                }
            }
            byte[] whole = Arrays.copyOf(bytes, end);
            return new BodyExcerpt(
                    BodyText.of(MediaType.of(head.headers(), whole), whole).decode(whole), truncated);
        }
    }
}
