package weft.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.url.ListedUrl;
import weft.store.StoreException;

/** The values of {@code -H} and {@code --resolve}, as curl has them. A bad one is an IllegalArgumentException. */
final class CurlSyntax {
    private static final Pattern RESOLVED = Pattern.compile("\\+?(\\[[^]]*]|[^:]+):(\\d{1,5}):(.+)");

    private CurlSyntax() {}

    static List<String> headerLines(List<String> headers, @Nullable String userAgent) {
        List<String> lines =
                new ArrayList<>(headers.stream().flatMap(CurlSyntax::expand).toList());
        if (userAgent != null && !mentions(lines, "user-agent")) {
            lines.add("User-Agent:" + userAgent);
        }
        return lines;
    }

    /** Whether a line sets or removes that header. */
    static boolean mentions(List<String> lines, String name) {
        return lines.stream().anyMatch(line -> line.split("[:;]", 2)[0].equalsIgnoreCase(name));
    }

    static void addHeaders(List<String> lines, FetcherBuilder builder) {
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

    static void addResolved(String entry, FetcherBuilder builder) {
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
        if (!header.startsWith("@")) {
            return Stream.of(header);
        }
        try {
            return Files.readAllLines(Path.of(header.substring(1))).stream()
                    .map(ListedUrl::trim)
                    .filter(line -> !line.isEmpty());
        } catch (IOException e) {
            throw StoreException.cannotRead(header.substring(1), e);
        }
    }
}
