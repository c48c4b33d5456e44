package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;

/** One formula, which a page may give as source, as MathML, as a label and as drawn. The best of them becomes TeX. */
final class Formula implements Markup.Handler {
    private static final NameSet DISPLAY_CLASSES = NameSet.of(
            "katex-display MathJax_Display MathJax_SVG_Display MJXc-display mwe-math-fallback-image-display");
    private static final Pattern TEX_TYPE = Pattern.compile("(?i)\\b(la)?tex\\b|asciimath");
    private static final Pattern SIGN_OF_TEX = Pattern.compile("[\\\\^_]");
    private static final Pattern TEX_COMMENT = Pattern.compile("(\\\\.)|%.*+");
    private static final Pattern TEX_SPECIAL = Pattern.compile("[{}%#&$_]");

    /** MediaWiki puts this around every formula. */
    private static final Pattern STYLED = Pattern.compile("\\{\\\\(?:display|text)style (.*)}");

    private static final Set<String> TOKENS = Set.of("mi", "mn", "mo", "ms", "mtext");

    /** What TeX has around a MathML element, and between its children. The last separator repeats. */
    private record Notation(String before, String after, List<String> separators) {
        Notation(String before, String after, String... separators) {
            this(before, after, List.of(separators));
        }
    }

    private static final Notation ROW = new Notation("", "", "");
    private static final Notation ABOVE = new Notation("", "}", "^{");
    private static final Notation BELOW = new Notation("", "}", "_{");
    private static final Notation BOTH = new Notation("", "}", "_{", "}^{");
    private static final Map<String, Notation> NOTATIONS = Map.ofEntries(
            Map.entry("mfrac", new Notation("\\frac{", "}", "}{")),
            Map.entry("msqrt", new Notation("\\sqrt{", "}", "")),
            Map.entry("mroot", new Notation("(", "}", ")^{1/")),
            Map.entry("msup", ABOVE),
            Map.entry("mover", ABOVE),
            Map.entry("msub", BELOW),
            Map.entry("munder", BELOW),
            Map.entry("msubsup", BOTH),
            Map.entry("munderover", BOTH),
            Map.entry("mmultiscripts", new Notation("", "", " ")),
            Map.entry("mtext", new Notation("\\text{", "}", "")),
            Map.entry("mspace", new Notation(" ", "", "")),
            Map.entry("mtable", new Notation("\\begin{matrix}", "\\end{matrix}", " \\\\ ")),
            Map.entry("mtr", new Notation("", "", " & ")));

    private static final class Part {
        final String tag;
        final StringBuilder text;
        final Notation notation;
        int children;

        Part(String tag, StringBuilder text, Notation notation) {
            this.tag = tag;
            this.text = text;
            this.notation = notation;
        }
    }

    private final StringBuilder source = new StringBuilder();
    private final StringBuilder mathMl = new StringBuilder();
    private final StringBuilder drawn = new StringBuilder();
    private final Deque<Part> parts = new ArrayDeque<>(List.of(new Part("", drawn, ROW)));
    private String label = "";
    private boolean displayed;

    @Override
    public void start(Name name, Attributes element) {
        displayed |= element.get("display").matches("block|true")
                || element.get("type").contains("mode=display")
                || element.hasClass(DISPLAY_CLASSES);
        for (String attribute : List.of("alttext", "data-latex", "alt")) {
            label = label.isBlank() ? element.get(attribute) : label;
        }
        Part parent = parts.element();
        List<String> separators = parent.notation.separators();
        if (parent.children++ > 0) {
            parent.text.append(separators.get(Math.min(parent.children - 2, separators.size() - 1)));
        }
        Part part = new Part(name.local(), textFor(name, element, parent), notationOf(name, element));
        part.text.append(part.notation.before());
        parts.push(part);
    }

    @Override
    public void text(String text) {
        Part part = parts.element();
        if (TOKENS.contains(part.tag)) {
            String escaped = TEX_SPECIAL.matcher(text).replaceAll("\\\\$0");
            part.text.append(part.tag.equals("mtext") ? escaped : escaped.strip());
        } else if (!text.isBlank() || !isMathMl(part)) {
            part.text.append(text);
        }
    }

    @Override
    public void end(Name name) {
        Part part = parts.pop();
        part.text.append(part.notation.after());
    }

    /** Whether it stands on a line of its own. */
    boolean isDisplayed() {
        return displayed;
    }

    /** On one line. A label may be TeX, or the words that a screen reader says. */
    String tex() {
        return Stream.of(
                        withoutComments(source),
                        SIGN_OF_TEX.matcher(label).find() ? withoutComments(label) : "",
                        mathMl.toString(),
                        label,
                        drawn.toString())
                .filter(form -> !form.isBlank())
                .findFirst()
                .map(Formula::onOneLine)
                .orElse("");
    }

    static String onOneLine(String tex) {
        String line = tex.replaceAll("[\\u200B\\u2062-\\u2064]", "")
                .replaceAll("[\\s\\h\\v\\p{Cntrl}\\u2061]++", " ")
                .strip();
        Matcher styled = STYLED.matcher(line);
        return styled.matches() ? styled.group(1).strip() : line;
    }

    private StringBuilder textFor(Name name, Attributes element, Part parent) {
        return switch (name.local()) {
            case "math" -> mathMl.isEmpty() ? mathMl : new StringBuilder();
            case "annotation", "script" ->
                source.isEmpty()
                                && TEX_TYPE.matcher(element.get("encoding") + " " + element.get("type"))
                                        .find()
                        ? source
                        : new StringBuilder();
            case "annotation-xml", "mphantom", "style" -> new StringBuilder();
            default -> parent.text;
        };
    }

    private static Notation notationOf(Name name, Attributes element) {
        if (name.is("mfenced")) {
            return new Notation(
                    element.has("open") ? element.get("open") : "(",
                    element.has("close") ? element.get("close") : ")",
                    ",");
        }
        if (name.is("mfrac") && element.get("linethickness").matches("0[a-z]*+")) {
            return new Notation("{", "}", " \\atop "); // A binomial coefficient, which is no fraction.
        }
        if (element.get("class").equals("pstrut")) {
            return new Notation(" ", "", ""); // KaTeX draws each index and each half of a fraction after one.
        }
        return NOTATIONS.getOrDefault(name.local(), ROW);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isMathMl(Part part) {
        return part.text == mathMl;
    }

    static String withoutComments(CharSequence tex) {
        return TEX_COMMENT.matcher(tex).replaceAll("$1");
    }
}
