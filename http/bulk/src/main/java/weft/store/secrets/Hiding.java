package weft.store.secrets;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the secrets that can be told by their form alone. */
public final class Hiding {
    public static final String HIDDEN = "***";

    private static final Pattern SCHEME = Pattern.compile("(?i)\\s*+[a-z][a-z0-9+.-]*+://");

    private Hiding() {}

    /** For a cell or a message, with URLs anywhere in it. */
    public static String inText(String text) {
        return QueryKeys.USUAL.hideInText(Passwords.hideInText(text));
    }

    /** A password may be just what broke the URL, so hide all that could be one. */
    public static String inBrokenUrl(String text) {
        int at = text.lastIndexOf('@');
        if (at < 0 || text.lastIndexOf(':', at) < 0) {
            return text;
        }
        Matcher scheme = SCHEME.matcher(text);
        return (scheme.lookingAt() ? scheme.group() : "") + HIDDEN + text.substring(at);
    }
}
