package weft.crawl.text;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** Spells superscripts and subscripts where there is no markup for them, as 10³, H₂O, x^n and a_(i+1). */
final class IndexFilter implements Markup.Handler {
    /** Each level copies the text in it. */
    private static final int DEEPEST = 5;

    /** Anything longer is small print. */
    private static final int LONGEST = 40;

    private static final String LEVEL = "0123456789+-−=()";
    private static final String RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾";
    private static final String LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎";

    /** A note's mark in brackets, a sign such as ®, and the ending of an ordinal cannot be misread. */
    private static final Pattern CLEAR = Pattern.compile("\\[.*]|[^\\p{L}\\p{N}]*+|st|nd|rd|th|er|ème");

    private record Index(boolean raised, StringBuilder text) {}

    private final Markup.Handler next;
    private final BooleanSupplier applies;
    private final Deque<Index> open = new ArrayDeque<>();

    IndexFilter(Markup.Handler next, BooleanSupplier applies) {
        this.next = next;
        this.applies = applies;
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        if (!open.isEmpty() && (open.size() == DEEPEST || interrupts(name))) {
            while (!open.isEmpty()) {
                close();
            }
        }
        if (isIndex(name) && applies.getAsBoolean()) {
            open.push(new Index(name.is("sup"), new StringBuilder()));
        }
        next.start(name, attributes);
    }

    @Override
    public void text(String text) {
        if (open.isEmpty()) {
            next.text(text);
        } else {
            open.element().text().append(text);
        }
    }

    @Override
    public void end(Name name) {
        if (!open.isEmpty() && isIndex(name)) {
            close();
        }
        next.end(name);
    }

    /** The spaces at its edges stay outside. */
    private void close() {
        Index index = open.pop();
        String whole = index.text().toString();
        String inner = whole.strip();
        int start = whole.length() - whole.stripLeading().length();
        text(whole.substring(0, start) + spelled(inner, index.raised()) + whole.substring(start + inner.length()));
    }

    private static String spelled(String index, boolean raised) {
        if (index.length() > LONGEST) {
            return " " + index + " ";
        }
        if (index.chars().allMatch(next -> LEVEL.indexOf(next) >= 0)) {
            StringBuilder small = new StringBuilder();
            index.chars().forEach(next -> small.append((raised ? RAISED : LOWERED).charAt(LEVEL.indexOf(next))));
            return small.toString();
        }
        if (CLEAR.matcher(index).matches()) {
            return index;
        }
        return (raised ? "^" : "_") + (index.length() == 1 ? index : "(" + index + ")");
    }

    private static boolean isIndex(Name name) {
        return name.is("sup") || name.is("sub");
    }

    private static boolean interrupts(Name name) {
        return Blocks.isBlock(name) || name.is("br") || Blocks.holdsNoText(name);
    }
}
