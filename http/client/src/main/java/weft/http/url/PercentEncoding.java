package weft.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;

/** Which characters each part of a URL escapes, beside controls, spaces and all that is not ASCII. */
public enum PercentEncoding {
    QUERY("\"#<>'"),
    PATH("\"#<>?^`{}"),
    USER_INFO("\"#<>?^`{}/:;=@[\\]|");

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    @SuppressWarnings("ImmutableEnumChecker") // Written only by the constructor.
    private final boolean[] literal = new boolean[0x80];

    PercentEncoding(String escaped) {
        for (char c = '!'; c <= '~'; c++) {
            literal[c] = escaped.indexOf(c) < 0;
        }
    }

    /** Escapes the high bytes of a header, which has one byte to a character, whatever text they stood for. */
    public static String escapeHighBytes(String header) {
        StringBuilder escaped = new StringBuilder();
        header.chars().forEach(c -> escaped.append(c < 0x80 ? Character.toString(c) : escape((byte) c)));
        return escaped.toString();
    }

    /** Escapes that are already there stay as they are, and so does a stray percent sign. */
    String encode(String text) {
        return encode(text, UTF_8);
    }

    /** What the charset lacks is sent as a character reference. */
    String encode(String text, Charset charset) {
        int clean = 0;
        while (clean < text.length() && isLiteral(text.charAt(clean))) {
            clean++;
        }
        if (clean == text.length()) {
            return text;
        }
        StringBuilder encoded = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (isLiteral(c)) {
                encoded.append((char) c);
                return;
            }
            int scalar = Character.getType(c) == Character.SURROGATE ? 0xFFFD : c;
            String letter = Character.toString(scalar);
            if (!charset.equals(UTF_8) && !charset.newEncoder().canEncode(letter)) {
                encoded.append("%26%23").append(scalar).append("%3B");
                return;
            }
            for (byte part : letter.getBytes(charset)) {
                encoded.append(part > 0 && isLiteral(part) ? Character.toString(part) : escape(part));
            }
        });
        return encoded.toString();
    }

    public static byte[] decode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        ByteArrayOutputStream decoded = new ByteArrayOutputStream(bytes.length);
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '%'
                    && i + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[i + 1])
                    && HexFormat.isHexDigit(bytes[i + 2])) {
                decoded.write(HexFormat.fromHexDigit(bytes[i + 1]) * 16 + HexFormat.fromHexDigit(bytes[i + 2]));
                i += 2;
            } else {
                decoded.write(bytes[i]);
            }
        }
        return decoded.toByteArray();
    }

    boolean isLiteral(int c) {
        return c < literal.length && literal[c];
    }

    private static String escape(byte value) {
        return "%" + HEX.toHexDigits(value);
    }
}
