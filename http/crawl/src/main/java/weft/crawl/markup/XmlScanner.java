package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads XML, with its namespaces and entities. A strict parser stops at the first bare ampersand, and a parser that is
 * made for HTML takes the {@code &copy} of {@code ?a=1&copy=2} for a sign.
 */
public final class XmlScanner extends Scanner {
    private static final String XLINK = "http://www.w3.org/1999/xlink";
    private static final int MOST_PREFIXES = 1024;

    private final Markup.Handler handler;
    private final OpenElements elements;
    private final XmlEntities entities = new XmlEntities();

    /** By the attribute that declared them. */
    private final Map<String, String> namespaces = new HashMap<>();

    private int prefixesInScope;

    private XmlScanner(Reader reader, Markup.Handler handler, int longestTag) {
        super(reader, handler, longestTag);
        this.handler = handler;
        this.elements = new OpenElements(handler);
    }

    /** Of one tag's values, only {@code longestTag} characters are kept. */
    public static void scan(Reader xml, Markup.Handler handler, int longestTag) throws IOException {
        new XmlScanner(xml, handler, longestTag).scan();
    }

    /** Null if there is no element. */
    public static @Nullable Name rootOf(Reader xml) throws IOException {
        var finder = new Markup.Handler() {
            @Nullable
            Name root;

            @Override
            public void start(Name name, Attributes attributes) {
                root = name;
            }

            @Override
            public boolean isDone() {
                return root != null;
            }
        };
        scan(xml, finder, 1 << 16);
        return finder.root;
    }

    @Override
    boolean startsName(int first) {
        return Character.isLetter(first) || first == '_' || first == ':';
    }

    /** A prefix is resolved where the tag stands. */
    @Override
    String namespace() {
        return "";
    }

    @Override
    String normalize(String name) {
        return name;
    }

    @Override
    String unescape(String text, boolean inAttribute) throws IOException {
        return entities.expand(text);
    }

    @Override
    void startTag(Name written, Attributes attributes, boolean selfClosing) throws IOException {
        String tag = written.local();
        elements.makeRoom();
        Runnable unbind = bind(attributes);
        List<String> links = new ArrayList<>();
        attributes.forEach((attribute, value) -> {
            if (attribute.endsWith(":href") && nameOf(attribute).namespace().equals(XLINK)) {
                links.add(value);
            }
        });
        elements.open(
                tag,
                nameOf(tag),
                links.isEmpty() ? attributes : attributes.with("xlink:href", links.getFirst()),
                unbind);
        if (selfClosing) {
            elements.closeInnermost();
        }
    }

    @Override
    void endTag(Name written) {
        elements.close(written.local());
    }

    @Override
    void text(String piece) {
        handler.text(piece);
    }

    @Override
    void endDocument() {
        elements.closeAll();
    }

    /** Takes up an element's declarations of namespaces, and returns what undoes that. */
    private Runnable bind(Attributes attributes) {
        Map<String, @Nullable String> hidden = new HashMap<>();
        attributes.forEach((attribute, namespace) -> {
            boolean declares = attribute.equals("xmlns") || attribute.startsWith("xmlns:");
            if (declares && !hidden.containsKey(attribute) && prefixesInScope < MOST_PREFIXES) {
                prefixesInScope++;
                String kept = namespace.substring(0, Math.min(namespace.length(), LONGEST_NAME));
                hidden.put(attribute, namespaces.put(attribute, kept));
            }
        });
        return () -> {
            prefixesInScope -= hidden.size();
            hidden.forEach((attribute, outer) -> namespaces.compute(attribute, (_, _) -> outer));
        };
    }

    /** A prefix that was never declared stands for a namespace of its own. */
    private Name nameOf(String qualified) {
        int colon = qualified.indexOf(':');
        if (colon < 0) {
            return Name.of(namespaces.getOrDefault("xmlns", ""), qualified);
        }
        String prefix = qualified.substring(0, colon);
        return Name.of(namespaces.getOrDefault("xmlns:" + prefix, prefix), qualified.substring(colon + 1));
    }

    @Override
    void declaration() throws IOException {
        if (!cdata() && skipDeclaration() == '[') {
            skipToDeclaration();
            while (input.isAt("<!") || input.isAt("<?")) {
                skipDeclaration();
                skipToDeclaration();
            }
            if (input.skip("]")) {
                input.skipPast(">");
            }
        }
    }

    /**
     * Notes an entity, but never loads anything from outside the document.
     *
     * @return the last character, which is a square bracket where a DOCTYPE's own declarations start
     */
    private int skipDeclaration() throws IOException {
        if (input.skip("<!--")) {
            input.skipPast("-->");
            return '>';
        }
        boolean isDoctype = input.skip("<!doctype");
        if (input.skip("<!entity")) {
            entities.declare(input);
        }
        int previous = 0;
        while (true) {
            int next = input.next();
            if (next == Input.END || next == '>' || (isDoctype && next == '[')) {
                return next;
            }
            if ((next == '"' || next == '\'') && (previous == '=' || Input.isSpace(previous))) {
                input.skipPast(Character.toString(next));
            }
            previous = next;
        }
    }

    private void skipToDeclaration() throws IOException {
        while (input.peek() != Input.END && input.peek() != '<' && input.peek() != ']') {
            input.next();
        }
    }
}
