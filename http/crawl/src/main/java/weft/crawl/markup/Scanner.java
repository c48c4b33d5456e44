package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Input.Stops;

/** What HTML and XML have in common: text, tags with attributes, and comments. Of what it has passed, it keeps only some short tags. */
abstract sealed class Scanner permits HtmlScanner, XmlScanner {
    static final int LONGEST_NAME = 256;
    /** Stands for a NUL in a value or a title. */
    static final char REPLACEMENT = '\uFFFD';

    static final Stops DOUBLE_QUOTE = Stops.of("\"");
    static final Stops SINGLE_QUOTE = Stops.of("'");
    static final Stops AFTER_WORD = Stops.of(Stops.SPACES + ">");

    private static final int MOST_ATTRIBUTES = 512;
    private static final int TEXT_PIECE = 8192;
    private static final int LONGEST_KNOWN_TAG = 100;
    private static final int MOST_KNOWN_TAGS = 2000;
    private static final Stops TAG = Stops.of("<");
    private static final Stops REFERENCE = Stops.of("<&");
    private static final Stops TAG_END_OR_REFERENCE = Stops.of(">&");
    private static final Stops AFTER_TAG_NAME = Stops.of(Stops.SPACES + "/>");
    private static final Stops AFTER_ATTRIBUTE_NAME = Stops.of(Stops.SPACES + "/>=");

    /** Tells whether text ends so many characters ahead, where there is a {@code <}. */
    interface TextEnd {
        boolean isAt(int ahead) throws IOException;

        /** A long text is about to be taken up to there. */
        default void noteTextBefore(int ahead) throws IOException {}
    }

    private record Tag(Name name, boolean isEnd, Attributes attributes, boolean selfClosing) {}

    final Input input;

    private final Markup.Handler handler;
    private final int longestTag;
    private final TextEnd markup = this::isAtMarkup;
    private final List<String> pairs = new ArrayList<>();

    /** By how they are written. Most of a page's tags have come before. */
    private final Map<String, Tag> knownTags = new HashMap<>();

    /** Of one tag's values, only {@code longestTag} characters are kept. */
    Scanner(Reader reader, Markup.Handler handler, int longestTag) {
        this.input = new Input(reader);
        this.handler = handler;
        this.longestTag = longestTag;
    }

    abstract boolean startsName(int first);

    /** The namespace of the names that {@link #startTag} and {@link #endTag} get. */
    abstract String namespace();

    abstract String normalize(String name);

    abstract String unescape(String text, boolean inAttribute) throws IOException;

    abstract void startTag(Name tag, Attributes attributes, boolean selfClosing) throws IOException;

    abstract void endTag(Name tag) throws IOException;

    abstract void text(String piece) throws IOException;

    /** Reads what starts with {@code <!} or {@code <?}. */
    abstract void declaration() throws IOException;

    abstract void endDocument() throws IOException;

    final void scan() throws IOException {
        while (input.peek() != Input.END && !handler.isDone()) {
            if (input.peek() != '<' || !isAtMarkup(0)) {
                textUntil(markup, true);
            } else if (startsName(input.peek(input.peek(1) == '/' ? 2 : 1))) {
                handOn(nextTag());
            } else if (input.peek(1) == '/') {
                input.skipPast(">");
            } else {
                declaration();
            }
        }
        endDocument();
    }

    /** Hands on the text in pieces that split no reference. */
    final void textUntil(TextEnd end, boolean hasReferences) throws IOException {
        int length;
        do {
            length = input.distanceTo(TAG, 0, TEXT_PIECE);
            while (length < TEXT_PIECE && input.peek(length) != Input.END && !end.isAt(length)) {
                length = input.distanceTo(TAG, length + 1, TEXT_PIECE);
            }
            if (length == TEXT_PIECE) {
                length = input.distanceTo(REFERENCE, length, TEXT_PIECE + LONGEST_NAME);
                end.noteTextBefore(length);
            }
            if (length > 0) {
                String piece = input.take(length);
                text(hasReferences && piece.indexOf('&') >= 0 ? unescape(piece, false) : piece);
            }
        } while (length >= TEXT_PIECE);
    }

