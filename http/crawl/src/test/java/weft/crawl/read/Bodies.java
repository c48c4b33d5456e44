package weft.crawl.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/** Reads bodies as if they came from /dir/page. */
final class Bodies {
    static final String SITE = "http://site.test";
    static final Url URL = Url.tryParse(SITE + "/dir/page").orElseThrow();

    private Bodies() {}

    static @Nullable Reading tryRead(Map<String, List<String>> headers, byte[] body, Link.Kind kind)
            throws IOException {
        Format format = Format.of(headers, URL, kind);
        return format == Format.OTHER ? null : format.read(body, headers, URL, Set.of("weft"), 16 << 20, false);
    }

    static Reading read(String type, byte[] body, Link.Kind kind) throws IOException {
        return Objects.requireNonNull(tryRead(Map.of("content-type", List.of(type)), body, kind));
    }

    static Reading read(String type, String body) throws IOException {
        return read(type, body.getBytes(UTF_8), Link.Kind.PLAIN);
    }

    /** With spaces between them, and without the site. */
    static String links(Reading reading) {
        return reading.links().stream()
                .map(link -> link.url().toString().replace(SITE, ""))
                .collect(Collectors.joining(" "));
    }

    static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(plain);
        }
        return zipped.toByteArray();
    }
}
