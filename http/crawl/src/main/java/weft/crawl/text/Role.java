package weft.crawl.text;

import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Name;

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

    private static final Set<String> UNSEEN_TAGS = Set.of(
            "button",
            "select",
            "textarea",
            "svg",
            "template",
            "noscript",
            "video",
            "audio",
            "object",
            "dialog",
            "label");
    private static final Pattern HIDING_CLASS =
            Pattern.compile("(?<!\\S)(headerlink|sr-only|screen-reader-text|visually-?hidden)(?!\\S)");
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

    static Role of(Name name, Attributes attributes) {
        if (UNSEEN_TAGS.contains(name.local())
                || HIDING_CLASS.matcher(attributes.get("class")).find()) {
            return UNSEEN;
        }
        if (attributes.get("class").startsWith("footnote")
                || attributes.get("class").startsWith("admonition")) {
            return UNKNOWN;
        }
        Role declared = declaredAs(attributes.has("role") ? attributes.get("role") : name.local());
        return declared != UNKNOWN || !Blocks.isBlock(name) || name.local().equals("body")
                ? declared
                : byNames(name, attributes);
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
    private static Role byNames(Name name, Attributes attributes) {
        String classes = attributes.get("class");
        boolean idIsTopic = !name.local().matches("div|ul|ol|table|td")
                || SECTION_CLASS.matcher(classes).find();
        return WORD.matcher(TOPIC_CLASS.matcher(classes).replaceAll("") + " " + (idIsTopic ? "" : attributes.get("id")))
                .results()
                .map(word -> BY_WORD.getOrDefault(word.group().toLowerCase(Locale.ROOT), UNKNOWN))
                .max(Comparator.naturalOrder())
                .orElse(UNKNOWN);
    }
}
