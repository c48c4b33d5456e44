package weft.crawl.read;

import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Markup;
import weft.crawl.markup.Markup.Attributes;
import weft.crawl.markup.Markup.Name;

/** Finds what a browser loads to show a page: images, scripts, style sheets, media and frames. */
final class PageAssets implements Markup.Handler {
    private static final Pattern LOADED_LINK = Pattern.compile(
            "(?i)(?<!\\S)(stylesheet|icon|apple-touch-icon|mask-icon|preload|modulepreload|manifest)(?!\\S)");

    /** A URL may have commas in it, but does not end in one. */
    private static final Pattern IN_SOURCE_SET = Pattern.compile("[\\s,]*+(\\S*[^\\s,])(?:,++|[^,]*+)");

    private final Consumer<String> found;
    private final StringBuilder inlineText = new StringBuilder();
    private @Nullable AssetSyntax inlineSyntax;

    PageAssets(Consumer<String> found) {
        this.found = found;
    }

    @Override
    public void start(Name name, Attributes element) {
        switch (name.local()) {
            case "img", "source" -> visitImage(element);
            case "video" -> add(element, "src", "poster");
            case "audio", "track", "embed", "input", "frame" -> add(element, "src");
            case "iframe" -> add(element, element.has("srcdoc") ? "" : "src");
            case "object" -> add(element, "data");
            case "image", "use" -> add(element, "href", "xlink:href");
            case "body", "table", "td", "th" -> add(element, "background");
            case "link" -> visitLink(element);
            case "script" -> visitScript(element);
            case "style" -> inlineSyntax = AssetSyntax.STYLE_SHEET;
            default -> {}
        }
        if (element.has("style")) {
            AssetSyntax.STYLE_SHEET.find(element.get("style"), this::add);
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

    /** Scripts that load images late commonly keep their URLs under these other names. */
    private void visitImage(Attributes image) {
        add(image, "src", "data-src");
        addSourceSet(image.get("srcset"));
        addSourceSet(image.get("data-srcset"));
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
        Matcher candidate = IN_SOURCE_SET.matcher(candidates);
        while (candidate.lookingAt()) {
            add(candidate.group(1));
            candidate.region(candidate.end(), candidates.length());
        }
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
