package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.wire.HeadRules;

/**
 * Reads the heads that nearly every server sends: HTTP/1.1, final, whole, and with nothing odd in them. Any other is left to
 * {@link Heads} and Jetty. Confined to one hub.
 */
public final class CleanHeads {
    /**
     * A head, as it was read.
     *
     * @param size in bytes
     * @param length that of the body, or -1 if it has none declared
     */
    record Head(int size, int status, String reason, HttpFields fields, long length, boolean chunked, boolean closes) {}

    /** Its text has the line break. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Line(byte[] text, HttpField field) {}

    private static final byte[] VERSION = "HTTP/1.1 ".getBytes(ISO_8859_1);
    private static final int REASON_START = VERSION.length + 4;
    private static final int LARGEST = 16 * 1024;
    private static final int MOST_FIELDS = 100;

    private final byte[] bytes = new byte[LARGEST];
    /** Those of the last head. A server's next one has mostly the same, in the same places. */
    private final @Nullable Line[] lines = new Line[MOST_FIELDS];

    private int limit;

    /** The head that the buffer starts with, if that is clean. The buffer stays as it is. */
    @Nullable
    Head read(ByteBuffer buffer) {
        limit = Math.min(buffer.remaining(), LARGEST);
        buffer.get(buffer.position(), bytes, 0, limit);
        int status = status();
        int firstField = status < 200 ? -1 : endOfLine(REASON_START);
        int position = firstField;
        for (int count = 0; position > 0 && position + 1 < limit && count < MOST_FIELDS; count++) {
            if (bytes[position] == '\r') {
                String reason = reason(firstField - 2);
                boolean clean = bytes[position + 1] == '\n' && (reason.isEmpty() || reason.charAt(0) < 0x80);
                return clean ? head(position + 2, status, reason, count) : null;
            }
            Line line = lines[count];
            if (line == null || !isAt(position, line.text)) {
                line = parseLine(position);
                lines[count] = line;
            }
            position = line == null ? -1 : position + line.text.length;
        }
        return null;
    }

    private @Nullable Head head(int size, int status, String reason, int count) {
        HttpField[] fields = new HttpField[count];
        int framings = 0;
        long length = -1;
        boolean closes = false;
        for (int i = 0; i < count; i++) {
            HttpField field = Objects.requireNonNull(lines[i]).field;
            fields[i] = field;
            if (field.getHeader() == HttpHeader.CONTENT_LENGTH) {
                framings++;
                length = field.getLongValue();
            } else if (field.getHeader() == HttpHeader.TRANSFER_ENCODING) {
                framings++;
            } else if (field.getHeader() == HttpHeader.CONNECTION) {
                closes |= !field.getValue().equals("keep-alive") && field.contains("close");
            }
        }
        return framings > 1
                ? null
                : new Head(size, status, reason, HttpFields.from(fields), length, framings == 1 && length < 0, closes);
    }

    /** Returns -1 unless the status line begins as it should. */
    private int status() {
        boolean clean = isAt(0, VERSION) && limit > REASON_START && bytes[REASON_START - 1] == ' ';
        return clean ? (int) number(VERSION.length, REASON_START - 1) : -1;
    }

    private String reason(int end) {
        boolean ok = end == REASON_START + 2 && bytes[REASON_START] == 'O' && bytes[REASON_START + 1] == 'K';
        return ok ? "OK" : text(REASON_START, end).trim();
    }

    private @Nullable Line parseLine(int start) {
        int colon = start;
        while (colon < limit && HeadRules.isUsualInName(bytes[colon])) {
            colon++;
        }
        int end = endOfLine(colon);
        if (end < 0 || colon == start || bytes[colon] != ':') {
            return null;
        }
        HttpField field = fieldOf(text(start, colon), bytes[colon + 1] == ' ' ? colon + 2 : colon + 1, end - 2);
        return field == null ? null : new Line(Arrays.copyOfRange(bytes, start, end), field);
    }

    private @Nullable HttpField fieldOf(String name, int from, int to) {
        HttpHeader header = HttpHeader.CACHE.get(name);
        String value = text(from, to);
        if (header == HttpHeader.CONTENT_LENGTH) {
            boolean plain = number(from, to) >= 0 && (bytes[from] != '0' || to == from + 1);
            return plain ? new HttpField.LongValueHttpField(header, name, value, number(from, to)) : null;
        }
        boolean odd = header == HttpHeader.HOST || (header == HttpHeader.TRANSFER_ENCODING && !value.equals("chunked"));
        return odd ? null : new HttpField(header, name, value.trim());
    }

    /** The start of the next line, or -1 if a control character or the end comes before CR LF. */
    private int endOfLine(int from) {
        for (int i = from; i + 1 < limit; i++) {
            byte each = bytes[i];
            if ((each >= 0 && each < ' ') || each == 0x7F) {
                return each == '\r' && bytes[i + 1] == '\n' ? i + 2 : -1;
            }
        }
        return -1;
    }

    /** Returns -1 for anything but digits. */
    private long number(int from, int to) {
        long number = 0;
        for (int i = from; i < to; i++) {
            if (bytes[i] < '0' || bytes[i] > '9') {
                return -1;
            }
            number = 10 * number + bytes[i] - '0';
        }
        return to > from && to - from <= Framing.MOST_DIGITS ? number : -1;
    }

    private boolean isAt(int position, byte[] text) {
        return position + text.length <= limit
                && Arrays.equals(bytes, position, position + text.length, text, 0, text.length);
    }

    private String text(int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1);
    }
}
