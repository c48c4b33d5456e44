package weft.crawl.markup;

import static weft.crawl.markup.Markup.HTML;
import static weft.crawl.markup.Trait.ENDS_FOREIGN;
import static weft.crawl.markup.Trait.ENDS_PARAGRAPH;
import static weft.crawl.markup.Trait.FORMATTING;
import static weft.crawl.markup.Trait.HEADING;
import static weft.crawl.markup.Trait.METADATA;
import static weft.crawl.markup.Trait.ONLY_TEXT;
import static weft.crawl.markup.Trait.RAW_TEXT;
import static weft.crawl.markup.Trait.SCOPE;
import static weft.crawl.markup.Trait.STRUCTURE;
import static weft.crawl.markup.Trait.TABLE_FRAME;
import static weft.crawl.markup.Trait.TABLE_PART;
import static weft.crawl.markup.Trait.VOID;

import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.HtmlStack.Element;

/**
 * Nests tags by HTML's rules: it supplies those that are left out, and ignores those that are out of place.
 *
 * <p>A browser can go back, and this cannot. So in {@code <b><p>one</b>two</p>}, the bold goes on to the end of the paragraph.
 */
final class HtmlNesting {
    private static final Set<String> HOLD_HTML =
            Set.of("foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext");
    private static final Predicate<Name> ENDS_SCOPE = name -> name.has(SCOPE) || holdsHtml(name);
    private static final Predicate<Name> IS_STRUCTURE = name -> name.has(STRUCTURE) || holdsHtml(name);
    private static final Predicate<Name> ENDS_TABLE_SCOPE = named("table").or(named("template"));
    private static final Predicate<Name> ENDS_BUTTON_SCOPE = ENDS_SCOPE.or(named("button"));
    private static final Predicate<Name> IS_PARAGRAPH = named("p");

    private enum Part {
        HEAD,
        BODY,
        FRAMESET
    }

    private final HtmlStack stack;

    private Part part = Part.HEAD;

    private boolean begun;
    private boolean hasDoctype;
    private boolean inForm;
    private boolean showsAnything;

    HtmlNesting(Markup.Handler handler) {
        this.stack = new HtmlStack(handler);
    }

    /** Without one, a table does not end a paragraph. */
    void noteDoctype() {
        hasDoctype |= !begun;
    }

    boolean isInOnlyText() {
        return begun && (stack.current().has(ONLY_TEXT) || stack.current().has(RAW_TEXT));
    }

    boolean isInForeignContent() {
        return begun && !stack.current().isHtml();
    }

    /** Returns the element's name, if it is now open. */
    @Nullable
    Name start(Name written, Attributes attributes, boolean selfClosing) throws IOException {
        String tag = written.local();
        Name name = written.is("image") && !isInForeignContent() ? Name.of(HTML, "img") : written;
        if (part != Part.BODY && !startOutsideBody(name, attributes)) {
            return null;
        }
        if (takesForeignTags() && !endsForeign(name, attributes)) {
            return open(Name.of(stack.current().namespace(), tag), attributes, selfClosing);
        }
        while (takesForeignTags()) {
            stack.pop();
        }
        showsAnything |= name.has(Trait.SHOWN);
        if (!makeRoomFor(name)) {
            return null;
        }

        if (!name.has(ENDS_PARAGRAPH)
                && !name.has(TABLE_PART)
                && !name.has(METADATA)
                && !name.is("table")
                && !name.has(RAW_TEXT)
                && !name.has(ONLY_TEXT)) {
            stack.reopenFormatting();
        }
        return switch (tag) {
            case "svg" -> open(Name.of(Markup.SVG, tag), attributes, selfClosing);
            case "math" -> open(Name.of(Markup.MATHML, tag), attributes, selfClosing);
            case "form" -> open(name, attributes, stack.current().has(TABLE_FRAME));
            default -> open(name, attributes, name.has(VOID));
        };
    }

    void text(String text) throws IOException {
        if (part != Part.BODY && isAtTop()) {
            if (part == Part.FRAMESET || text.isBlank()) {
                return;
            }
            startBody(Attributes.NONE);
        }
        Name parent = stack.current();
        if (!parent.has(RAW_TEXT)
                && !parent.has(ONLY_TEXT)
                && !takesForeignTags()
                && !(parent.has(TABLE_FRAME) && text.isBlank())) {
            stack.reopenFormatting();
            showsAnything = showsAnything || !text.isBlank();
        }
        stack.text(text);
    }

