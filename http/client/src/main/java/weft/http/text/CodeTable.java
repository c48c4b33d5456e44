package weft.http.text;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The characters of a legacy encoding, by their codes. A code is a character's bytes, read as one number. */
final class CodeTable {
    private final Charset charset;
    private final ByteLayout layout;
    private final IntFunction<String> source;
    private final IntPredicate sendable;

    /** Filled on demand. Threads that race write the same values. */
    private final @Nullable String[] decoded;

    private volatile @Nullable Map<String, Integer> codes;

    /**
     * @param source gives a code's text, which is empty if it has none
     * @param sendable whether browsers encode to a code. Some they only decode
     */
    CodeTable(Charset charset, ByteLayout layout, IntFunction<String> source, IntPredicate sendable) {
        this.charset = charset;
        this.layout = layout;
        this.source = source;
        this.sendable = sendable;
        this.decoded = new String[layout == ByteLayout.SINGLE_BYTE ? 1 << 8 : 1 << 16];
    }

    Charset charset() {
        return charset;
    }

    ByteLayout layout() {
        return layout;
    }

    /** Empty if the code stands for nothing. */
    String decode(int code) {
        if (code < 0 || code >= decoded.length) {
            return source.apply(code);
        }
        String text = decoded[code];
        if (text == null) {
            text = source.apply(code);
            decoded[code] = text;
        }
        return text;
    }

    /** Empty if the table lacks it. */
    byte[] encode(String letter) {
        Map<String, Integer> known = codes;
        if (known == null) {
            known = reversed();
            codes = known;
        }
        Integer code = known.get(letter);
        return code == null ? new byte[0] : bytesOf(code);
    }

    private Map<String, Integer> reversed() {
        Map<String, Integer> reversed = new HashMap<>();
        for (int code = 0x80; code < decoded.length; code++) {
            if ((code <= 0xFF || layout.isLead(code >> 8)) && sendable.test(code)) {
                reversed.putIfAbsent(decode(code), code);
            }
        }
        return reversed;
    }

    static byte[] bytesOf(int code) {
        byte[] bytes = new byte[Integer.BYTES - Integer.numberOfLeadingZeros(code) / Byte.SIZE];
        for (int i = 0; i < bytes.length; i++) {
            bytes[bytes.length - 1 - i] = (byte) (code >> (Byte.SIZE * i));
        }
        return bytes;
    }
}
