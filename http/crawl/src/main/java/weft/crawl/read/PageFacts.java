package weft.crawl.read;

import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Markup.Name;

/** Gathers what holds for a page as a whole: its base, its language, its media and what it asks of robots. */
final class PageFacts implements Markup.Handler {
    private static final int LONGEST_LANGUAGE = 100;

    private final Directives directives;
    private final Templates templates = new Templates();

    /** A gallery's pages differ in nothing else. */
    private final StringBuilder media = new StringBuilder();

    private @Nullable String base;
    private String language = "";

    PageFacts(Directives directives) {
        this.directives = directives;
    }

    @Override
    public void start(Name name, Markup.Attributes attributes) {
        templates.start(name, attributes);
        boolean counts = templates.isOutside() && name.namespace().equals(Markup.HTML);
        switch (name.local()) {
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

    @Override
    public void end(Name name) {
        templates.end(name);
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