    void end(Name name) throws IOException {
        String tag = name.local();
        if (!begun) {
            return;
        }
        if (stack.endIfCurrent(name)) {
            return;
        }
        Element foreign =
                isInForeignContent() ? stack.find(open -> open.is(tag) && !open.isHtml(), open -> open.isHtml()) : null;
        if (foreign != null) {
            stack.close(foreign);
            return;
        }
        if (name.has(FORMATTING)) {
            endFormatting(name);
            return;
        }
        switch (tag) {
            case "html", "head", "body" -> {}
            case "br" -> start(name, Attributes.NONE, true);
            case "p" -> {
                if (stack.find(IS_PARAGRAPH, ENDS_BUTTON_SCOPE) == null && (part == Part.BODY || !isAtTop())) {
                    start(name, Attributes.NONE, false);
                }
                endParagraph();
            }
            case "form" -> endForm();
            case "li" ->
                stack.close(stack.find(named(tag), ENDS_SCOPE.or(named("ul")).or(named("ol"))));
            case "template" -> stack.close(stack.find(named(tag), _ -> false));
            default ->
                stack.close(stack.find(name.has(HEADING) ? open -> open.has(HEADING) : named(tag), barrierFor(name)));
        }
    }

    void endDocument() throws IOException {
        if (part == Part.HEAD) {
            startBody(Attributes.NONE);
        }
        stack.closeAll();
    }

    private @Nullable Name open(Name name, Attributes attributes, boolean isEmpty) throws IOException {
        stack.push(name, attributes);
        if (isEmpty) {
            stack.pop();
        }
        return isEmpty ? null : name;
    }

    /** Returns whether the tag is still to be opened. */
    private boolean startOutsideBody(Name name, Attributes attributes) throws IOException {
        String tag = name.local();
        if (!begun) {
            begun = true;
            stack.push(Name.of(HTML, "html"), tag.equals("html") ? attributes : Attributes.NONE);
            stack.push(Name.of(HTML, "head"), Attributes.NONE);
        }
        if (part == Part.FRAMESET) {
            return tag.equals("frameset") || tag.equals("frame") || tag.equals("noframes");
        }
        if (!isAtTop() || name.has(METADATA) || tag.equals("noscript") || tag.equals("html") || tag.equals("head")) {
            return true;
        }
        startBody(tag.equals("body") ? attributes : Attributes.NONE);
        return true;
    }

    private void startBody(Attributes attributes) throws IOException {
        if (!begun) {
            startOutsideBody(Name.of(HTML, "html"), Attributes.NONE);
        }
        stack.close(stack.find(named("head"), _ -> false));
        stack.push(Name.of(HTML, "body"), attributes);
        part = Part.BODY;
    }

    /** Whether nothing is open but the page's own frame. */
    private boolean isAtTop() {
        return !begun
                || stack.current().is(HTML, "head")
                || stack.current().is(HTML, "frameset")
                || stack.current().is(HTML, "html");
    }

    /** Closes what the tag ends. Returns false if it is to be ignored. */
    private boolean makeRoomFor(Name name) throws IOException {
        if (name.has(TABLE_PART)) {
            return makeRoomInTable(name);
        }
        switch (name.local()) {
            case "html", "head", "body" -> {
                return false;
            }
            case "frame" -> {
                return part == Part.FRAMESET;
            }
            case "frameset" -> {
                return startFrameset();
            }
            case "form" -> {
                if (inForm) {
                    return false;
                }
                inForm = true;
            }
            case "table" -> {
                if (stack.find(open -> open.has(TABLE_FRAME), named("template").or(open -> open.has(TABLE_PART)))
                        != null) {
                    stack.close(stack.find(named("table"), ENDS_TABLE_SCOPE));
                }
                if (hasDoctype) {
                    endParagraph();
                }
            }
            case "li" -> endItem(named("li"));
            case "dd", "dt" -> endItem(named("dd").or(named("dt")));
            case "a", "nobr" -> {
                if (stack.findFormatting(name) != null) {
                    endFormatting(name);
                }
            }
            case "button" -> stack.close(stack.find(named("button"), ENDS_SCOPE));
            case "input", "select" -> {
                Element select = stack.find(named("select"), ENDS_SCOPE);
                stack.close(select);
                return select == null || name.has(VOID);
            }
            case "option" -> endIfCurrent("option");
            case "optgroup" -> endIfCurrent("option", "optgroup");
            case "rb", "rp", "rt" -> endIfCurrent("rb", "rp", "rt");
            case "rtc" -> endIfCurrent("rb", "rp", "rt", "rtc");
            default -> {}
        }
        if (name.has(ENDS_PARAGRAPH)) {
            endParagraph();
        }
        if (name.has(HEADING) && stack.current().has(HEADING)) {
            stack.pop();
        }
        return true;
    }

