package weft.crawl.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;

/** Replaces all the forms of each formula by one {@code math} element, which holds its TeX as one piece of text. */
final class FormulaFilter implements Markup.Handler {
    static final Name MATH = Name.of(Markup.HTML, "math");

    private static final Name DIV = Name.of(Markup.HTML, "div");

    private static final Attributes DISPLAYED = Attributes.NONE.with("display", "block");

    private static final NameSet WRAPPERS = NameSet.of("katex katex-display mwe-math-element");
    private static final NameSet PICTURES = NameSet.of("math latex tex mwe-math-fallback-image-inline");

    /** MathJax 2 has no wrapper: a preview, a frame and the script with the source follow one another. */
    private static final NameSet PREVIEW = NameSet.of("MathJax_Preview");

    private static final NameSet FRAMES = NameSet.of(
            "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display MathJax_MathML MathJax_PHTML");

    /** These hold TeX that a script would draw. They can mean anything else too, so it must have its delimiters. */
    private static final NameSet SOURCES = NameSet.of("math math-container math-tex arithmatex");

    private static final Pattern DELIMITED =
            Pattern.compile("(?s)\\s*+(?:\\\\\\[(.*)\\\\]|\\$\\$(.*)\\$\\$|\\\\\\((.*)\\\\\\)|\\$([^$]*+)\\$)\\s*+");

    private enum Kind {
        OTHER,
        SOURCE,
        PREVIEW,
        FRAME,
        SCRIPT,
        WHOLE,
        /** Within one of the four above. */
        PART
    }

    private final Markup.Handler next;
    private final Deque<Kind> open = new ArrayDeque<>();
    private @Nullable Formula formula;

    /** How many of the formula's elements are open. At 0, it waits for MathJax 2's next element. */
    private int depth;

    private Kind lastEnded = Kind.OTHER;
    private boolean spaceFollows;

    FormulaFilter(Markup.Handler next) {
        this.next = next;
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        if (depth > 0 && Blocks.isBlock(name) && !name.is("div")) {
            flush(); // A formula that was never closed must not swallow the page.
        }
        Kind kind = depth > 0 ? Kind.PART : kindOf(name, attributes);
        open.push(kind);
        if (kind == Kind.FRAME && lastEnded == Kind.PREVIEW) {
            formula = null;
        } else if (kind != Kind.PART && kind != Kind.SCRIPT) {
            flush();
        }
        if (kind == Kind.OTHER || kind == Kind.SOURCE) {
            next.start(name, attributes);
        } else {
            formula = formula == null ? new Formula() : formula;
            formula.start(name, attributes);
            spaceFollows = false;
            depth++;
        }
    }

    @Override
    public void text(String text) {
        if (formula != null && depth > 0) {
            formula.text(text);
        } else if (formula != null && text.isBlank()) {
            spaceFollows = true;
        } else {
            flush();
            if (open.peek() != Kind.SOURCE || !sendIfDelimited(text)) {
                next.text(text);
            }
        }
    }

    @Override
    public void end(Name name) {
        Kind kind = open.pop();
        if (kind == Kind.OTHER || kind == Kind.SOURCE) {
            flush();
            next.end(name);
        } else if (formula != null && depth > 0) {
            formula.end(name);
            depth--;
            lastEnded = kind;
            if (kind == Kind.WHOLE || kind == Kind.SCRIPT) {
                flush();
            }
        }
    }

    /** Passes on the formula that is held. Call it at the end of the document too. */
    void flush() {
        if (formula != null) {
            send(formula.tex(), formula.isDisplayed());
            if (spaceFollows) {
                next.text(" ");
            }
            formula = null;
            depth = 0;
            lastEnded = Kind.OTHER;
        }
    }

    private static Kind kindOf(Name name, Attributes element) {
        Kind kind = switch (name.local()) {
            case "math", "mjx-container" -> Kind.WHOLE;
            case "script" -> element.get("type").startsWith("math/") ? Kind.SCRIPT : Kind.OTHER;
            case "img" -> element.hasClass(PICTURES) && element.has("alt") ? Kind.WHOLE : Kind.OTHER;
            case "span", "div" -> kindByClass(element);
            default -> Kind.OTHER;
        };
        return kind == Kind.OTHER || HiddenFilter.isHidden(name, element) ? Kind.OTHER : kind;
    }

    private static Kind kindByClass(Attributes element) {
        if (element.hasClass(PREVIEW)) {
            return Kind.PREVIEW;
        }
        if (element.hasClass(FRAMES)) {
            return Kind.FRAME;
        }
        return element.hasClass(WRAPPERS) ? Kind.WHOLE : element.hasClass(SOURCES) ? Kind.SOURCE : Kind.OTHER;
    }

    private boolean sendIfDelimited(String text) {
        Matcher delimited = DELIMITED.matcher(text);
        if (!delimited.matches()) {
            return false;
        }
        boolean displayed = delimited.group(1) != null || delimited.group(2) != null;
        send(Formula.onOneLine(Formula.withoutComments(delimited.replaceFirst("$1$2$3$4"))), displayed);
        return true;
    }

    private void send(String tex, boolean displayed) {
        try {
            if (displayed) {
                next.start(DIV, Attributes.NONE);
            }
            next.start(MATH, displayed ? DISPLAYED : Attributes.NONE);
            next.text(tex);
            next.end(MATH);
            if (displayed) {
                next.end(DIV);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
