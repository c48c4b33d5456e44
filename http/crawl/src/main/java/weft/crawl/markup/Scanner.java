package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.HashMap;
import java.util.Map;

/** What HTML and XML have in common: text, tags with attributes, and comments. It keeps nothing that it has passed. */
abstract sealed class Scanner permits HtmlScanner, XmlScanner {
    static final int LONGEST_NAME = 256;
    private static final int MOST_ATTRIBUTES = 512;
    private static final int TEXT_PIECE = 8192;

    final Input input;
    final OpenElements elements;
    private final Markup.Handler handler;
    private final int longestTag;

    /** Of one tag's values, only {@code longestTag} characters are kept. */
    Scanner(Reader reader, Markup.Handler handler, int longestTag) {
        this.input = new Input(reader);
        this.elements = new OpenElements(handler);
        this.handler = handler;
        this.longestTag = longestTag;
    }

    abstract boolean startsName(int first);

    abstract String normalize(String name);

    abstract String unescape(String text, boolean inAttribute) throws IOException;

    abstract void startTag(String tag, Map<String, String> attributes, boolean selfClosing) throws IOException;

    /** Reads what starts with {@code <!} or {@code <?}. */
    abstract void declaration() throws IOException;

    final void scan() throws IOException {
        while (input.peek() != Input.END && !handler.isDone()) {
            if (!isAtMarkup()) {
                text(this::isAtMarkup, true);
            } else if (input.skip("</")) {
                String tag = name();
                attributes(new HashMap<>());
                input.skipPast(">");
                elements.close(tag);
            } else if (startsName(input.peek(1))) {
                input.next();
                startTag();
            } else {
                declaration();
            }
        }
        elements.closeAll();
    }

    private boolean isAtMarkup() throws IOException {
        if (input.peek() != '<') {
            return false;
        }
        int second = input.peek(1);
        return second == '/' || second == '!' || second == '?' || startsName(second);
    }

    interface Stop {
        boolean isReached() throws IOException;
    }

    /** Hands on the text up to the stop, in pieces that split no reference. */
    final void text(Stop stop, boolean hasReferences) throws IOException {
        while (input.peek() != Input.END && !stop.isReached()) {
            StringBuilder piece = new StringBuilder();
            do {
                piece.append((char) input.next());
            } while (input.peek() != Input.END && !stop.isReached() && !isFull(piece));
            boolean escaped = hasReferences && piece.indexOf("&") >= 0;
            handler.text(escaped ? unescape(piece.toString(), false) : piece.toString());
        }
    }

    private boolean isFull(StringBuilder piece) throws IOException {
        return piece.length() >= TEXT_PIECE && (input.peek() == '&' || piece.length() >= TEXT_PIECE + LONGEST_NAME);
    }

    /** Returns whether a CDATA section was next. */
    final boolean cdata() throws IOException {
        if (!input.skip("<![cdata[")) {
            return false;
        }
        text(() -> input.isAt("]]>"), false);
        input.skipPast("]]>");
        return true;
    }

    private void startTag() throws IOException {
        String tag = name();
        Map<String, String> attributes = new HashMap<>();
        attributes(attributes);
        boolean selfClosing = input.skip("/>");
        if (selfClosing || input.skip(">")) {
            elements.makeRoom();
            startTag(tag, attributes, selfClosing);
        }
    }

    private String name() throws IOException {
        return normalize(input.takeUntil(Scanner::endsName, LONGEST_NAME));
    }

    private static boolean endsName(int next) {
        return Input.isSpace(next) || next == '/' || next == '>';
    }

    private void attributes(Map<String, String> attributes) throws IOException {
        int room = longestTag;
        while (input.peek() != Input.END && !input.isAt(">") && !input.isAt("/>")) {
            int first = input.next();
            if (!endsName(first)) {
                String name = (char) first + input.takeUntil(next -> endsName(next) || next == '=', LONGEST_NAME);
                input.skipSpace();
                String value = input.skip("=") ? value(room) : "";
                room -= value.length();
                if (attributes.size() < MOST_ATTRIBUTES) {
                    attributes.putIfAbsent(normalize(name), value.contains("&") ? unescape(value, true) : value);
                }
            }
        }
    }

    private String value(int room) throws IOException {
        input.skipSpace();
        int quote = input.peek();
        if (quote != '"' && quote != '\'') {
            return input.takeUntil(next -> Input.isSpace(next) || next == '>', room);
        }
        input.next();
        String value = input.takeUntil(next -> next == quote, room);
        input.next();
        return value;
    }
}
