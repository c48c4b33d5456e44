package weft.examples;

import java.util.regex.Pattern;

/** Spells out control characters, so that text from a file cannot steer the terminal. */
final class Printable {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Printable() {}

    static String of(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        control -> "\\\\x%02x".formatted((int) control.group().charAt(0)));
    }
}
