package weft.crawl.robots;

import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/** The Allow and Disallow rules of a robots.txt. The longest that matches decides, and Allow wins a tie. */
final class PathRules {
    /** @param pattern in ASCII */
    record Rule(String pattern, boolean allows) {}

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** They differ from their escapes. The apostrophe is missing, since a URL's query always has it escaped. */
    private static final String RESERVED = ":/?#[]@!&()+,;=%";

    /** In bytes of heap, with the file around it. */
    private static final long EMPTY_WEIGHT = 160;

    /** The rules end to end, those that prevail first. Each is a + or a -, a pattern and a line feed. */
    private final String rules;

    PathRules(List<Rule> written) {
        StringBuilder all = new StringBuilder();
        written.stream()
                .filter(rule -> !rule.pattern.isEmpty())
                .map(rule -> new Rule(canonicalPattern(rule.pattern), rule.allows))
                .distinct()
                .sorted(Comparator.comparingInt((Rule rule) -> rule.pattern.length())
                        .thenComparing(Rule::allows)
                        .reversed())
                .forEach(rule ->
                        all.append(rule.allows ? '+' : '-').append(rule.pattern).append('\n'));
        this.rules = all.toString();
    }

    /** @param target a URL's path and query */
    boolean allow(String target) {
        if (rules.isEmpty()) {
            return true;
        }
        String canonical = canonical(target, false);
        WildcardTarget plain = new WildcardTarget(canonical);
        WildcardTarget withPlainQuery = new WildcardTarget(withPlainQuery(canonical));
        for (int start = 0, end; start < rules.length(); start = end + 1) {
            end = rules.indexOf('\n', start);
            boolean namesQuery = rules.indexOf('?', start, end) >= 0;
            if ((namesQuery ? withPlainQuery : plain).matches(rules, start + 1, end)) {
                return rules.charAt(start) == '+';
            }
        }
        return true;
    }

    long weight() {
        return EMPTY_WEIGHT + rules.length();
    }

    private static String canonicalPattern(String pattern) {
        boolean anchored = pattern.endsWith("$");
        String body = anchored ? pattern.substring(0, pattern.length() - 1) : pattern;
        return withPlainQuery(canonical(body, true)) + (anchored ? "$" : "");
    }

    /** The RFC has {@code ?to=https://a.example} match {@code ?to=https%3A%2F%2Fa.example}. */
    private static String withPlainQuery(String canonical) {
        int query = canonical.indexOf('?');
        return query < 0
                ? canonical
                : canonical.substring(0, query)
                        + canonical.substring(query).replace("%3A", ":").replace("%2F", "/");
    }

    /** One spelling for all that mean the same. A literal star or dollar sign is escaped. */
    private static String canonical(String ascii, boolean hasWildcards) {
        StringBuilder canonical = new StringBuilder(ascii.length());
        int position = 0;
        while (position < ascii.length()) {
            boolean escaped = isEscape(ascii, position);
            char next = escaped
                    ? (char) HexFormat.fromHexDigits(ascii, position + 1, position + 3)
                    : ascii.charAt(position);
            position += escaped ? 3 : 1;
            boolean isSyntax = !escaped && (RESERVED.indexOf(next) >= 0 || (hasWildcards && next == '*'));
            if (isSyntax || isUnreserved(next)) {
                canonical.append(next);
            } else {
                canonical.append('%').append(HEX.toHexDigits((byte) next));
            }
        }
        return canonical.toString();
    }

    private static boolean isEscape(String text, int at) {
        return text.charAt(at) == '%'
                && at + 2 < text.length()
                && HexFormat.isHexDigit(text.charAt(at + 1))
                && HexFormat.isHexDigit(text.charAt(at + 2));
    }

    private static boolean isUnreserved(char next) {
        return next < 0x80 && (Character.isLetterOrDigit(next) || "-._~".indexOf(next) >= 0);
    }
}
