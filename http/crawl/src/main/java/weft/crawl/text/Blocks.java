package weft.crawl.text;

import java.util.Set;
import org.jsoup.parser.Tag;
import weft.crawl.markup.HtmlScanner;
import weft.crawl.markup.Markup.Name;

/** How a browser lays elements and characters out, without a style sheet. */
final class Blocks {
    private static final Set<String> NAMES = Set.of(
            ("address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form"
                            + " h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p plaintext pre search section summary table td th tr ul xmp")
                    .split(" "));

    private Blocks() {}

    static boolean isBlock(Name name) {
        return NAMES.contains(name.local());
    }

    static boolean isCell(Name name) {
        return name.local().equals("td") || name.local().equals("th");
    }

    /** From 1 to 6; or 0 for any other element. */
    static int headingLevel(Name name) {
        String tag = name.local();
        return tag.length() == 2 && tag.charAt(0) == 'h' && tag.charAt(1) >= '1' && tag.charAt(1) <= '6'
                ? tag.charAt(1) - '0'
                : 0;
    }

    /** Whether its text is never a part of the page's. */
    static boolean holdsNoText(Name name) {
        return name.local().equals("title") || HtmlScanner.traitsOf(name).is(Tag.Data);
    }

    static boolean isSpace(char next) {
        return next == ' ' || next == '\n' || next == '\t' || next == '\r' || next == '\f' || next == '\u00A0';
    }

    /** A zero-width space or a soft hyphen. */
    static boolean isInvisible(char next) {
        return next == 0x200B || next == 0xAD;
    }
}
