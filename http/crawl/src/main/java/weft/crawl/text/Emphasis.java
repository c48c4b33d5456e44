package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Whether CommonMark takes asterisks for emphasis depends on the characters on both sides of them. So a paragraph holds
 * control characters in their place until it is whole. Then each pair becomes marks if those would count, and HTML if not.
 */
enum Emphasis {
    STRONG('\1', "**", "strong"),
    ITALIC('\3', "*", "em"),
    STRUCK('\5', "~~", "del");

    private static final Emphasis[] ALL = values();

    /** The character after it closes the span. */
    private final char opener;

    private final String marks;
    private final String tag;

    Emphasis(char opener, String marks, String tag) {
        this.opener = opener;
        this.marks = marks;
        this.tag = tag;
    }

    /** The page's own text must have none of these. */
    static boolean isPlaceholder(char next) {
        return next >= 1 && next <= 2 * ALL.length;
    }

    String around(String text) {
        return opener + text + (char) (opener + 1);
    }

    static String resolve(CharSequence paragraph) {
        if (!hasPlaceholder(paragraph)) {
            return paragraph.toString();
        }
        String text = " " + joinNeighbours(paragraph) + " ";
        StringBuilder resolved = new StringBuilder();
        Deque<String> closings = new ArrayDeque<>();
        boolean inSharedRun = false;
        for (int at = 1; at < text.length() - 1; at++) {
            char next = text.charAt(at);
            if (isOpener(next)) {
                Emphasis kind = ALL[next / 2];
                char before = text.charAt(at - 1);
                // In ***a*b*c***, the asterisk before c would close what the first three opened.
                boolean mayClose = inSharedRun && !isOpener(before) && !Blocks.isSpace(before);
                boolean counts = !mayClose
                        && (isOpener(before) || !isPlaceholder(before))
                        && flanks(text.charAt(at + 1), before)
                        && closes(text, text.indexOf(next + 1, at));
                inSharedRun |= isOpener(before);
                resolved.append(counts ? kind.marks : "<" + kind.tag + ">");
                closings.push(counts ? kind.marks : "</" + kind.tag + ">");
            } else if (isPlaceholder(next)) {
                resolved.append(closings.pop());
                inSharedRun &= !closings.isEmpty();
            } else {
                resolved.append(next);
            }
        }
        return resolved.toString();
    }

    private static boolean hasPlaceholder(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            if (isPlaceholder(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    /** Two spans of a kind that touch become one, unless that would join two spans of code, or make a link an image. */
    private static StringBuilder joinNeighbours(CharSequence text) {
        StringBuilder joined = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            int last = joined.length() - 1;
            if (isOpener(next)
                    && last > 0
                    && joined.charAt(last) == next + 1
                    && "`!".indexOf(joined.charAt(last - 1)) < 0) {
                joined.setLength(last);
            } else {
                joined.append(next);
            }
        }
        return joined;
    }

    private static boolean closes(String text, int at) {
        return flanks(text.charAt(at - 1), text.charAt(at + 1));
    }

    /** Versions of CommonMark differ on symbols, so those count as punctuation inside the marks, and as letters outside. */
    private static boolean flanks(char inside, char outside) {
        return Character.isLetterOrDigit(inside)
                || (!Character.isSpaceChar(inside) && !Character.isWhitespace(inside) && isBoundary(outside));
    }

    private static boolean isBoundary(char next) {
        return switch (Character.getType(next)) {
            case Character.SPACE_SEPARATOR,
                    Character.CONNECTOR_PUNCTUATION,
                    Character.DASH_PUNCTUATION,
                    Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION,
                    Character.OTHER_PUNCTUATION -> true;
            case Character.CONTROL -> next == '\n' || isPlaceholder(next);
            default -> next < 0x80 && !Character.isLetterOrDigit(next);
        };
    }

    private static boolean isOpener(char next) {
        return isPlaceholder(next) && next % 2 == 1;
    }
}
