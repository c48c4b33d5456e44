package weft.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps passwords and cookie values out of what the command writes. */
final class Secrets {
    private static final String HIDDEN = "***";
    private static final Pattern USER_INFO = Pattern.compile("(?i)(https?:[/\\\\]*+|^//)[^/\\\\?#]{1,65536}@");
    private static final Pattern SCHEME = Pattern.compile("(?i)\\s*+[a-z][a-z0-9+.-]*+://");

    private Secrets() {}

    /** Hides the user name as well, which is often a token. */
    static String hideInUrls(String text) {
        if (text.indexOf('@') < 0) {
            return text;
        }
        // A URL means the same with tabs and line breaks anywhere in it.
        Matcher userInfo = USER_INFO.matcher(text.replaceAll("[\t\r\n]", ""));
        return userInfo.find() ? userInfo.replaceAll("$1" + HIDDEN + "@") : text;
    }

    /** A password may be just what broke the URL, so hide all that could be one. */
    static String hideInBrokenUrl(String text) {
        int at = text.lastIndexOf('@');
        if (at < 0 || text.lastIndexOf(':', at) < 0) {
            return text;
        }
        Matcher scheme = SCHEME.matcher(text);
        return (scheme.lookingAt() ? scheme.group() : "") + HIDDEN + text.substring(at);
    }

    static String hideInHeader(String name, String value) {
        if (!name.startsWith("set-cookie")) {
            return hideInUrls(value);
        }
        int end = value.contains(";") ? value.indexOf(';') : value.length();
        return value.substring(0, value.indexOf('=', 0, end) + 1) + HIDDEN + value.substring(end);
    }
}
