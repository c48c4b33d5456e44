package weft.crawl.read;

import java.util.HexFormat;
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
            + "|(?:url\\(|@import|image-set\\(|(?<=\\dx),)\\s*+"
            + "(?:\"((?:[^\"\\\\\\n]|" + AssetSyntax.ESCAPE + ")*+)\"|'((?:[^'\\\\\\n]|" + AssetSyntax.ESCAPE + ")*+)')"
            + "|url\\(\\s*+((?:[^\\s\"'()\\\\]|" + AssetSyntax.ESCAPE + ")*+)"
            + "|\"(?:[^\"\\\\\\n]|\\\\.)*+\"?|'(?:[^'\\\\\\n]|\\\\.)*+'?|\\\\."),
    SCRIPT("\\b(?:from|import|import\\s*+\\()\\s*+" + AssetSyntax.MODULE),
    IMPORT_MAP(":\\s*+" + AssetSyntax.MODULE);

    /** A bare name, or one without its extension, is a bundler's business, or a quotation. */
    private static final String MODULE =
            "[\"']((?:\\.{0,2}/|https?://)[^\"'\\s]{1,2000}?\\.(?:m?js|css|json)(?:\\?[^\"'\\s]{0,2000}+)?)[\"']";

    /** One space after a code point belongs to the escape. */
    private static final String ESCAPE = "\\\\(?:\\p{XDigit}{1,6}+(?:\\r\\n|\\s)?+|\\r\\n|.)";

    private static final Pattern CSS_ESCAPE = Pattern.compile(ESCAPE, Pattern.DOTALL);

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
                .replaceAll(escape ->
                        Matcher.quoteReplacement(meaningOf(escape.group().substring(1))));
    }

    /** An escaped line break only continues a string. */
    private static String meaningOf(String escaped) {
        if (!HexFormat.isHexDigit(escaped.charAt(0))) {
            return escaped.replaceAll("[\\r\\n\\f]", "");
        }
        int code = HexFormat.fromHexDigits(escaped.strip());
        boolean valid = code > 0 && Character.isValidCodePoint(code) && Character.getType(code) != Character.SURROGATE;
        return Character.toString(valid ? code : 0xFFFD);
    }
}
