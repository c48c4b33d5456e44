package weft.crawl.markup;

import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;
import weft.crawl.markup.Markup.Name;

/**
 * Reads HTML that is too large for an {@link HtmlTree}. It finds the same tags and text, but leaves misplaced ones where
 * they are written.
 */
public final class HtmlScanner extends Scanner {
    private static final Set<String> HOLD_HTML =
            Set.of("foreignobject", "desc", "title", "mi", "mo", "mn", "ms", "mtext");

    private static final Set<String> END_PARAGRAPH = Set.of(
            ("address article aside blockquote center details dialog div dl fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6"
                            + " header hgroup hr main menu nav ol p pre search section summary table ul")
                    .split(" "));

    private static final TagSet KNOWN = TagSet.Html();
    private static final Tag UNKNOWN = new Tag("unknown");

    private HtmlScanner(Reader reader, Markup.Handler handler, int longestTag) {
        super(reader, handler, longestTag);
    }

    /** Of one tag's values, only {@code longestTag} characters are kept. */
    public static void scan(Reader html, Markup.Handler handler, int longestTag) throws IOException {
        new HtmlScanner(html, handler, longestTag).scan();
    }

    /** What jsoup knows of an element: whether it is a block, holds raw text, and so on. */
    public static synchronized Tag traitsOf(Name name) {
        Tag known = KNOWN.get(name.local(), name.namespace());
        return known == null ? UNKNOWN : known;
    }

    @Override
    boolean startsName(int first) {
        return first < 0x80 && Character.isLetter(first);
    }

    @Override
    String normalize(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    String unescape(String text, boolean inAttribute) {
        return HtmlEntities.expand(text, inAttribute);
    }

    @Override
    void startTag(String tag, Map<String, String> attributes, boolean selfClosing) throws IOException {
        while (ends(tag, elements.innermost().local())) {
            elements.closeInnermost();
        }
        Name name = switch (tag) {
            case "svg" -> new Name(Markup.SVG, tag);
            case "math" -> new Name(Parser.NamespaceMathml, tag);
            default -> new Name(namespaceHere(), tag);
        };
        elements.open(tag, name, attributes, () -> {});
        Tag traits = traitsOf(name);
        if (name.namespace().equals(Markup.HTML) ? traits.isEmpty() : selfClosing) {
            elements.closeInnermost();
        } else if (name.is(Markup.HTML, "plaintext")) {
            text(() -> false, false);
        } else if (traits.is(Tag.Data) || traits.is(Tag.RcData)) {
            String endTag = "</" + tag;
            text(
                    () -> input.isAt(endTag) && !Character.isLetterOrDigit(input.peek(endTag.length())),
                    traits.is(Tag.RcData));
        }
    }

    /** Whether a start tag ends the open element, whose own end tag may be left out. A hidden one would hide the rest. */
    private static boolean ends(String tag, String open) {
        return switch (open) {
            case "a", "li", "option" -> tag.equals(open);
            case "p" -> END_PARAGRAPH.contains(tag) || ends(tag, "li") || ends(tag, "dt") || ends(tag, "td");
            case "dt", "dd" -> tag.equals("dt") || tag.equals("dd");
            case "td", "th" -> tag.equals("td") || tag.equals("th") || ends(tag, "tr");
            case "tr" -> tag.equals("tr") || tag.equals("tbody") || tag.equals("tfoot");
            case "rb", "rt", "rp" -> tag.equals("rb") || tag.equals("rt") || tag.equals("rp");
            default -> false;
        };
    }

    private String namespaceHere() {
        Name parent = elements.innermost();
        return parent.namespace().isEmpty() || HOLD_HTML.contains(parent.local()) ? Markup.HTML : parent.namespace();
    }

    @Override
    void declaration() throws IOException {
        if (input.isAt("<!--")) {
            input.skip("<!"); // The dashes that open a comment can close it too.
            while (!input.skip("-->") && !input.skip("--!>") && input.peek() != Input.END) {
                input.next();
            }
        } else if (namespaceHere().equals(Markup.HTML) || !cdata()) {
            input.skipPast(">");
        }
    }
}
