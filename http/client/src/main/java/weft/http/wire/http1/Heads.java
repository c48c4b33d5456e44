package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.http.wire.HeadRules;

/** What browsers make of an HTTP/1 response's head. Text stands for bytes, one to a character. */
public final class Heads {

    private static final byte[] VERSION = "HTTP/1.1 ".getBytes(ISO_8859_1);
    /** Room for a little junk before "HTTP", such as the line break that followed an earlier body. */
    private static final int LONGEST_START = 8;

    private static final Pattern STATUS_LINE =
            Pattern.compile("(?is).{0,4}?HTTP(?:/(\\d)(?:\\.(\\d))?)?[ \t]++([1-9]\\d\\d)(?!\\d)([^\n]*+)\n");
    private static final Pattern FOLD = Pattern.compile("\r?\n[ \t]++");
    private static final Pattern FIELD = Pattern.compile("([\\w!#$%&'*+.^`|~-]++)[ \t]*+:(.*+)", Pattern.DOTALL);

    private Heads() {}

    record Clean(int end, boolean chunked) {}

    /** Finds a whole, final head that Jetty takes as it is, if the buffer starts with one. This is the fast path. */
    static @Nullable Clean findClean(ByteBuffer bytes) {
        int start = bytes.position();
        int limit = bytes.limit();
        if (limit - start < VERSION.length + 4 || !hasCleanStatus(bytes, start)) {
            return null;
        }
        int framings = 0;
        boolean chunked = false;
        for (int line = endOfValue(bytes, start); line > 0 && line + 1 < limit; ) {
            if (bytes.get(line) == '\r') {
                return bytes.get(line + 1) == '\n' && framings <= 1 ? new Clean(line + 2, chunked) : null;
            }
            int colon = line;
            while (colon < limit && HeadRules.isUsualInName(bytes.get(colon))) {
                colon++;
            }
            int next = endOfValue(bytes, colon);
            if (next < 0 || colon == line || bytes.get(colon) != ':' || matches(bytes, line, colon, "host")) {
                return null;
            }
            if (matches(bytes, line, colon, "content-length")) {
                framings += isPlainLength(bytes, colon + 1, next - 2) ? 1 : 2;
            } else if (matches(bytes, line, colon, "transfer-encoding")) {
                chunked = matches(bytes, colon + 1, next - 2, " chunked");
                framings += chunked ? 1 : 2;
            }
            line = next;
        }
        return null;
    }

    /** Where the first head in the text ends, or -1. */
    static int end(StringBuilder text, int from) {
        for (int i = text.indexOf("\n", Math.max(from, LONGEST_START)); i >= 0; i = text.indexOf("\n", i + 1)) {
            int next = i + 1 < text.length() && text.charAt(i + 1) == '\r' ? i + 2 : i + 1;
            if (next < text.length() && text.charAt(next) == '\n') {
                return next + 1;
            }
        }
        return -1;
    }

    static boolean startsWell(StringBuilder start) {
        return "HTTP/".startsWith(start.substring(0, Math.min(start.length(), 5)));
    }

    static boolean isHopeless(StringBuilder start) {
        return start.length() >= LONGEST_START
                && !start.substring(0, LONGEST_START).toUpperCase(Locale.ROOT).contains("HTTP");
    }

    static boolean isChunked(String tidyHead) {
        return tidyHead.endsWith("\nTransfer-Encoding: chunked\r\n\r\n");
    }

    static boolean isInterim(String tidyHead) {
        return tidyHead.startsWith("1", VERSION.length) && !tidyHead.startsWith("101", VERSION.length);
    }

    /** Leaves a head without a status as it is, and keeps lengths that differ, so that both remain errors. */
    static String tidy(String head) {
        Matcher status = STATUS_LINE.matcher(head);
        if (!status.lookingAt()) {
            return head;
        }
        boolean old = status.group(1) == null || (status.group(1) + status.group(2)).matches("0.*|10|1null");
        List<String> lines = new ArrayList<>();
        lines.add((old ? "HTTP/1.0 " : "HTTP/1.1 ") + status.group(3) + " " + HeadRules.clean(status.group(4)));
        Framing framing = new Framing();
        for (String line :
                FOLD.matcher(head.substring(status.end())).replaceAll(" ").split("\n", 0)) {
            Matcher field = FIELD.matcher(line);
            String name = field.matches() ? field.group(1) : "";
            switch (name.toLowerCase(Locale.ROOT)) {
                case "", "host" -> {}
                case "content-length" -> framing.addLengths(field.group(2));
                case "transfer-encoding" -> framing.addTransferCodings(field.group(2));
                default -> lines.add(name + ": " + HeadRules.clean(field.group(2)));
            }
        }
        framing.compressions().forEach(coding -> lines.add("Content-Encoding: " + coding));
        framing.lengths().forEach(length -> lines.add("Content-Length: " + length));
        if (framing.isChunked()) {
            lines.add("Transfer-Encoding: chunked");
        }
        return String.join("\r\n", lines) + "\r\n\r\n";
    }

    private static boolean hasCleanStatus(ByteBuffer bytes, int start) {
        for (int i = 0; i < VERSION.length; i++) {
            if (bytes.get(start + i) != VERSION[i]) {
                return false;
            }
        }
        int code = start + VERSION.length;
        return bytes.get(code) > '1' && isNumber(bytes, code, code + 3) && bytes.get(code + 3) == ' ';
    }

    /** The start of the next line, or -1 if a control character or the buffer's end comes before CR LF. */
    private static int endOfValue(ByteBuffer bytes, int from) {
        for (int i = from; i + 1 < bytes.limit(); i++) {
            byte each = bytes.get(i);
            if ((each >= 0 && each < ' ') || each == 0x7F) {
                return each == '\r' && bytes.get(i + 1) == '\n' ? i + 2 : -1;
            }
        }
        return -1;
    }

    private static boolean isPlainLength(ByteBuffer bytes, int from, int to) {
        int start = from < to && bytes.get(from) == ' ' ? from + 1 : from;
        return isNumber(bytes, start, to) && (bytes.get(start) != '0' || to == start + 1);
    }

    private static boolean isNumber(ByteBuffer bytes, int start, int to) {
        for (int i = start; i < to; i++) {
            if (bytes.get(i) < '0' || bytes.get(i) > '9') {
                return false;
            }
        }
        return to > start && to - start <= Framing.MOST_DIGITS;
    }

    private static boolean matches(ByteBuffer bytes, int from, int to, String lowerCase) {
        boolean same = to - from == lowerCase.length();
        for (int i = from; same && i < to; i++) {
            same = (bytes.get(i) | 0x20) == lowerCase.charAt(i - from);
        }
        return same;
    }
}