    /** Returns whether a CDATA section was next. */
    final boolean cdata() throws IOException {
        if (!input.skip("<![cdata[")) {
            return false;
        }
        while (input.peek() != Input.END && !input.skip("]]>")) {
            int length = 1;
            while (length < TEXT_PIECE && input.peek(length) != Input.END && !input.isAt("]]>", length)) {
                length++;
            }
            text(input.take(length));
        }
        return true;
    }

    private boolean isAtMarkup(int ahead) throws IOException {
        int second = input.peek(ahead + 1);
        return (second == '/' && input.peek(ahead + 2) != Input.END)
                || second == '!'
                || second == '?'
                || startsName(second);
    }

    private void handOn(@Nullable Tag tag) throws IOException {
        if (tag != null && tag.isEnd) {
            endTag(tag.name);
        } else if (tag != null) {
            startTag(tag.name, tag.attributes, tag.selfClosing);
        }
    }

    /** A tag with a reference in it is read each time, since XML limits how far entities expand in all. */
    private @Nullable Tag nextTag() throws IOException {
        int last = input.distanceTo(TAG_END_OR_REFERENCE, 1, LONGEST_KNOWN_TAG);
        if (input.peek(last) != '>') {
            return readTag();
        }
        String written = input.copy(last + 1);
        Tag tag = knownTags.get(written);
        if (tag != null) {
            input.skip(written.length());
            return tag;
        }
        long start = input.offset();
        tag = readTag();
        // A quoted value may have held that bracket.
        if (tag != null && input.offset() == start + written.length() && knownTags.size() < MOST_KNOWN_TAGS) {
            knownTags.put(written, tag);
        }
        return tag;
    }

    /** Null if the document ends within it. */
    private @Nullable Tag readTag() throws IOException {
        boolean isEnd = input.peek(1) == '/';
        input.skip(isEnd ? 2 : 1);
        String name = normalize(input.takeUntil(AFTER_TAG_NAME, 0, LONGEST_NAME));
        Attributes attributes = attributes();
        if (input.peek() == Input.END) {
            return null;
        }
        boolean selfClosing = input.peek() == '/';
        input.skip(selfClosing ? 2 : 1);
        return new Tag(Name.of(namespace(), name), isEnd, attributes, selfClosing);
    }

    /** Stops at the end of the tag. Of two with one name, the first counts. */
    private Attributes attributes() throws IOException {
        int room = longestTag;
        pairs.clear();
        for (int next = input.peek(); next != Input.END && next != '>'; next = input.peek()) {
            if (next == '/' && input.peek(1) == '>') {
                break;
            }
            if (AFTER_TAG_NAME.has(next)) {
                input.skip(1);
                continue;
            }
            String name = input.takeUntil(AFTER_ATTRIBUTE_NAME, 1, LONGEST_NAME);
            String value = value(room).replace('\0', REPLACEMENT);
            room -= value.length();
            if (pairs.size() < 2 * MOST_ATTRIBUTES) {
                pairs.add(normalize(name));
                pairs.add(value.indexOf('&') >= 0 ? unescape(value, true) : value);
            }
        }
        return pairs.isEmpty() ? Attributes.NONE : new Attributes(pairs.toArray(new String[pairs.size()]));
    }

    private String value(int room) throws IOException {
        input.skipSpace();
        if (input.peek() != '=') {
            return "";
        }
        input.skip(1);
        input.skipSpace();
        int quote = input.peek();
        if (quote != '"' && quote != '\'') {
            return input.takeUntil(AFTER_WORD, 0, room);
        }
        input.skip(1);
        String value = input.takeUntil(quote == '"' ? DOUBLE_QUOTE : SINGLE_QUOTE, 0, room);
        input.next();
        return value;
    }
}
