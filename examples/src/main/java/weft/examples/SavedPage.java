package weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** A page's HTML, made to work from a folder that has its images and style sheets. */
record SavedPage(Document html) {
    private static final String ASSETS = "img[src~=\\S], link[rel~=(?i)stylesheet][href~=\\S]";

    /** Their URLs, each once. */
    List<String> assets() {
        return html.select(ASSETS).stream()
                .map(asset -> withoutFragment(asset.absUrl(attribute(asset))))
                .filter(url -> url.matches("(?is)https?:.*"))
                .distinct()
                .toList();
    }

    /** Points the page at the copies, and its other links at where they led. */
    String pointedAt(Map<String, String> filesByUrl) {
        for (String name : List.of("href", "src", "action", "poster")) {
            html.select("[" + name + "~=^[^#]]").stream()
                    .filter(element -> !element.absUrl(name).isEmpty())
                    .forEach(element -> element.attr(name, element.absUrl(name)));
        }
        for (Element asset : html.select(ASSETS)) {
            String url = asset.attr(attribute(asset));
            String file = filesByUrl.get(withoutFragment(url));
            if (file != null) {
                asset.attr(
                        attribute(asset),
                        file + url.substring(withoutFragment(url).length()));
                // With these, a browser would look elsewhere, or refuse a local file.
                asset.removeAttr("srcset").removeAttr("integrity").removeAttr("crossorigin");
            }
        }
        html.select("base, picture > source").remove();
        html.outputSettings().prettyPrint(false);
        html.charset(UTF_8);
        return html.outerHtml();
    }

    private static String withoutFragment(String url) {
        return url.split("#", 2)[0];
    }

    private static String attribute(Element asset) {
        return asset.nameIs("img") ? "src" : "href";
    }
}
