package weft.cli.curl;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.cli.report.Failure;
import weft.http.url.Url;

/** Reads cookies in the Netscape format, which curl writes and browsers' extensions export. */
public final class CookieFile {
    /** Tabs become spaces when a file is pasted. A value may be empty. */
    private static final Pattern LINE = Pattern.compile(
            "(?i)(?:#HttpOnly_)?\\.?(?<host>[^#\\s]\\S*+)\\h++(?<subdomains>TRUE|FALSE)\\h++(?<path>/[^\\t;]*?)\\h++(?<secure>TRUE|FALSE)"
                    + "\\h++(?<expires>-?\\d{1,18})(?:\\.\\d++)?\\h++(?<name>[^\\s=;]++)\\h*+(?<value>.*)");

    /** A cookie, as the answer that could have set it. */
    public record Cookie(Url from, String setCookie, String value) {}

    private CookieFile() {}

    /** Leaves out those that have expired. */
    public static List<Cookie> read(Path file) {
        List<String> lines = TextFile.read(file).lines().map(String::strip).toList();
        List<Cookie> cookies = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String text = lines.get(i);
            Matcher line = LINE.matcher(text);
            if (text.isEmpty() || (text.startsWith("#") && !text.startsWith("#HttpOnly_"))) {
                continue;
            }
            Url from = line.matches() ? originOf(line) : null;
            if (from == null) {
                throw Failure.badInput(
                        "line " + (i + 1) + " of " + file + (text.matches("[\\[{].*") ? " is JSON" : " is no cookie")
                                + ". -b takes the Netscape format: host, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value");
            }
            long expires = Long.parseLong(line.group("expires"));
            if (expires <= 0 || expires > Instant.now().getEpochSecond()) {
                cookies.add(new Cookie(from, setCookieOf(line), line.group("value")));
            }
        }
        return cookies;
    }

    private static @Nullable Url originOf(Matcher line) {
        String host = line.group("host");
        return Url.tryParse("https://" + (host.matches("[^\\[]*:.*:.*") ? "[" + host + "]" : host) + "/")
                .orElse(null);
    }

    private static String setCookieOf(Matcher line) {
        return line.group("name") + "=" + line.group("value") + "; Path=" + line.group("path")
                + (Boolean.parseBoolean(line.group("subdomains")) ? "; Domain=" + line.group("host") : "")
                + (Boolean.parseBoolean(line.group("secure")) ? "; Secure" : "");
    }
}
