package weft.crawl.markup;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Pairs XML's end tags with start tags. One with no partner is ignored, and one that comes early closes those inside it. */
final class OpenElements {
    /** As in browsers, deeper elements become siblings. */
    private static final int DEEPEST = 512;

    private record Element(String tag, Name name, Runnable onEnd) {}

    private final Markup.Handler handler;
    private final Deque<Element> stack = new ArrayDeque<>();

    /** Spares a stray end tag the search of the stack. */
    private final Map<String, Integer> countsByTag = new HashMap<>();

    OpenElements(Markup.Handler handler) {
        this.handler = handler;
    }

    void makeRoom() {
        if (stack.size() == DEEPEST) {
            closeInnermost();
        }
    }

    void open(String tag, Name name, Attributes attributes, Runnable onEnd) throws IOException {
        stack.addLast(new Element(tag, name, onEnd));
        countsByTag.merge(tag, 1, Integer::sum);
        handler.start(name, attributes);
    }

    void close(String tag) {
        if (countsByTag.containsKey(tag)) {
            while (!stack.getLast().tag.equals(tag)) {
                closeInnermost();
            }
            closeInnermost();
        }
    }

    void closeAll() {
        while (!stack.isEmpty()) {
            closeInnermost();
        }
    }

    void closeInnermost() {
        Element closed = stack.removeLast();
        countsByTag.computeIfPresent(closed.tag, (_, count) -> count == 1 ? null : count - 1);
        handler.end(closed.name);
        closed.onEnd.run();
    }
}
