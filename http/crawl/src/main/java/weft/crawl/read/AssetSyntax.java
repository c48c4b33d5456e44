package weft.crawl.read;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weft.http.text.BodyText;
import weft.http.text.Encoding;
import weft.http.text.MediaType;
import weft.http.url.Url;

/** The kinds of text, apart from pages, that load further files. A URL that a script puts together cannot be found. */
public enum AssetSyntax {
    /** Comments, namespaces and other strings are matched only to be passed over. */
    STYLE_SHEET("(?is)/\\*.*?(?:\\*/|\\z)|@namespace[^;]*+"
            + "|(?:url\\(|@import|image-set\\(|(?<=\\dx),)\\s*+(?:\"([^\"\\n]*+)\"|'([^'\\n]*+)')"
            + "|url\\(\\s*+([^\\s\"'()]*+)"
            + "|\"(?:[^\"\\\\\\n]|\\\\.)*+\"?|'(?:[^'\\\\\\n]|\\\\.)*+'?|\\\\."),
    SCRIPT("\\b(?:from|import|import\\s*+\\()\\s*+" + AssetSyntax.MODULE),
    IMPORT_MAP(":\\s*+" + AssetSyntax.MODULE);

    /** A bare name, or one without its extension, is a bundler's business, or a quotation. */
    private static final String MODULE =
            "[\"']((?:\\.{0,2}/|https?://)[^\"'\\s]{1,2000}?\\.(?:m?js|css|json)(?:\\?[^\"'\\s]{0,2000}+)?)[\"']";

    private static final Pattern CSS_ESCAPE = Pattern.compile("\\\\(?:(\\p{XDigit}{1,5})\\s?|(.))");

    private final Pattern references;

    AssetSyntax(String references) {
        this.references = Pattern.compile(references);
    }

    /** Null for any other body. */
    public static @Nullable AssetSyntax of(Map<String, List<String>> headers) {
        String type = MediaType.of(headers).essence();
        if (type.equals("text/css")) {
            return STYLE_SHEET;
        }
        return type.endsWith("javascript") ? SCRIPT : null;
    }

    /** Not if it is empty, names a part of the same file, or is a template that a script fills in. */
    static boolean namesAFile(String reference) {
        return !reference.isBlank() && !reference.strip().startsWith("#") && reference.indexOf('{') < 0;
    }

    public List<Link> linksIn(byte[] body, Map<String, List<String>> headers, Url url) {
        BodyText decoding = BodyText.of(MediaType.of(headers), body);
        LinkList links = LinkList.forPage(url, body.length, Encoding.UTF_8);
        find(decoding.decode(body), reference -> {
            if (namesAFile(reference)) {
                links.addOnce(url, reference, Link.Kind.ASSET, false);
            }
        });
        return links.kept();
    }

    void find(CharSequence text, Consumer<String> found) {
        for (Matcher match = references.matcher(text); match.find(); ) {
            IntStream.rangeClosed(1, match.groupCount())
                    .mapToObj(match::group)
                    .filter(Objects::nonNull)
                    .forEach(reference -> found.accept(this == STYLE_SHEET ? unescape(reference) : reference));
        }
    }

    private static String unescape(String css) {
        return CSS_ESCAPE
                .matcher(css)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
