package weft.cli;

import java.util.regex.Pattern;

/**
 * One thing to fetch.
 *
 * @param number counts data rows from 1
 * @param input as the user wrote it
 */
record Row(long number, String input) {
    private static final Pattern PADDING = Pattern.compile("^[\\h\\uFEFF\\u200B]++|(?<![\\h\\u200B])[\\h\\u200B]++$");

    /** {@code localhost}, a full IP address or a dotted name, then perhaps a port, then the end of the authority. */
    private static final Pattern STARTS_WITH_HOST =
            Pattern.compile("(?i)(localhost|\\[[\\p{XDigit}:.]++]|(\\d{1,3}\\.){3}\\d{1,3}"
                    + "|([\\p{L}\\p{M}\\p{N}_-]++\\.){1,127}\\p{L}[\\p{L}\\p{M}\\p{N}-]*+\\.?)(:\\d++)?([/?#]|$)");

    /** What to ask the fetcher for. A missing scheme means https. */
    String url() {
        String text = trim(input);
        return STARTS_WITH_HOST.matcher(text).lookingAt() ? "https://" + text : text;
    }

    /** Drops the white space that comes along with a copied URL, the invisible kinds too. */
    static String trim(String text) {
        return PADDING.matcher(text).replaceAll("");
    }
}
