package weft.http.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * How a body's bytes become text. A byte order mark decides first, then Content-Type, and then the body itself.
 *
 * @param markLength how many bytes the byte order mark takes, which is no part of the text
 */
public record BodyText(Encoding encoding, int markLength) {
    private static final Map<String, String> MARKS = Map.of("efbbbf", "utf-8", "feff", "utf-16be", "fffe", "utf-16le");

    /** It needs the whole body; but for XML, the start is enough. */
    public static BodyText of(MediaType type, byte[] body) {
        Optional<Encoding> declared = Encoding.declaredBy(type);
        // The mark of UTF-32 starts like that of UTF-16, and Java's decoder drops it by itself.
        if (declared.filter(named -> named.toString().contains("UTF-32")).isEmpty()) {
            String start = HexFormat.of().formatHex(Arrays.copyOf(body, 3));
            for (var mark : MARKS.entrySet()) {
                if (start.startsWith(mark.getKey())) {
                    return new BodyText(
                            Encoding.named(mark.getValue()), mark.getKey().length() / 2);
                }
            }
        }
        return new BodyText(withoutMark(type, declared, body), 0);
    }

    private static Encoding withoutMark(MediaType type, Optional<Encoding> declared, byte[] body) {
        if (type.isJson()) {
            // Servers add a default charset to JSON that is UTF-8, so it counts only for a body that cannot be.
            boolean isWide = body.length > 1 && (body[0] == 0 || body[1] == 0);
            return declared.filter(_ -> isWide || !isUtf8(body)).orElse(Encoding.UTF_8);
        }
        if (type.isXml()) {
            return declared.or(() -> Declarations.inXml(body)).orElse(Encoding.UTF_8);
        }
        return declared.or(() -> type.isHtml() ? Declarations.inHtml(body) : Optional.empty())
                .orElseGet(() -> isUtf8(body) ? Encoding.UTF_8 : Encoding.named("windows-1252"));
    }

    private static boolean isUtf8(byte[] body) {
        CharsetDecoder strict = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(body);
        CharBuffer scratch = CharBuffer.allocate(1024);
        CoderResult result;
        do {
            result = strict.decode(in, scratch.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    public String decode(byte[] body) {
        int length = body.length - markLength;
        if (encoding.isReplacement()) {
            return length == 0 ? "" : "\uFFFD";
        }
        if (encoding.equals(Encoding.UTF_8)) {
            return new String(body, markLength, length, StandardCharsets.UTF_8);
        }
        try {
            return encoding.newDecoder()
                    .decode(ByteBuffer.wrap(body, markLength, length))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new AssertionError("The decoder replaces what it cannot read", e);
        }
    }

    public Reader reader(byte[] body) throws IOException {
        return reader(new ByteArrayInputStream(body));
    }

    public Reader reader(InputStream body) throws IOException {
        if (encoding.isReplacement()) {
            return Reader.of(decode(body.readNBytes(1)));
        }
        body.skipNBytes(markLength);
        return new InputStreamReader(body, encoding.newDecoder());
    }
}
