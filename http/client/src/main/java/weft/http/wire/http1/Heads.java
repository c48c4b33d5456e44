package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
        lines.add((old ? "HTTP/1.0 " : "HTTP/1.1 ") + status.group(3) + " " + reasonIn(status.group(4)));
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

    /** Jetty refuses one that does not begin in ASCII, as one in Russian does not. Nothing depends on it, so it is dropped. */
    private static String reasonIn(String text) {
        String reason = HeadRules.clean(text);
        return reason.isEmpty() || reason.charAt(0) < 0x80 ? reason : "";
    }
}
