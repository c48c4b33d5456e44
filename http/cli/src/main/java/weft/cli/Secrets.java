package weft.cli;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weft.http.Request;

/** Keeps passwords, secret headers and cookie values out of what the command writes. */
final class Secrets {
    private static final String HIDDEN = "***";
    private static final Pattern USER_INFO = Pattern.compile("(?i)(https?:[/\\\\]*+|://|^//)[^/\\\\?#]{1,65536}@");
    private static final Pattern SCHEME = Pattern.compile("(?i)\\s*+[a-z][a-z0-9+.-]*+://");

    /** A value shorter than this would be found in innocent text. */
    private static final int SHORTEST_SOUGHT = 8;

    /** Their values are ordinary words, which must not be blotted out wherever they occur. */
    private static final Pattern BLAND_HEADERS =
            Pattern.compile("(?i)host|origin|content-type|connection|pragma|priority|te|x-requested-with|(sec|if)-.*");
    /** Between a header's words, and after a cookie's name. */
    private static final Pattern TOKEN_BREAK = Pattern.compile("(^|[ ;,]+)([\\w.-]+=(?=[^=]))?\"?|\"");

    private final Set<String> names = new HashSet<>(Set.of("authorization", "proxy-authorization", "cookie"));
    private final Set<String> values = new LinkedHashSet<>();

    /** Notes a header that the user gave, since a server may repeat it. */
    void add(String name, String value) {
        if (Request.isSecret(name)) {
            names.add(name.toLowerCase(Locale.ROOT));
            if (!BLAND_HEADERS.matcher(name).matches()) {
                TOKEN_BREAK
                        .splitAsStream(value)
                        .filter(token -> token.length() >= SHORTEST_SOUGHT)
                        .forEach(values::add);
            }
        }
    }

    /** For a URL that a server has sent us to, or a header of its own. */
    String hideValues(String text) {
        String shown = text;
        for (String secret : values) {
            shown = shown.replace(secret, HIDDEN);
        }
        return shown;
    }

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

    /** The name is in lower case. */
    String hideInHeader(String name, String value) {
        if (names.contains(name) && !name.matches("content-type|connection")) {
            return HIDDEN;
        }
        return hideValues(name.startsWith("set-cookie") ? hideInCookie(value) : hideInUrls(value));
    }

    private static String hideInCookie(String value) {
        int end = value.contains(";") ? value.indexOf(';') : value.length();
        return value.substring(0, value.indexOf('=', 0, end) + 1) + HIDDEN + value.substring(end);
    }
}
