package weft.http.wire.http1;

import java.io.EOFException;
import java.net.ProtocolException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import weft.http.wire.ResponseFields;
import weft.http.wire.WireFault;

/** Rewrites a head or a chunk's size that Jetty's parser has refused, as browsers read it. Text stands for bytes. */
final class Tidier {
    /** There may be a little junk first, such as the line break that followed an earlier body. */
    private static final String START = "(?is)\\s{0,64}+.{0,4}?HTTP";

    private static final Pattern STATUS_LINE =
            Pattern.compile(START + "(?:/(\\d)(?:\\.(\\d))?)?[ \t]++([1-9]\\d\\d)(?!\\d)([^\n]*+)\n");
    private static final Pattern START_OF_HEAD = Pattern.compile(START);
    private static final Pattern FOLD = Pattern.compile("\r?\n[ \t]++");
    private static final Pattern FIELD = Pattern.compile("([\\w!#$%&'*+.^`|~-]++)[ \t]*+:(.*+)", Pattern.DOTALL);
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\t]]");
    private static final Pattern CHUNK_SIZE =
            Pattern.compile("(\r?\n)?(?:0(?=\\p{XDigit}))*+(\\p{XDigit}++)(?:[ \t;][^\n]*+|\r)?\n");

    private Tidier() {}

    /** Whether the text is, or may yet become, the start of a head. */
    @SuppressWarnings("JdkObsolete") // This is a stream, for which hitEnd is meant.
    static boolean mayBeHead(CharSequence start) {
        Matcher matcher = START_OF_HEAD.matcher(start);
        return matcher.lookingAt() || matcher.hitEnd();
    }

    static boolean isWholeHead(StringBuilder text) {
        return (endsWith(text, "\n\r\n") || endsWith(text, "\n\n"))
                && START_OF_HEAD.matcher(text).lookingAt();
    }

    /** The line break that ends the chunk before does not end the size. */
    static boolean isWholeChunkSize(StringBuilder text) {
        return endsWith(text, "\n") && !"\r\n".endsWith(text.toString());
    }

    /** Reads the headers into {@code fields} on the way. */
    static String head(String head, ResponseFields fields) throws ProtocolException {
        Matcher status = STATUS_LINE.matcher(head);
        if (!status.lookingAt()) {
            throw WireFault.noStatus();
        }
        String unfolded = FOLD.matcher(head.substring(status.end())).replaceAll(" ");
        for (String line : unfolded.split("\n", 0)) {
            Matcher field = FIELD.matcher(line);
            if (field.matches()) {
                fields.add(new HttpField(field.group(1), clean(field.group(2))));
            }
        }
        boolean old = status.group(1) == null || (status.group(1) + status.group(2)).matches("0.*|10|1null");
        StringBuilder tidy = new StringBuilder(old ? "HTTP/1.0 " : "HTTP/1.1 ")
                .append(status.group(3) + " " + reasonIn(status.group(4)) + "\r\n");
        fields.finish().forEach(field -> tidy.append(field.getName() + ": " + field.getValue() + "\r\n"));
        return tidy + "\r\n";
    }

    /** Some servers pad a size with zeros or spaces. Unless a line break ends the chunk before, that had another size than it said. */
    static String chunkSize(String line, boolean afterChunk) throws EOFException {
        Matcher size = CHUNK_SIZE.matcher(line);
        if (!size.matches() || afterChunk == (size.group(1) == null)) {
            throw new EOFException("A chunk has no size, or a wrong one");
        }
        return size.group(2) + "\r\n";
    }

    /** Jetty refuses one that does not begin in ASCII, as one in Russian does not. Nothing depends on it, so it is dropped. */
    private static String reasonIn(String text) {
        String reason = clean(text);
        return reason.isEmpty() || reason.charAt(0) < 0x80 ? reason : "";
    }

    private static String clean(String value) {
        return CONTROL.matcher(value).replaceAll(" ").trim();
    }

    private static boolean endsWith(StringBuilder text, String end) {
        return text.length() >= end.length() && text.indexOf(end, text.length() - end.length()) >= 0;
    }
}
