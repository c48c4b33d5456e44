package weft.store.secrets;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the passwords of URLs, in linear time. The user name goes as well, since it is often a token. */
public final class Passwords {
    private static final Pattern AUTHORITY_START = Pattern.compile("(?i)https?:[/\\\\]*+|://|^//");
    private static final Pattern LINE_BREAK_OR_TAB = Pattern.compile("[\t\r\n]");
    private static final Pattern WORD = Pattern.compile("[^\\s\"<>]++");
    /** What follows the colon is no port, so it is a password, though one with a slash or the like in it. */
    private static final Pattern AFTER_SCHEME = Pattern.compile("(?<=://)[^/?#:@\\[]*+:(?!\\d*+[/?#])");

    private static final Pattern WITHOUT_SCHEME =
            Pattern.compile("(?i)(?!(mailto|e?-?mail|contact|from|to|cc|sips?|xmpp|acct|smtp):)[\\w.%+-]++:[^/]");

    private Passwords() {}

    /** For well-formed URLs anywhere in the text. Stored records are compared with this, so its results must not change. */
    public static String hideInUrls(String text) {
        if (text.indexOf('@') < 0) {
            return text;
        }
        // A URL means the same with tabs and line breaks anywhere in it.
        String joined = LINE_BREAK_OR_TAB.matcher(text).replaceAll("");
        StringBuilder shown = new StringBuilder();
        int copied = 0;
        int searched = 0;
        for (Matcher start = AUTHORITY_START.matcher(joined); start.find(); ) {
            int at = -1;
            for (searched = Math.max(searched, start.end()); isInAuthority(joined, searched); searched++) {
                at = joined.charAt(searched) == '@' ? searched : at;
            }
            if (at > start.end()) {
                shown.append(joined, copied, start.end()).append(Hiding.HIDDEN);
                copied = at;
            }
        }
        return copied == 0
                ? text
                : shown.append(joined, copied, joined.length()).toString();
    }

    /** Also for words such as {@code user:password@host} and {@code https://user:pass/word@host}, which are no URLs. */
    public static String hideInText(String text) {
        if (text.indexOf('@') < 0) {
            return text;
        }
        return WORD.matcher(hideInUrls(text)).replaceAll(word -> Matcher.quoteReplacement(hideInWord(word.group())));
    }

    private static String hideInWord(String word) {
        int at = word.lastIndexOf('@');
        if (at < 0) {
            return word;
        }
        Matcher user = AFTER_SCHEME.matcher(word).region(0, at);
        if (user.find()) {
            return word.substring(0, user.start()) + Hiding.HIDDEN + word.substring(at);
        }
        return WITHOUT_SCHEME.matcher(word).region(0, at).lookingAt() ? Hiding.HIDDEN + word.substring(at) : word;
    }

    private static boolean isInAuthority(String text, int index) {
        return index < text.length() && "/\\?#".indexOf(text.charAt(index)) < 0;
    }
}