    private boolean makeRoomInTable(Name name) throws IOException {
        Element table = stack.find(ENDS_TABLE_SCOPE, _ -> false);
        if (table == null || !table.name.is("table")) {
            return false;
        }
        boolean isCell = name.is("td") || name.is("th");
        Element row = isCell ? stack.find(named("tr"), ENDS_TABLE_SCOPE) : null;
        Element rows = isCell || name.is("tr")
                ? stack.find(named("tbody").or(named("thead")).or(named("tfoot")), ENDS_TABLE_SCOPE)
                : name.is("col") ? stack.find(named("colgroup"), ENDS_TABLE_SCOPE) : null;
        stack.closeAllIn(row != null ? row : rows != null ? rows : table);
        if (row == null && rows == null && (isCell || name.is("tr"))) {
            stack.push(Name.of(HTML, "tbody"), Attributes.NONE);
        }
        if (row == null && isCell) {
            stack.push(Name.of(HTML, "tr"), Attributes.NONE);
        }
        return true;
    }

    private boolean startFrameset() throws IOException {
        if (part != Part.FRAMESET && !showsAnything) {
            stack.close(stack.find(named("body"), _ -> false));
            part = Part.FRAMESET;
        }
        return part == Part.FRAMESET;
    }

    private void endParagraph() throws IOException {
        if (stack.hasParagraph()) {
            stack.close(stack.find(IS_PARAGRAPH, ENDS_BUTTON_SCOPE));
        }
    }

    private void endItem(Predicate<Name> item) throws IOException {
        stack.close(stack.find(
                item,
                IS_STRUCTURE.and(
                        named("div").or(IS_PARAGRAPH).or(named("address")).negate())));
    }

    private void endIfCurrent(String... tags) throws IOException {
        for (String tag : tags) {
            if (stack.current().is(HTML, tag)) {
                stack.pop();
            }
        }
    }

    /** A form's end tag leaves the elements in it open. */
    private void endForm() throws IOException {
        Element form = inForm ? stack.find(named("form"), ENDS_SCOPE) : null;
        inForm = false;
        if (form != null) {
            endIfCurrent("option", "p", "li", "dd", "dt");
            stack.closeWhenInnermost(form);
        }
    }

    private void endFormatting(Name name) throws IOException {
        Element element = stack.findFormatting(name);
        if (element == null) {
            stack.close(stack.find(named(name.local()), IS_STRUCTURE));
        } else if (!element.isOpen) {
            stack.forget(element);
        } else if (stack.find(named(name.local()), IS_STRUCTURE) != null) {
            stack.forget(element);
            stack.close(element);
        } else if (stack.find(named(name.local()), ENDS_SCOPE) != null) {
            stack.forget(element);
            stack.closeAllIn(Objects.requireNonNull(stack.find(IS_STRUCTURE, _ -> false)));
            stack.closeWhenInnermost(element);
        }
    }

    private boolean takesForeignTags() {
        return isInForeignContent() && !holdsHtml(stack.current());
    }

    private static boolean endsForeign(Name name, Attributes attributes) {
        return name.has(ENDS_FOREIGN)
                || (name.is("font") && (attributes.has("color") || attributes.has("face") || attributes.has("size")));
    }

    private static boolean holdsHtml(Name name) {
        return !name.isHtml() && HOLD_HTML.contains(name.local());
    }

    private static Predicate<Name> barrierFor(Name name) {
        if (name.has(TABLE_PART) || name.has(TABLE_FRAME)) {
            return ENDS_TABLE_SCOPE;
        }
        return name.has(STRUCTURE) ? ENDS_SCOPE : IS_STRUCTURE;
    }

    private static Predicate<Name> named(String tag) {
        return name -> name.is(HTML, tag);
    }
}
