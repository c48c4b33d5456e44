package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.http.url.Url;

/** The same for all spellings of a URL, and of one size however long that is. It is never sent. Databases hold it. */
public record UrlKey(long high, long low) {
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
    private static final Pattern UNRESERVED = Pattern.compile("[\\w.~-]");
    private static final Pattern SESSION_IN_PATH = Pattern.compile("(?i);jsessionid=[^/;]*");

    /** Parameters that tell who asks, and never what for. */
    private static final Pattern TRACKER =
            Pattern.compile("(?i)(utm_\\w+|fbclid|gclid|msclkid|phpsessid|jsessionid|aspsessionid\\w*)=");

    public static UrlKey of(Url url) {
        String path = url.path().indexOf(';') < 0
                ? url.path()
                : SESSION_IN_PATH.matcher(url.path()).replaceAll("");
        String query = url.query() == null ? "" : sorted(withPlainEscapes(url.query()));
        String plain = url.scheme() + "://" + url.authority() + withPlainEscapes(path) + "?" + query;
        return of(Sha256.of(plain.getBytes(UTF_8)));
    }

    public static UrlKey of(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new UrlKey(buffer.getLong(), buffer.getLong());
    }

    public byte[] bytes() {
        return ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    }

    /** The values of one name keep their order, which can matter. */
    private static String sorted(String query) {
        return Stream.of(query.split("&"))
                .filter(parameter ->
                        !parameter.isEmpty() && !TRACKER.matcher(parameter).lookingAt())
                .map(parameter -> Map.entry(parameter.split("=", 2)[0], parameter))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .collect(Collectors.joining("&"));
    }

    private static String withPlainEscapes(String text) {
        return text.indexOf('%') < 0
                ? text
                : ESCAPE.matcher(text).replaceAll(escape -> {
                    String character = Character.toString(HexFormat.fromHexDigits(escape.group(), 1, 3));
                    return UNRESERVED.matcher(character).matches()
                            ? character
                            : escape.group().toUpperCase(Locale.ROOT);
                });
    }
}
