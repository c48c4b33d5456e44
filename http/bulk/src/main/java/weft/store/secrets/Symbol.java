package weft.store.secrets;

import java.util.HexFormat;

/** A character, and how often it was escaped: an ampersand has depth 1 as {@code %26}, and 2 as {@code %2526}. */
record Symbol(char value, int depth, int end) {
    private static final int DEEPEST_ESCAPE = 8;

    static Symbol at(String text, int index) {
        char value = text.charAt(index);
        int depth = 0;
        int end = index + 1;
        for (; value == '%' && depth < DEEPEST_ESCAPE && isHexPair(text, end); depth++, end += 2) {
            value = (char) HexFormat.fromHexDigits(text, end, end + 2);
        }
        return new Symbol(value, depth, end);
    }

    boolean isOneOf(String characters) {
        return characters.indexOf(value) >= 0;
    }

    private static boolean isHexPair(String text, int index) {
        return index + 1 < text.length()
                && HexFormat.isHexDigit(text.charAt(index))
                && HexFormat.isHexDigit(text.charAt(index + 1));
    }
}
