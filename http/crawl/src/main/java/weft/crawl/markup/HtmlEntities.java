package weft.crawl.markup;

import java.nio.charset.Charset;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Entities;

/** Expands HTML's character references, by jsoup's table. jsoup itself would set up a parser for each piece of text. */
final class HtmlEntities {
    private static final Pattern REFERENCE =
            Pattern.compile("&(?:#(\\d++)|#[xX](\\p{XDigit}++)|(\\p{Alnum}{2,32}+))(;?)");

    private HtmlEntities() {}

    static String expand(String text, boolean inAttribute) {
        return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(meaning(found, text, inAttribute)));
    }

    private static String meaning(MatchResult reference, String text, boolean inAttribute) {
        String name = reference.group(3);
        if (name == null) {
            return reference.group(1) != null ? character(reference.group(1), 10) : character(reference.group(2), 16);
        }
        if (!reference.group(4).isEmpty() && Entities.isNamedEntity(name)) {
            return Entities.getByName(name);
        }
        // The oldest names need no semicolon, unless they may be part of a URL's parameter.
        String prefix = Entities.findPrefix(name);
        boolean isParameter = inAttribute && (!prefix.equals(name) || text.startsWith("=", reference.end()));
        return prefix.isEmpty() || isParameter
                ? reference.group()
                : Entities.getByName(prefix) + reference.group().substring(1 + prefix.length());
    }

    /** As in HTML, the numbers of control characters from 128 on are those of windows-1252. */
    static String character(String digits, int radix) {
        int code = digits.chars()
                .reduce(
                        0,
                        (sum, digit) ->
                                Math.min(sum * radix + Character.digit(digit, radix), Character.MAX_CODE_POINT + 1));
        if (code >= 0x80 && code < 0xA0) {
            return new String(new byte[] {(byte) code}, Charset.forName("windows-1252"));
        }
        boolean exists = code > 0 && Character.isValidCodePoint(code) && Character.getType(code) != Character.SURROGATE;
        return exists ? Character.toString(code) : "\uFFFD";
    }
}
