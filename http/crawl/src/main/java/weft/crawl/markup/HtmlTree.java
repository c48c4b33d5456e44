package weft.crawl.markup;

import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Markup.Attributes;
import weft.crawl.markup.Markup.Name;

/** A page as a browser builds it, with misnested tags put right. The tree takes many times the page's size. */
public final class HtmlTree implements Markup {
    /** In bytes. A larger page is not worth trying. */
    public static final int LARGEST_PAGE = 4 << 20;

    /** In bytes of heap. Each tag can have a text after it. */
    private static final int TAG_WEIGHT = 60;

    private static final int ELEMENT_WEIGHT = 100;
    private static final int ATTRIBUTE_WEIGHT = 80;
    private static final int HEAVIEST = 40 << 20;

    /** Each further html or body tag merges its attributes into the first, in quadratic time. */
    private static final int MOST_ROOT_TAGS = 20;

    private final Document document;

    private HtmlTree(Document document) {
        this.document = document;
    }

    /** Empty if the tree would be too heavy. Formatting elements that reopen in every paragraph can make it so. */
    public static Optional<HtmlTree> of(String html) {
        long room = Math.min(HEAVIEST, (256 << 10) + 40L * html.length());
        int rootTags = 0;
        for (int at = html.indexOf('<'); at >= 0; at = html.indexOf('<', at + 1)) {
            room -= TAG_WEIGHT;
            if (html.regionMatches(true, at, "<html", 0, 5) || html.regionMatches(true, at, "<body", 0, 5)) {
                rootTags++;
            }
        }
        if (rootTags > MOST_ROOT_TAGS) {
            return Optional.empty();
        }
        try (StreamParser parser = new StreamParser(Parser.htmlParser())) {
            Iterator<Element> closed = parser.parse(html, "").iterator();
            while (room > 0 && closed.hasNext()) {
                room -= ELEMENT_WEIGHT + (long) ATTRIBUTE_WEIGHT * closed.next().attributesSize();
            }
            return room > 0 ? Optional.of(new HtmlTree(parser.document())) : Optional.empty();
        }
    }

    @Override
    public void sendTo(Handler handler) throws IOException {
        Node node = document.firstChild();
        while (node != null && !handler.isDone()) {
            switch (node) {
                case Element element -> handler.start(nameOf(element), new ElementAttributes(element));
                case TextNode text -> handler.text(text.getWholeText());
                case DataNode data -> handler.text(data.getWholeData());
                default -> {}
            }
            Node child = node.firstChild();
            node = child != null ? child : leave(node, handler);
        }
    }

    /** Ends the node, and the elements that end with it. Returns the next to start. */
    private static @Nullable Node leave(Node leaf, Handler handler) {
        for (Node node = leaf; node != null && !(node instanceof Document); node = node.parent()) {
            if (node instanceof Element element) {
                handler.end(nameOf(element));
            }
            Node sibling = node.nextSibling();
            if (sibling != null) {
                return sibling;
            }
        }
        return null;
    }

    private static Name nameOf(Element element) {
        return new Name(element.tag().namespace(), element.normalName());
    }

    private record ElementAttributes(Element element) implements Attributes {
        @Override
        public String get(String name) {
            return element.attr(name);
        }

        @Override
        public boolean has(String name) {
            return element.hasAttr(name);
        }
    }
}
