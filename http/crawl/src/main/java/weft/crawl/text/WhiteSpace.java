package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;

/** Follows CSS's {@code white-space} through the open elements, which inherit it. */
final class WhiteSpace {
    /** Tailwind's classes stand for one declaration each. */
    private static final NameSet KEEPING_CLASSES =
            NameSet.of("whitespace-pre whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces");

    /** GitHub and highlight.js number a listing by giving each line a row of a table. */
    private static final NameSet CODE_CELLS = NameSet.of("blob-code hljs-ln-code");

    private static final NameSet CODE_TAGS = NameSet.of("code samp tt");

    private final Deque<Boolean> kept = new ArrayDeque<>(List.of(false));

    static boolean isLineOfCode(Attributes cell) {
        return cell.hasClass(CODE_CELLS);
    }

    void start(Attributes element) {
        kept.push(
                switch (Styles.valueOf(element, "white-space")) {
                    case "pre", "pre-wrap", "pre-line", "break-spaces" -> true;
                    case "normal", "nowrap" -> false;
                    default -> kept.element() || element.hasClass(KEEPING_CLASSES) || isLineOfCode(element);
                });
    }

    void end() {
        kept.pop();
    }

    boolean keepsLines() {
        return kept.element();
    }

    /** Whether the element that started last is set as code is. Posts and poems keep their lines too, but wrap them. */
    boolean isCode(Name name, Attributes element) {
        return keepsLines()
                && (name.isIn(CODE_TAGS)
                        || Styles.valueOf(element, "font-family").contains("monospace")
                        || (name.is("div")
                                && Styles.valueOf(element, "white-space").equals("pre")));
    }
}
