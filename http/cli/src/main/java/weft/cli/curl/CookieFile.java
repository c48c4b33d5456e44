package weft.cli.curl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.cli.report.Failure;
import weft.http.url.Url;

/**
 * Reads cookies in the Netscape format, which curl writes and browsers' extensions export. A server expects the very bytes
 * that it set, in whatever encoding, so the file is read with a byte to a character.
 */
public final class CookieFile {
    /** The path and the expiry may be missing. A semicolon ends the value, as it would in a header. */
    private static final String LINE =
            "(?is)\\.?(?<host>\\S++)GAP(?<subdomains>TRUE|FALSE)GAP(?:(?<path>[^\\t;]*?)GAP)??"
                    + "(?<secure>TRUE|FALSE)GAP(?<expires>[-+]?\\d++(?:\\.\\d++)?(?:e[-+]?\\d++)?)?GAP"
                    + "(?<name>[^\\t;]*?)(?:GAP(?<value>[^\\t;]*+)(?:;.*)?)?";

    private static final Pattern WITH_TABS = Pattern.compile(LINE.replace("GAP", " *+\\t *+"));

    /** Tabs become spaces when a file is pasted. */
    private static final Pattern WITH_SPACES = Pattern.compile(LINE.replace("GAP", "[ \\t]++"));

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\t]]");

    /**
     * A cookie, as the answer that could have set it.
     *
     * @param setCookie with a byte to a character
     * @param value as text
     */
    public record Cookie(Url from, String setCookie, String value, boolean expired) {}

    private CookieFile() {}

    /**
     * Leaves out those that have expired. Like curl, it passes over a line that is no cookie, since a browser's export has
     * every site's oddities. But it refuses a file of only such lines.
     */
    public static List<Cookie> read(Path file) {
        List<String> lines = new String(TextFile.bytes(file), ISO_8859_1)
                .lines()
                .map(line -> line.strip().replaceFirst("^#HttpOnly_", ""))
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        List<Cookie> cookies =
                lines.stream().flatMap(line -> parse(line).stream()).toList();
        if (cookies.isEmpty() && !lines.isEmpty()) {
            throw Failure.badInput(
                    file + (lines.getFirst().matches("(?s)[\\[{].*") ? " is JSON" : " has no cookie")
                            + ". -b takes the Netscape format: host, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value");
        }
        return cookies.stream().filter(cookie -> !cookie.expired).toList();
    }

    private static Optional<Cookie> parse(String text) {
        return Stream.of(WITH_TABS, WITH_SPACES)
                .map(form -> form.matcher(text))
                .filter(line -> line.matches() && !CONTROL.matcher(text).find())
                .findFirst()
                .flatMap(line -> originOf(asText(line.group("host"))).map(from -> cookieOf(line, from)));
    }

    private static Optional<Url> originOf(String host) {
        return Url.tryParse("https://" + (host.matches("[^\\[]*:.*:.*") ? "[" + host + "]" : host) + "/");
    }

    private static Cookie cookieOf(Matcher line, Url from) {
        double expires = Double.parseDouble(Objects.requireNonNullElse(line.group("expires"), "0"));
        String value = Objects.requireNonNullElse(line.group("value"), "");
        return new Cookie(
                from,
                line.group("name") + "=" + value
                        + "; Path=" + Objects.requireNonNullElse(line.group("path"), "/")
                        + (Boolean.parseBoolean(line.group("subdomains")) ? "; Domain=" + from.host() : "")
                        + (Boolean.parseBoolean(line.group("secure")) ? "; Secure" : ""),
                asText(value),
                expires > 0 && expires <= Instant.now().getEpochSecond());
    }

    private static String asText(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
