package weft.http.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpHeader;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.coding.ContentCoding;
import weft.http.text.HeaderValues;
import weft.http.url.PercentEncoding;
import weft.http.url.Url;

/** Tells a file that is published compressed, such as x.tar.gz, from a body that is compressed only for the way. */
final class CompressedFiles {

    private CompressedFiles() {}

    /** Whether the reply's name or type says that the file itself is in that format. */
    static boolean isPublishedIn(ContentCoding coding, RealCall call, RealReply reply) {
        List<String> extensions = extensionsOf(coding);
        if (extensions.isEmpty() || reply.status() / 100 != 2) {
            return false;
        }
        String type = lowerCase(Objects.requireNonNullElse(reply.fields().get(HttpHeader.CONTENT_TYPE), ""));
        return isTypeOf(coding, type)
                || names(call, reply)
                        .anyMatch(name -> extensions.stream().anyMatch(name::endsWith) && !isPageAbout(name, type));
    }

    private static List<String> extensionsOf(ContentCoding coding) {
        return switch (coding) {
            case GZIP -> List.of(".gz", ".tgz", ".svgz", ".gzip");
            case ZSTD -> List.of(".zst", ".tzst");
            case BROTLI -> List.of(".tar.br", ".js.br", ".css.br", ".json.br", ".wasm.br"); // Alone, it is Brazil.
            case DEFLATE, IDENTITY -> List.of();
        };
    }

    private static boolean isTypeOf(ContentCoding coding, String type) {
        return (coding == ContentCoding.GZIP && type.matches("application/(x-)?(gzip|gunzip|tgz)\\b.*"))
                || (coding == ContentCoding.ZSTD && type.startsWith("application/zstd"));
    }

    /** HTML at /files/x.gz is a page about the file, or a login, and so is JSON at /api/x.tar.gz. */
    private static boolean isPageAbout(String name, String type) {
        boolean html = type.startsWith("text/html") || type.startsWith("application/xhtml");
        boolean data = type.matches("(text|application)/(json|xml).*");
        return (html && !name.contains("htm")) || (data && name.matches(".*\\.(tar\\.\\w+|tgz|tzst)"));
    }

    /** That of the URL asked for, that of the one that answered, and the server's own suggestion. */
    private static Stream<String> names(RealCall call, RealReply reply) {
        Stream<String> inUrls = Stream.of(call.target(), call.trail().url())
                .filter(Objects::nonNull)
                .map(Url::path)
                .map(path -> new String(PercentEncoding.decode(path.substring(path.lastIndexOf('/') + 1)), UTF_8));
        Stream<String> suggested =
                reply.fields().getValuesList("Content-Disposition").stream().flatMap(HeaderValues::fileNames);
        return Stream.concat(inUrls, suggested).map(CompressedFiles::lowerCase);
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
