package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One paragraph of Markdown, while it is put together. Text from the page is escaped, so that it stays text. */
final class MarkdownLine {
    /** A word may have an underscore in it, as long as that is not at its edge. */
    private static final Pattern MARKS =
            Pattern.compile("[\\\\`*\\[\\]<~]|&(?=#?\\w++;)|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

    private static final Pattern BLOCK_MARK =
            Pattern.compile("\\d{1,9}+(?=[.)](?: |$))|(?=[#>|]|[-+=]++(?: |$)|[-:| ]++$)");

    /** A link around a whole card is repeated in its first paragraphs only, since its URL can be long. */
    private static final int MOST_PARAGRAPHS_LINKED = 3;

    /** Indexes may nest, and each span copies its text. */
    private static final int MOST_SPANS = 12;

    /** Spaces mean nothing in TeX. They keep a reader that knows no formulas from seeing a tag or a link in one. */
    private static final Pattern MARKUP_IN_TEX = Pattern.compile("<(?=\\S)|](?=[(\\[:])");

    /** Marks next to punctuation do not count if a letter is on their other side, so they go within it. */
    private static final Pattern LAST_PUNCTUATION = Pattern.compile("(?<=[\\p{L}\\p{N}])[:.,;!?]$");

    /** The kinds of span. Only the outermost of each counts, but for indexes and links. */
    enum Style {
        LINK,
        STRONG,
        EMPHASIS,
        STRUCK,
        RAISED,
        LOWERED,
        CODE
    }

    private static final class Span {
        final Style style;
        final String target;
        int start;
        int paragraphs;

        Span(Style style, String target, int start) {
            this.style = style;
            this.target = target;
            this.start = start;
        }
    }

    private final StringBuilder text = new StringBuilder();
    private final Deque<Span> spans = new ArrayDeque<>();

    /** More backticks than the code has in a row. */
    static String fenceFor(String code, int least) {
        int length = least;
        int run = 0;
        for (int i = 0; i < code.length(); i++) {
            run = code.charAt(i) == '`' ? run + 1 : 0;
            length = Math.max(length, run + 1);
        }
        return "`".repeat(length);
    }

    static String asCode(String code) {
        String fence = fenceFor(code, 1);
        String padding = code.startsWith("`") || code.endsWith("`") ? " " : "";
        return fence + padding + code + padding + fence;
    }

    /** Returns whether the span counts, and so is to be closed. */
    boolean open(Style style, String target) {
        boolean isIndex = style == Style.RAISED || style == Style.LOWERED;
        boolean nests = isIndex || style == Style.LINK;
        if (isIn(Style.CODE) || (nests ? spans.size() >= MOST_SPANS : isIn(style))) {
            return false;
        }
        if (style == Style.LINK) { // An outer link has only lacked its end tag.
            spans.forEach(outer -> outer.paragraphs = MOST_PARAGRAPHS_LINKED);
        }
        spans.push(new Span(style, target, text.length()));
        return true;
    }

    void close() {
        wrap(spans.pop());
    }

    void append(String piece) {
        String escaped = isIn(Style.CODE) ? piece : escape(piece);
        for (int i = 0; i < escaped.length(); i++) {
            char next = escaped.charAt(i);
            if (!Blocks.isSpace(next)) {
                if (next != 0 && !Blocks.isInvisible(next) && !Emphasis.isPlaceholder(next)) {
                    text.append(next);
                }
            } else if (!text.isEmpty() && !Blocks.isSpace(text.charAt(text.length() - 1))) {
                text.append(' ');
            }
        }
    }

    void appendLines(String piece) {
        String[] lines = piece.split("\n", -1);
        append(lines[0]);
        for (int i = 1; i < lines.length; i++) {
            breakLine();
            append(lines[i]);
        }
    }

    void appendImage(String description, String source) {
        if (!isIn(Style.CODE)) {
            text.append("![")
                    .append(escape(description)
                            .replaceAll("[\\s\\p{Cntrl}]++", " ")
                            .strip())
                    .append("](")
                    .append(source)
                    .append(')');
        }
    }

    void appendFormula(String tex, String delimiter) {
        if (isIn(Style.CODE)) {
            append(tex);
        } else if (!tex.isEmpty()) {
            text.append(!text.isEmpty() && text.charAt(text.length() - 1) == '$' ? " " : "")
                    .append(delimiter)
                    .append(MARKUP_IN_TEX.matcher(tex).replaceAll("$0 ").replace('`', '‘'))
                    .append(tex.endsWith("\\") ? " " : "")
                    .append(delimiter);
        }
    }

    void breakLine() {
        text.append(isIn(Style.CODE) ? ' ' : '\n');
    }

    /** Ends the paragraph. The spans that are open go on in the next. */
    String take() {
        if (text.isEmpty()) {
            return "";
        }
        spans.forEach(this::wrap);
        spans.forEach(span -> span.start = 0);
        StringBuilder paragraph = new StringBuilder();
        int breaks = 0;
        for (String line : Emphasis.resolve(text).split("\n", -1)) {
            breaks++;
            if (!line.isBlank()) {
                paragraph
                        .append(paragraph.isEmpty() ? "" : breaks == 1 ? "  \n" : "\n\n")
                        .append(withoutBlockMark(line.strip()));
                breaks = 0;
            }
        }
        text.setLength(0);
        return paragraph.toString();
    }

    /** Escapes what would make a heading, a quote or an item of the line. */
    private static String withoutBlockMark(String line) {
        Matcher mark = BLOCK_MARK.matcher(line);
        return mark.lookingAt() ? mark.group() + "\\" + line.substring(mark.end()) : line;
    }

    private static String escape(String piece) {
        for (int i = 0; i < piece.length(); i++) {
            switch (piece.charAt(i)) {
                case '\\', '`', '*', '[', ']', '<', '~', '&', '_' -> {
                    return MARKS.matcher(piece).replaceAll("\\\\$0");
                }
                default -> {}
            }
        }
        return piece;
    }

    boolean isIn(Style style) {
        for (Span span : spans) {
            if (span.style == style) {
                return true;
            }
        }
        return false;
    }

    /** Its marks must touch its text, so spaces at its edges stay outside. */
    private void wrap(Span span) {
        String whole = text.substring(span.start);
        String inner = whole.strip();
        if (inner.isEmpty() || (span.style == Style.LINK && ++span.paragraphs > MOST_PARAGRAPHS_LINKED)) {
            return;
        }
        int start = span.start + whole.length() - whole.stripLeading().length();
        String marked = switch (span.style) {
            case LINK -> isPermalink(inner) ? "" : "[" + inner.replace('\n', ' ') + "](" + span.target + ")";
            case STRONG -> between(Emphasis.STRONG, inner);
            case EMPHASIS -> between(Emphasis.ITALIC, inner);
            case STRUCK -> between(Emphasis.STRUCK, inner);
            case RAISED -> "<sup>" + inner + "</sup>";
            case LOWERED -> "<sub>" + inner + "</sub>";
            case CODE -> asCode(inner);
        };
        boolean runsTogether = start > 0
                && !marked.isEmpty()
                && switch (marked.charAt(0)) {
                    case '[' -> text.charAt(start - 1) == '!';
                    case '`' -> text.charAt(start - 1) == '`';
                    default -> false;
                };
        text.replace(start, start + inner.length(), runsTogether ? " " + marked : marked);
    }

    private static String between(Emphasis emphasis, String inner) {
        int end = inner.length() - (LAST_PUNCTUATION.matcher(inner).find(inner.length() - 1) ? 1 : 0);
        return inner.contains("\n\n") ? inner : emphasis.around(inner.substring(0, end)) + inner.substring(end);
    }

    private static boolean isPermalink(String label) {
        return label.equals("¶") || label.equals("#");
    }
}
