package weft.crawl.text;

import weft.crawl.markup.Name;
import weft.crawl.markup.Trait;

/** How a browser lays elements and characters out, without a style sheet. */
final class Blocks {

    private Blocks() {}

    static boolean isBlock(Name name) {
        return name.has(Trait.BLOCK);
    }

    static boolean isCell(Name name) {
        return name.is("td") || name.is("th");
    }

    /** From 1 to 6; or 0 for any other element. */
    static int headingLevel(Name name) {
        return name.has(Trait.HEADING) ? name.local().charAt(1) - '0' : 0;
    }

    /** Whether its text is never a part of the page's. */
    static boolean holdsNoText(Name name) {
        return name.is("title") || name.has(Trait.RAW_TEXT);
    }

    static boolean isSpace(char next) {
        return next == ' ' || next == '\n' || next == '\t' || next == '\r' || next == '\f' || next == '\u00A0';
    }

    /** A zero-width space or a soft hyphen. */
    static boolean isInvisible(char next) {
        return next == 0x200B || next == 0xAD;
    }
}
