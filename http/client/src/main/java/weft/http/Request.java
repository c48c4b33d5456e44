package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.http.HttpFields;
import weft.http.call.Fields;
import weft.http.call.RealRequest;

/**
 * What to ask a server. It is immutable: each method returns a changed copy.
 *
 * {@snippet :
 * Request.of("POST", url).header("X-Api-Key", key).body("application/json", "{}")
 * }
 */
public final class Request {
    private static final Set<String> OPEN_HEADERS = Set.of(
            "user-agent",
            "referer",
            "range",
            "from",
            "cache-control",
            "if-range",
            "if-match",
            "if-none-match",
            "if-modified-since",
            "if-unmodified-since");

    private final RealRequest real;

    Request(RealRequest real) {
        this.real = real;
    }

    /** The URL may be in any form that a browser takes. A bad one is an error when the request is sent. */
    public static Request get(String url) {
        return new Request(new RealRequest("GET", url));
    }

    /** A request with any method but CONNECT. It is sent in upper case. */
    public static Request of(String method, String url) {
        if (!Fields.isToken(method) || method.equalsIgnoreCase("CONNECT")) {
            throw new IllegalArgumentException("A method must be one word, such as POST, and not CONNECT");
        }
        return new Request(new RealRequest(method.toUpperCase(Locale.ROOT), url));
    }

    /** Whether a header of this name stays within its origin at a redirect. All but a few harmless ones do. */
    public static boolean isSecret(String headerName) {
        String name = headerName.toLowerCase(Locale.ROOT);
        return !name.startsWith("accept") && !OPEN_HEADERS.contains(name);
    }

    /** Adds a header, which takes the place of the fetcher's own of that name. The value is sent as UTF-8. */
    public Request header(String name, String value) {
        return new Request(real.withFields(
                HttpFields.build(real.fields()).add(Fields.checked(name, value)).asImmutable()));
    }

    /** Sets the body. The array is not copied, and is sent again after a retry or a 307. */
    public Request body(String contentType, byte[] bytes) {
        return new Request(real.withBody(new RealRequest.Body(Fields.checked("Content-Type", contentType), bytes)));
    }

    /** Sets the body to the text, in UTF-8. */
    public Request body(String contentType, String text) {
        return body(contentType, text.getBytes(UTF_8));
    }

    /** The body itself, not a copy. It is empty if there is none. */
    public byte[] body() {
        RealRequest.Body body = real.body();
        return body == null ? new byte[0] : body.bytes();
    }

    public String method() {
        return real.method();
    }

    public String url() {
        return real.url();
    }

    /** The same request, headers and all, to another URL. */
    public Request url(String other) {
        return new Request(real.withUrl(other));
    }

    /** For a link that a {@linkplain Reply#isFromPublic public server} gave: a local or private address is blocked. */
    public Request publicOnly() {
        return new Request(real.with(RealRequest.Option.PUBLIC_ONLY));
    }

    /** For a link that leaves its origin: the fetcher adds none of its secret headers, and so blocks no host. */
    public Request withoutSecrets() {
        return new Request(real.with(RealRequest.Option.WITHOUT_SECRETS));
    }

    /**
     * For a body that is saved as a file. Servers often label {@code x.tar.gz} as gzip-coded, and to undo that would leave
     * a tar file with the wrong name and hash. With this, a file whose name or type says that it is compressed stays so.
     */
    public Request asPublished() {
        return new Request(real.with(RealRequest.Option.AS_PUBLISHED));
    }

    /** Names are in lower case. */
    public Map<String, List<String>> headers() {
        return Fields.toMap(real.allFields());
    }

    RealRequest real() {
        return real;
    }
}
