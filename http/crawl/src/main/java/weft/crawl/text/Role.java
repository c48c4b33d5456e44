package weft.crawl.text;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Name;
import weft.crawl.markup.NameSet;

/** What an element says that it is for, by its tag, its ARIA role, its classes and its id. */
enum Role {
    UNKNOWN,
    /** The page's main content, by its own account. */
    MAIN,
    /** A table of contents. */
    CONTENTS,
    /** Something beside the text, such as an advertisement or a caption. Manuals put examples and tables there too. */
    ASIDE,
    /** The way around the site, which may well be a table. */
    NAVIGATION,
    /** What readers have written, which can outweigh the article. */
    COMMENTS,
    /** No reader sees it as text. */
    UNSEEN;

    private static final int MOST_KNOWN = 1000;
    private static final NameSet UNSEEN_TAGS =
            NameSet.of("button select textarea svg template noscript video audio object dialog label");
    private static final NameSet HIDING_CLASSES =
            NameSet.of("headerlink sr-only screen-reader-text visually-hidden visuallyhidden");
    private static final Set<String> NAMED_BY_ID = Set.of("div", "ul", "ol", "table", "td");
    private static final Pattern SECTION_CLASS =
            Pattern.compile("(?<!\\S)(section|(ref)?sect\\d|refentry|chapter|table|variablelist)(?!\\S)");

    /** Blogs put a post's categories and settings among its classes. */
    private static final Pattern TOPIC_CLASS = Pattern.compile(
            "(?<!\\S)((category|tag|has|with|no|format|type)-\\S*+|comments-(open|closed|enabled|disabled))");

    private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]++|[A-Z]++(?![a-z])");
    private static final Map<String, Role> BY_WORD = Stream.of(
                    Map.entry(CONTENTS, "toc toctree"),
                    Map.entry(COMMENTS, "comment comments disqus replies respond"),
                    Map.entry(
                            NAVIGATION,
                            "nav navbar navigation navheader navfooter menu breadcrumb breadcrumbs pagination pager footer masthead"),
                    Map.entry(
                            ASIDE,
                            "ad ads advert advertisement sponsor sponsored promo banner sidebar related recommended trending popular"
                                    + " share sharing social newsletter subscribe subscription signup cookie consent popup modal caption credit"
                                    + " byline author bio tags meta dateline timestamp gallery slideshow"))
            .flatMap(words -> Stream.of(words.getValue().split(" ")).map(word -> Map.entry(word, words.getKey())))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** @param known remembers the roles of a page's classes, which come again and again */
    static Role of(Name name, Attributes attributes, Map<String, Role> known) {
        if (name.isIn(UNSEEN_TAGS) || attributes.hasClass(HIDING_CLASSES)) {
            return UNSEEN;
        }
        if (attributes.get("class").startsWith("footnote")
                || attributes.get("class").startsWith("admonition")) {
            return UNKNOWN;
        }
        Role declared = declaredAs(attributes.has("role") ? attributes.get("role") : name.local());
        return declared != UNKNOWN || !Blocks.isBlock(name) || name.is("body")
                ? declared
                : byNames(name, attributes, known);
    }

    private static Role declaredAs(String roleOrTag) {
        return switch (roleOrTag) {
            case "main" -> MAIN;
            case "nav", "navigation", "footer", "contentinfo", "banner", "search", "menu", "menubar", "dialog" ->
                NAVIGATION;
            case "aside", "complementary", "figcaption", "form" -> ASIDE;
            default -> UNKNOWN;
        };
    }

    /** The id of a section or a heading names its topic, which may be cookies or comments. */
    private static Role byNames(Name name, Attributes attributes, Map<String, Role> known) {
        String classes = attributes.get("class");
        Role byClass = known.size() < MOST_KNOWN ? known.computeIfAbsent(classes, Role::byClasses) : byClasses(classes);
        boolean idCounts = attributes.has("id")
                && NAMED_BY_ID.contains(name.local())
                && !SECTION_CLASS.matcher(classes).find();
        return idCounts ? Collections.max(List.of(byClass, byWords(attributes.get("id")))) : byClass;
    }

    private static Role byClasses(String classes) {
        return byWords(TOPIC_CLASS.matcher(classes).replaceAll(""));
    }

    private static Role byWords(String names) {
        return WORD.matcher(names)
                .results()
                .map(word -> BY_WORD.getOrDefault(word.group().toLowerCase(Locale.ROOT), UNKNOWN))
                .max(Comparator.naturalOrder())
                .orElse(UNKNOWN);
    }
}
