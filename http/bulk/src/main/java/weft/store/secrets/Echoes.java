package weft.store.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Hides a secret that a server repeats: as it is, percent-encoded once or more, or with plus signs and spaces swapped. */
public final class Echoes {
    /** A value shorter than this would be found in innocent text. */
    public static final int SHORTEST_SOUGHT = 8;

    private Echoes() {}

    public static String hide(String secret, String text) {
        String shown = text.replace(secret, Hiding.HIDDEN);
        if (shown.indexOf('%') < 0 && secret.indexOf('%') < 0 && secret.indexOf('+') < 0) {
            return shown;
        }
        String asUtf8 = new String(secret.getBytes(UTF_8), ISO_8859_1);
        shown = hideEscaped(unescape(secret), shown);
        return asUtf8.equals(secret) ? shown : hideEscaped(unescape(asUtf8), shown);
    }

    private static String hideEscaped(String plainSecret, String text) {
        String plain = unescape(text);
        StringBuilder shown = new StringBuilder();
        int copied = 0;
        int searched = 0;
        for (int found = plain.indexOf(plainSecret); found >= 0; found = plain.indexOf(plainSecret, searched)) {
            int start = skip(text, copied, found - searched);
            shown.append(text, copied, start).append(Hiding.HIDDEN);
            copied = skip(text, start, plainSecret.length());
            searched = found + plainSecret.length();
        }
        return shown.append(text, copied, text.length()).toString();
    }

    /** Gives one character for each symbol. */
    private static String unescape(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); ) {
            Symbol symbol = Symbol.at(text, index);
            plain.append(symbol.value() == '+' ? ' ' : symbol.value());
            index = symbol.end();
        }
        return plain.toString();
    }

    private static int skip(String text, int start, int symbols) {
        int index = start;
        for (int i = 0; i < symbols; i++) {
            index = Symbol.at(text, index).end();
        }
        return index;
    }
}
