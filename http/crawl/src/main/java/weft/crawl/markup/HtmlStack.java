package weft.crawl.markup;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** HTML's open elements, and the formatting that is to open again. Each start and end goes to the handler. */
final class HtmlStack {
    /** As in browsers, deeper elements become siblings. */
    private static final int DEEPEST = 512;
    /** These bound the work for each tag. */
    private static final int DEEPEST_SEARCH = 100;

    private static final int MOST_REOPENED = 12;
    private static final int MOST_ALIKE = 3;
    /** A handler reads the attributes each time that an element opens again. Past this, in a whole page, it has none. */
    private static final int MOST_REOPENED_WEIGHT = 10_000_000;

    static final class Element {
        final Name name;
        Attributes attributes;
        /** Where it and its content go. */
        Markup.Handler sink;

        boolean isOpen;
        /** Its end tag has come, but a block in it is still open. */
        boolean isEnding;

        Element(Name name, Attributes attributes, Markup.Handler sink) {
            this.name = name;
            this.attributes = attributes;
            this.sink = sink;
        }
    }

    private final Markup.Handler handler;
    private final List<Element> open = new ArrayList<>();
    /** With each cell and the like that is open, since formatting does not reach into one. */
    private final List<Element> formatting = new ArrayList<>();

    private int paragraphs;
    private long reopenedWeight;

    HtmlStack(Markup.Handler handler) {
        this.handler = handler;
    }

    Name current() {
        return open.getLast().name;
    }

    boolean hasParagraph() {
        return paragraphs > 0;
    }

    void push(Name name, Attributes attributes) throws IOException {
        if (open.size() == DEEPEST) {
            pop();
        }
        Markup.Handler place =
                open.isEmpty() ? handler : belongsInTable(name, attributes) ? open.getLast().sink : placeForContent();
        Element element = new Element(name, attributes, name.is(Markup.HTML, "table") ? new HeldTable(place) : place);
        begin(element);
        if (name.has(Trait.FORMATTING)) {
            forgetOldestLike(element);
        }
        if (name.has(Trait.FORMATTING) || isFence(name)) {
            formatting.add(element);
        }
    }

    void text(String text) {
        (current().has(Trait.TABLE_FRAME) && text.isBlank() ? open.getLast().sink : placeForContent()).text(text);
    }

    /** Takes the end tag of a well-nested inline element, which most are. Returns false for any other. */
    boolean endIfCurrent(Name name) throws IOException {
        Element current = open.getLast();
        if (current.name.has(Trait.STRUCTURE) || !current.name.is(name.local())) {
            return false;
        }
        if (current.name.has(Trait.FORMATTING)) {
            forget(current);
        }
        pop();
        return true;
    }

    void pop() throws IOException {
        do {
            Element element = open.removeLast();
            element.isOpen = false;
            element.sink.end(element.name);
            paragraphs -= element.name.is(Markup.HTML, "p") ? 1 : 0;
            if (element.name.has(Trait.SCOPE)) {
                leaveScope(element);
            }
        } while (!open.isEmpty() && open.getLast().isEnding);
    }

    /** Closes the element, and all that are in it. Does nothing for null. */
    void close(@Nullable Element element) throws IOException {
        while (element != null && element.isOpen) {
            pop();
        }
    }

    void closeAllIn(Element element) throws IOException {
        while (element.isOpen && !open.getLast().equals(element)) {
            pop();
        }
    }

    void closeAll() throws IOException {
        close(open.getFirst());
    }

    /** Closes it as soon as what is in it has closed. */
    void closeWhenInnermost(Element element) throws IOException {
        element.isEnding = true;
        if (open.getLast().equals(element)) {
            pop();
        }
    }

    /** The innermost that is wanted, unless a barrier comes first. */
    @Nullable
    Element find(Predicate<Name> wanted, Predicate<Name> barrier) {
        for (int i = open.size() - 1; i >= Math.max(0, open.size() - DEEPEST_SEARCH); i--) {
            Element element = open.get(i);
            if (!element.isEnding && wanted.test(element.name)) {
                return element;
            }
            if (!element.isEnding && barrier.test(element.name)) {
                return null;
            }
        }
        return null;
    }

    /** The latest of that name which is open, or is to open again. */
    @Nullable
    Element findFormatting(Name name) {
        for (int i = formatting.size() - 1; i >= 0 && !isFence(formatting.get(i).name); i--) {
            if (formatting.get(i).name.is(name.local())) {
                return formatting.get(i);
            }
        }
        return null;
    }

    void forget(Element element) {
        int index = formatting.lastIndexOf(element);
        if (index >= 0) {
            formatting.remove(index);
        }
    }

    /** Call before text or an inline element. */
    void reopenFormatting() throws IOException {
        int first = formatting.size();
        while (first > 0 && !formatting.get(first - 1).isOpen) {
            first--;
        }
        for (int i = first; i < formatting.size() && open.size() < DEEPEST; i++) {
            Element again = formatting.get(i);
            again.sink = placeForContent();
            reopenedWeight += again.attributes.weight();
            again.attributes = reopenedWeight > MOST_REOPENED_WEIGHT ? Attributes.NONE : again.attributes;
            begin(again);
        }
    }

    private void begin(Element element) throws IOException {
        open.add(element);
        element.isOpen = true;
        paragraphs += element.name.is(Markup.HTML, "p") ? 1 : 0;
        element.sink.start(element.name, element.attributes);
    }

    private void leaveScope(Element element) throws IOException {
        if (isFence(element.name)) {
            formatting
                    .subList(formatting.lastIndexOf(element), formatting.size())
                    .clear();
        } else if (element.name.is("table") && element.sink instanceof HeldTable table) {
            table.release();
        }
    }

    private Markup.Handler placeForContent() {
        Element parent = open.getLast();
        return parent.name.has(Trait.TABLE_FRAME) && parent.sink instanceof HeldTable table ? table.outer : parent.sink;
    }

    private static boolean belongsInTable(Name name, Attributes attributes) {
        return name.has(Trait.TABLE_PART)
                || switch (name.local()) {
                    case "script", "style", "template", "form" -> true;
                    case "input" -> attributes.get("type").equalsIgnoreCase("hidden");
                    default -> false;
                };
    }

    private void forgetOldestLike(Element added) {
        int alike = 0;
        for (int i = formatting.size() - 1; i >= 0 && !isFence(formatting.get(i).name); i--) {
            Element other = formatting.get(i);
            alike += other.name.is(added.name.local()) && other.attributes.areSameAs(added.attributes) ? 1 : 0;
            if (alike == MOST_ALIKE || formatting.size() - i == MOST_REOPENED) {
                formatting.remove(i);
                return;
            }
        }
    }

    private static boolean isFence(Name name) {
        return name.has(Trait.SCOPE) && !name.has(Trait.TABLE_FRAME) && !name.is("select");
    }
}
