package weft.crawl.markup;

import java.util.Set;
import java.util.function.Predicate;
import org.jsoup.parser.Tag;

/** What HTML says of an element. */
@SuppressWarnings("ImmutableEnumChecker") // The tests keep no state.
public enum Trait {
    /** It has no content, and no end tag. */
    VOID(Tag::isEmpty),
    /** Its content is neither markup nor text for a reader, as in a script. */
    RAW_TEXT(tag -> tag.is(Tag.Data)),
    /** Its content is text with character references, as in a title. */
    ONLY_TEXT(tag -> tag.is(Tag.RcData)),
    KEEPS_SPACES(Tag::preserveWhitespace),
    /** Words do not run together across its edges. */
    SEPARATES_WORDS(tag -> tag.isBlock() || tag.is(Tag.TextBoundary)),
    /** A browser starts a new line for it. */
    BLOCK(
            inAnyNamespace(
                    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form"
                            + " h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p plaintext pre search section summary table td th tr ul xmp")),
    HEADING("h1 h2 h3 h4 h5 h6"),
    METADATA("base basefont bgsound link meta noframes script style template title"),
    /** It opens again, if it has been closed by another's tag. */
    FORMATTING("a b big code em font i nobr s small strike strong tt u"),
    ENDS_PARAGRAPH(
            "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form"
                    + " h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p plaintext pre search section summary ul xmp"),
    /** An inline element's end tag does not reach out of it. */
    STRUCTURE(
            "address applet article aside blockquote body button caption center colgroup dd details dialog dir div dl dt fieldset"
                    + " figcaption figure footer form frameset h1 h2 h3 h4 h5 h6 head header hgroup html iframe li listing main marquee menu nav"
                    + " noembed noframes noscript object ol p plaintext pre search section select summary table tbody td template tfoot th thead tr ul"),
    /** Nor does a block's. */
    SCOPE("applet caption html marquee object select table td template th"),
    TABLE_PART("caption col colgroup tbody td tfoot th thead tr"),
    /** It holds only parts of a table. */
    TABLE_FRAME("colgroup table tbody tfoot thead tr"),
    /** A reader would see it even empty, so a frameset no longer replaces the body. */
    SHOWN(
            "applet area body br button dd dt embed hr iframe img input li listing marquee object pre select table template textarea wbr xmp"),
    /** Its start tag ends SVG or MathML. */
    ENDS_FOREIGN(
            "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta"
                    + " nobr ol p pre ruby s small span strike strong sub sup table tt u ul var");

    private final Predicate<Tag> test;

    Trait(Predicate<Tag> test) {
        this.test = test;
    }

    Trait(String names) {
        this(inAnyNamespace(names).and(tag -> tag.namespace().equals(Markup.HTML)));
    }

    private static Predicate<Tag> inAnyNamespace(String names) {
        Set<String> all = Set.of(names.split(" "));
        return tag -> all.contains(tag.normalName());
    }

    boolean isOf(Tag tag) {
        return test.test(tag);
    }

    @SuppressWarnings("EnumOrdinal") // Only a place in a mask.
    int bit() {
        return 1 << ordinal();
    }
}
