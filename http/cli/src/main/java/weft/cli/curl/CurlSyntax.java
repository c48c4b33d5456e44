package weft.cli.curl;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.url.ListedUrl;

/** The values of {@code -H}, {@code -d} and {@code --resolve}, as curl has them. A bad one is an IllegalArgumentException. */
public final class CurlSyntax {
    private static final Pattern RESOLVED = Pattern.compile("\\+?(\\[[^]]*]|[^:]+):(\\d{1,5}):(.+)");

    private CurlSyntax() {}

    public static List<String> headerLines(List<String> headers, @Nullable String userAgent) {
        List<String> lines =
                new ArrayList<>(headers.stream().flatMap(CurlSyntax::expand).toList());
        if (userAgent != null && !mentions(lines, "user-agent")) {
            lines.add("User-Agent:" + userAgent);
        }
        return lines;
    }

    /** Whether a line sets or removes that header. */
    public static boolean mentions(List<String> lines, String name) {
        return lines.stream().anyMatch(line -> line.split("[:;]", 2)[0].equalsIgnoreCase(name));
    }

    /** Takes the lines that set that header out, and returns the last one's value. */
    public static Optional<String> takeHeader(List<String> lines, String name) {
        Predicate<String> sets = line -> mentions(List.of(line), name) && line.contains(":");
        Optional<String> value =
                lines.stream().filter(sets).reduce((_, last) -> last).map(line -> line.split(":", 2)[1].strip());
        lines.removeIf(sets);
        return value;
    }

    /** A value of {@code -d} or {@code --json}, which may name a file. A form has no line breaks, so those are dropped. */
    public static String bodyPart(String value, boolean isForm) {
        if (!value.startsWith("@")) {
            return value;
        }
        String text = TextFile.read(Path.of(value.equals("@-") ? "/dev/stdin" : value.substring(1)));
        return isForm ? text.replaceAll("[\\r\\n]", "") : text;
    }

    public static void addHeaders(List<String> lines, FetcherBuilder builder) {
        for (String line : lines) {
            String[] parts = line.split(":", 2);
            if (parts.length == 2 && parts[1].isBlank()) {
                builder.withoutHeader(parts[0]);
            } else if (parts.length == 2) {
                builder.header(parts[0], parts[1]);
            } else if (line.endsWith(";")) {
                builder.header(line.substring(0, line.length() - 1), "");
            } else {
                throw new IllegalArgumentException("A header must have the form 'Name: value'");
            }
        }
    }

    public static void addResolved(String entry, FetcherBuilder builder) {
        Matcher parts = RESOLVED.matcher(entry);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + entry + "' does not have the form HOST:PORT:ADDRESS");
        }
        builder.resolve(
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                Stream.of(parts.group(3).split(",", -1))
                        .map(InetAddress::ofLiteral)
                        .toArray(InetAddress[]::new));
    }

    private static Stream<String> expand(String header) {
        return header.startsWith("@")
                ? TextFile.read(Path.of(header.substring(1)))
                        .lines()
                        .map(ListedUrl::trim)
                        .filter(line -> !line.isEmpty())
                : Stream.of(header);
    }
}
