package weft.crawl.markup;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Entities;

/** Expands HTML's character references, by jsoup's table. jsoup itself would set up a parser for each piece of text. */
final class HtmlEntities {
    private static final Pattern REFERENCE =
            Pattern.compile("&(?:#(\\d++)|#[xX](\\p{XDigit}++)|(\\p{Alnum}{2,32}+))(;?)");

    /** Code listings are full of these. */
    private static final Map<String, String> COMMON =
            Map.of("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", "\"", "&#39;", "'");

    private static final int LONGEST_COMMON = 6;

    private HtmlEntities() {}

    static String expand(String text, boolean inAttribute) {
        StringBuilder plain = new StringBuilder(text.length());
        Matcher reference = null;
        int copied = 0;
        for (int at = text.indexOf('&'); at >= 0; at = text.indexOf('&', Math.max(at + 1, copied))) {
            String written = text.substring(
                    at, Math.max(at, text.indexOf(';', at, Math.min(at + LONGEST_COMMON, text.length())) + 1));
            String meaning = COMMON.get(written);
            if (meaning == null) {
                reference = reference == null ? REFERENCE.matcher(text) : reference;
                if (!reference.region(at, text.length()).lookingAt()) {
                    continue;
                }
                written = reference.group();
                meaning = meaning(reference, text, inAttribute);
            }
            plain.append(text, copied, at).append(meaning);
            copied = at + written.length();
        }
        return plain.append(text, copied, text.length()).toString();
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
