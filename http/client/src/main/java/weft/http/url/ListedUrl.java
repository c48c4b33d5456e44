package weft.http.url;

import java.util.regex.Pattern;

/** A URL as people write it in a list. */
public final class ListedUrl {
    private static final Pattern PADDING = Pattern.compile("^[\\h\\uFEFF\\u200B]++|(?<![\\h\\u200B])[\\h\\u200B]++$");

    /** {@code localhost}, a full IP address or a dotted name, then perhaps a port, then the end of the authority. */
    private static final Pattern STARTS_WITH_HOST =
            Pattern.compile("(?i)(localhost|\\[[\\p{XDigit}:.]++]|(\\d{1,3}\\.){3}\\d{1,3}"
                    + "|([\\p{L}\\p{M}\\p{N}_-]++\\.){1,127}\\p{L}[\\p{L}\\p{M}\\p{N}-]*+\\.?)(:\\d++)?([/?#]|$)");

    private ListedUrl() {}

    /** What to ask a fetcher for. A missing scheme means https. */
    public static String complete(String cell) {
        String text = trim(cell);
        return lacksOnlyScheme(text) ? "https://" + text : text;
    }

    public static boolean lacksOnlyScheme(String trimmed) {
        return !trimmed.startsWith("http://")
                && !trimmed.startsWith("https://")
                && STARTS_WITH_HOST.matcher(trimmed).lookingAt();
    }

    /** Drops the white space that comes along with a copied URL, the invisible kinds too. */
    public static String trim(String text) {
        boolean clean =
                text.isEmpty() || (isVisibleAscii(text.charAt(0)) && isVisibleAscii(text.charAt(text.length() - 1)));
        return clean ? text : PADDING.matcher(text).replaceAll("");
    }

    private static boolean isVisibleAscii(char each) {
        return each > ' ' && each < 0x7F;
    }
}
