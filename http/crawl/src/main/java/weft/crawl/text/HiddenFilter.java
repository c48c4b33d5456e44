package weft.crawl.text;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;

/** Leaves out what is no part of the text that a reader sees: hidden elements, ruby's readings and line numbers. */
final class HiddenFilter implements Markup.Handler {
    private static final NameSet NEVER_TEXT = NameSet.of("rt rp rtc datalist");
    private static final NameSet NEVER_TEXT_IN_SVG = NameSet.of("title desc metadata");

    private static final NameSet GUTTERS =
            NameSet.of("lineno linenodiv linenumber line-number line-numbers-rows line-numbers-wrapper src-line-numbers"
                    + " rouge-gutter hljs-ln-numbers hljs-ln-n blob-num crayon-nums CodeMirror-linenumber cm-gutters");

    /** On other elements, these classes lay the page out, or ask a script for numbers. */
    private static final NameSet GUTTER_CELLS = NameSet.of("gutter linenos line-numbers");

    private static final NameSet GUTTERS_IN_CODE = NameSet.of("ln lnt linenos line-numbers");

    /** Where it writes styles in place of classes. */
    private static final String PYGMENTS_GUTTER = "padding-left: 5px; padding-right: 5px;";

    private static final Pattern NUMBERS = Pattern.compile("[\\s\\h\\d:.|]*+");

    private enum Reason {
        NEVER_TEXT,
        /** Until the page's headline comes: then the element is the page itself, which a script shows once it has loaded. */
        HIDDEN,
        /** Until text comes that is no number. */
        GUTTER
    }

    private record Omission(Reason reason, int depth) {}

    private final Markup.Handler next;

    /** For each open element, whether it was passed on. */
    private final Deque<Boolean> passed = new ArrayDeque<>();

    private final Deque<Omission> omissions = new ArrayDeque<>();
    private int codeDepth;
    private boolean headlineSeen;

    HiddenFilter(Markup.Handler next) {
        this.next = next;
    }

    static boolean isHidden(Name name, Attributes element) {
        boolean saysSo = element.has("hidden")
                || (name.is("dialog") && !element.has("open"))
                || Styles.valueOf(element, "display").equals("none")
                || Styles.valueOf(element, "visibility").equals("hidden");
        return saysSo && !isShownLater(name, element);
    }

    /** A folded section or a tab is a click away. React sends the late parts of a page hidden, with such ids. */
    private static boolean isShownLater(Name name, Attributes element) {
        return name.local().matches("html|body")
                || element.get("hidden").equalsIgnoreCase("until-found")
                || element.get("role").equals("tabpanel")
                || element.get("id").startsWith("S:");
    }

    @Override
    public void start(Name name, Attributes attributes) throws IOException {
        if (isNeverText(name, attributes)) {
            omissions.push(new Omission(Reason.NEVER_TEXT, passed.size()));
        } else if (isHidden(name, attributes)) {
            omissions.push(new Omission(Reason.HIDDEN, passed.size()));
        } else if (omissions.isEmpty() && isGutter(name, attributes)) {
            omissions.push(new Omission(Reason.GUTTER, passed.size()));
        } else if (!headlineSeen && name.is("h1")) {
            if (isOmittedOnlyAs(Reason.HIDDEN)) {
                omissions.pop();
            }
            headlineSeen = omissions.isEmpty();
        }
        codeDepth += isCode(name) ? 1 : 0;
        passed.push(omissions.isEmpty());
        if (passed.element()) {
            next.start(name, attributes);
        }
    }

    @Override
    public void text(String text) {
        if (isOmittedOnlyAs(Reason.GUTTER) && !NUMBERS.matcher(text).matches()) {
            omissions.pop();
        }
        if (omissions.isEmpty()) {
            next.text(text);
        }
    }

    @Override
    public void end(Name name) {
        codeDepth -= isCode(name) ? 1 : 0;
        if (passed.pop()) {
            next.end(name);
        } else if (!omissions.isEmpty() && omissions.element().depth() == passed.size()) {
            omissions.pop();
        } else if (omissions.isEmpty() && Blocks.isBlock(name)) {
            next.text(" "); // Its start was left out, but its last word must not run into the next.
        }
    }

    private boolean isOmittedOnlyAs(Reason reason) {
        return omissions.size() == 1 && omissions.element().reason() == reason;
    }

    private static boolean isNeverText(Name name, Attributes element) {
        return name.isIn(NEVER_TEXT)
                || (name.is("template") && !element.has("shadowrootmode"))
                || (name.isIn(NEVER_TEXT_IN_SVG) && name.namespace().equals(Markup.SVG));
    }

    private boolean isGutter(Name name, Attributes element) {
        if (codeDepth > 0 && name.is("span") && isGutterInCode(element)) {
            return true;
        }
        if (isCode(name)) {
            return element.get("class").equals("lineno");
        }
        return element.hasClass(GUTTERS) || (Blocks.isCell(name) && element.hasClass(GUTTER_CELLS));
    }

    private static boolean isGutterInCode(Attributes element) {
        return element.hasClass(GUTTERS_IN_CODE)
                || Styles.valueOf(element, "user-select").equals("none")
                || element.style().endsWith(PYGMENTS_GUTTER);
    }

    private static boolean isCode(Name name) {
        return name.is("pre") || name.is("code");
    }
}
