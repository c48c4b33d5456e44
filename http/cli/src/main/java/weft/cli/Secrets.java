package weft.cli;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.http.Request;

/** Keeps passwords, secret headers and cookie values out of what the command writes. */
final class Secrets {
    static final String HIDDEN = "***";

    private static final Pattern USER_INFO_IN_A_FORM = Pattern.compile("\\[user:password@]|\\[user\\[:password]@]");

    private static final Pattern SCHEME = Pattern.compile("(?i)\\s*+[a-z][a-z0-9+.-]*+://");

    /** A value shorter than this would be found in innocent text. */
    private static final int SHORTEST_SOUGHT = 8;

    /** Their values are ordinary words, which must not be blotted out wherever they occur. */
    private static final Pattern BLAND_HEADERS =
            Pattern.compile("(?i)host|origin|content-type|connection|pragma|priority|te|x-requested-with|(sec|if)-.*");
    /** Between a header's words, and after a cookie's name. */
    private static final Pattern TOKEN_BREAK = Pattern.compile("(^|[ ;,]+)([\\w.-]+=(?=[^=]))?\"?|\"");

    private static final Set<String> URL_HEADERS = Set.of("location", "content-location", "referer");

    private final boolean hidesQueryKeys;
    private final Set<String> harmless = new HashSet<>();
    private final Set<String> names = new HashSet<>(Set.of("authorization", "proxy-authorization", "cookie"));
    private final Set<String> values = new LinkedHashSet<>();

    /** For a crawl, which has to keep its URLs whole to come back to them. */
    Secrets() {
        this(false);
    }

    private Secrets(boolean hidesQueryKeys) {
        this.hidesQueryKeys = hidesQueryKeys;
    }

    static Secrets withQueryKeys() {
        return new Secrets(true);
    }

    /** Comes before {@link #add}. */
    void markHarmless(String name) {
        harmless.add(name.toLowerCase(Locale.ROOT));
    }

    /** Notes a header that the user gave, since a server may repeat it. */
    void add(String name, String value) {
        if (Request.isSecret(name) && !harmless.contains(name.toLowerCase(Locale.ROOT))) {
            names.add(name.toLowerCase(Locale.ROOT));
            if (!BLAND_HEADERS.matcher(name).matches()) {
                TOKEN_BREAK
                        .splitAsStream(value)
                        .filter(token -> token.length() >= SHORTEST_SOUGHT)
                        .forEach(values::add);
            }
        }
    }

    /** For a URL as it was asked for, which has no password. */
    String hideInUrl(String url) {
        return hideValues(hidesQueryKeys ? QueryKeys.hideInUrl(url) : url);
    }

    /** Hides what a server has repeated of the user's headers. */
    String hideValues(String text) {
        String shown = text;
        for (String secret : values) {
            shown = Echoes.hide(secret, shown);
        }
        return shown;
    }

    /** For a cell or a message, with URLs anywhere in it. */
    static String hideInText(String text) {
        return QueryKeys.hideInText(Passwords.hideInText(text));
    }

    /** For a message of the command's own, which may show the form that an option takes. */
    static String hideInMessage(String message) {
        return Stream.of(USER_INFO_IN_A_FORM.splitWithDelimiters(message, -1))
                .map(part -> USER_INFO_IN_A_FORM.matcher(part).matches()
                        ? part
                        : hideInText(part).replaceAll("(?i)(password=)[^&\\s']*", "$1" + HIDDEN))
                .collect(Collectors.joining());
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
        if (name.startsWith("set-cookie")) {
            return hideValues(hideInCookie(value));
        }
        String shown = Passwords.hideInText(value);
        if (URL_HEADERS.contains(name)) {
            return hideInUrl(shown);
        }
        return hideValues(hidesQueryKeys ? QueryKeys.hideInText(shown) : shown);
    }

    private static String hideInCookie(String value) {
        int end = value.contains(";") ? value.indexOf(';') : value.length();
        return value.substring(0, value.indexOf('=', 0, end) + 1) + HIDDEN + value.substring(end);
    }
}
