package weft.crawl.read;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.ImageSources;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Name;

/** Finds what a browser loads to show a page: images, scripts, style sheets, media and frames. */
final class PageAssets implements Markup.Handler {
    private static final Pattern LOADED_LINK = Pattern.compile(
            "(?i)(?<!\\S)(stylesheet|icon|apple-touch-icon|mask-icon|preload|modulepreload|manifest)(?!\\S)");

    /** Where scripts keep the background of any element, until it is scrolled into view. */
    private static final List<String> LAZY_BACKGROUNDS = List.of(
            ("data-src data-original data-lazy data-lazy-src data-bg data-bg-src data-bg-hidpi data-bg-multi data-bg-image"
                            + " data-background data-background-src data-background-image data-echo-background")
                    .split(" "));

    private static final Pattern IMAGE_FILE = Pattern.compile("(?i)\\.(avif|gif|jpe?g|png|svg|webp)\\s*+($|[?#])");

    private final Consumer<String> found;
    private final StringBuilder inlineText = new StringBuilder();
    private @Nullable AssetSyntax inlineSyntax;

    PageAssets(Consumer<String> found) {
        this.found = found;
    }

    @Override
    public void start(Name name, Attributes element) {
        switch (name.local()) {
            case "img", "source" -> ImageSources.of(element).forEach(this::add);
            case "video" -> add(element, "src", "poster", "data-src", "data-poster");
            case "audio" -> add(element, "src", "data-src");
            case "track", "embed", "input", "frame" -> add(element, "src");
            case "iframe" -> add(element, element.has("srcdoc") ? "" : "src", "data-src", "data-lazy-src");
            case "object" -> add(element, "data");
            case "image", "use" -> add(element, "href", "xlink:href");
            case "body", "table", "td", "th" -> add(element, "background");
            case "link" -> visitLink(element);
            case "script" -> visitScript(element);
            case "style" -> inlineSyntax = AssetSyntax.STYLE_SHEET;
            default -> {}
        }
        if (element.hasData()) {
            visitLazyBackground(element);
        }
        if (!element.style().isEmpty()) {
            AssetSyntax.STYLE_SHEET.find(element.style(), this::add);
        }
    }

    @Override
    public void text(String text) {
        if (inlineSyntax != null) {
            inlineText.append(text);
        }
    }

    @Override
    public void end(Name name) {
        if (inlineSyntax != null) {
            inlineSyntax.find(inlineText, this::add);
            inlineSyntax = null;
            inlineText.setLength(0);
        }
    }

    /** The same names hold colours and the addresses of actions, so there must be a sign that the value is an image. */
    private void visitLazyBackground(Attributes element) {
        for (String attribute : LAZY_BACKGROUNDS) {
            String value = element.get(attribute);
            if (value.contains("url(")) {
                AssetSyntax.STYLE_SHEET.find(value, this::add);
            } else if (isImageFile(value) || (value.contains("/") && isLazy(element))) {
                add(value);
            }
        }
        addSourceSet(element.get("data-bgset"));
    }

    private static boolean isLazy(Attributes element) {
        return element.get("class").contains("lazy") || element.get("class").contains("lozad");
    }

    private static boolean isImageFile(String value) {
        return !value.isEmpty() && IMAGE_FILE.matcher(value).find();
    }

    private void visitLink(Attributes link) {
        if (LOADED_LINK.matcher(link.get("rel")).find()) {
            add(link, "href");
            addSourceSet(link.get("imagesrcset"));
        }
    }

    private void visitScript(Attributes script) {
        add(script, "src");
        inlineSyntax = switch (script.get("type").toLowerCase(Locale.ROOT)) {
            case "", "module", "text/javascript" -> AssetSyntax.SCRIPT;
            case "importmap" -> AssetSyntax.IMPORT_MAP;
            default -> null;
        };
    }

    private void addSourceSet(String candidates) {
        ImageSources.inSet(candidates).forEach(this::add);
    }

    private void add(Attributes element, String... attributes) {
        for (String attribute : attributes) {
            add(element.get(attribute));
        }
    }

    private void add(String reference) {
        if (AssetSyntax.namesAFile(reference)) {
            found.accept(reference);
        }
    }
}
