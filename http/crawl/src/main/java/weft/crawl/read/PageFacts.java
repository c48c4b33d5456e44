package weft.crawl.read;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** Gathers what holds for a page as a whole: its base, canonical URL, language, media and footer, and what it asks of robots. */
final class PageFacts implements Markup.Handler {
    private static final int LONGEST_LANGUAGE = 100;
    private static final int MOST_FIGURES = 20;
    private static final int LONGEST_FIGURE = 200;
    private static final Pattern FOOTER = Pattern.compile("(?i)(?<!\\S)((site|page|main)[-_]?)?footer(?!\\S)");
    private static final Pattern CANONICAL = Pattern.compile("(?i)(?<!\\S)canonical(?!\\S)");

    private final Directives directives;
    private final Templates templates = new Templates();

    /** A gallery's pages differ in nothing else. */
    private final StringBuilder media = new StringBuilder();

    /** The pieces of text in footers that have a digit. */
    private final List<String> footerFigures = new ArrayList<>();

    private int depthInFooter;
    private @Nullable String canonical;
    private @Nullable String base;
    private String language = "";

    PageFacts(Directives directives) {
        this.directives = directives;
    }

    @Override
    public void start(Name name, Attributes attributes) {
        templates.start(name, attributes);
        boolean counts = templates.isOutside() && name.isHtml();
        if (depthInFooter > 0 || isFooter(name, attributes)) {
            depthInFooter++;
        }
        switch (name.local()) {
            case "link" -> {
                if (counts
                        && canonical == null
                        && CANONICAL.matcher(attributes.get("rel")).find()) {
                    canonical = attributes.get("href");
                }
            }
            case "img", "video", "audio", "source" -> media.append(' ').append(attributes.get("src"));
            case "html" -> language = language.isEmpty() ? attributes.get("lang") : language;
            case "base" -> {
                if (counts && base == null && attributes.has("href")) {
                    base = attributes.get("href");
                }
            }
            case "meta" -> {
                if (counts) {
                    directives.addMeta(attributes.get("name"), attributes.get("content"));
                }
            }
            default -> {}
        }
    }

    private static boolean namesFooter(String names) {
        return names.contains("ooter") && FOOTER.matcher(names).find();
    }

    private static boolean isFooter(Name name, Attributes attributes) {
        return switch (name.local()) {
            case "footer" -> true;
            case "div", "p" -> namesFooter(attributes.get("id")) || namesFooter(attributes.get("class"));
            default -> false;
        };
    }

    @Override
    public void text(String text) {
        if (depthInFooter > 0
                && footerFigures.size() < MOST_FIGURES
                && text.length() <= LONGEST_FIGURE
                && text.chars().anyMatch(Character::isDigit)) {
            footerFigures.add(text.strip().replaceAll("[\\s\\h]+", " "));
        }
    }

    @Override
    public void end(Name name) {
        templates.end(name);
        depthInFooter = Math.max(0, depthInFooter - 1);
    }

    /** A footer's figures, such as the time or the number of visitors, change while the page stays the same. */
    String withoutFooterFigures(String text) {
        String rest = text;
        for (String figure : footerFigures) {
            int at = rest.lastIndexOf(figure);
            rest = at < 0 ? rest : rest.substring(0, at) + rest.substring(at + figure.length());
        }
        return rest;
    }

    /** The href of the first link element that names a canonical URL. */
    @Nullable
    String canonical() {
        return canonical;
    }

    /** The href of the first base element that has one. */
    @Nullable
    String base() {
        return base;
    }

    String language() {
        return language.substring(0, Math.min(language.length(), LONGEST_LANGUAGE));
    }

    CharSequence media() {
        return media;
    }
}
