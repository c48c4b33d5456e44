package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * What to ask a server. It is immutable: each method returns a changed copy.
 *
 * {@snippet :
 * Request.of("POST", url).header("X-Api-Key", key).body("application/json", "{}")
 * }
 */
public final class Request {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");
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

    private final String method;
    private final String url;
    private final HttpFields fields;
    private final @Nullable Body body;
    private final Set<Option> options;

    private enum Option {
        PUBLIC_ONLY,
        WITHOUT_SECRETS,
        AS_PUBLISHED
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Body(HttpField type, byte[] bytes) {}

    private Request(String method, String url, HttpFields fields, @Nullable Body body, Set<Option> options) {
        this.method = method;
        this.url = Objects.requireNonNull(url);
        this.fields = fields;
        this.body = body;
        this.options = options;
    }

    /** The URL may be in any form that a browser takes. A bad one is an error when the request is sent. */
    public static Request get(String url) {
        return new Request("GET", url, HttpFields.EMPTY, null, Set.of());
    }

    /** A request with any method but CONNECT. It is sent in upper case. */
    public static Request of(String method, String url) {
        if (!Fields.isToken(method) || method.equalsIgnoreCase("CONNECT")) {
            throw new IllegalArgumentException("A method must be one word, such as POST, and not CONNECT");
        }
        return new Request(method.toUpperCase(Locale.ROOT), url, HttpFields.EMPTY, null, Set.of());
    }

    /** Whether a header of this name stays within its origin at a redirect. All but a few harmless ones do. */
    public static boolean isSecret(String headerName) {
        String name = headerName.toLowerCase(Locale.ROOT);
        return !name.startsWith("accept") && !OPEN_HEADERS.contains(name);
    }

    /** Adds a header, which takes the place of the fetcher's own of that name. The value is sent as UTF-8. */
    public Request header(String name, String value) {
        return withFields(
                HttpFields.build(fields).add(Fields.checked(name, value)).asImmutable());
    }

    /** Sets the body. The array is not copied, and is sent again after a retry or a 307. */
    public Request body(String contentType, byte[] bytes) {
        return new Request(method, url, fields, new Body(Fields.checked("Content-Type", contentType), bytes), options);
    }

    /** Sets the body to the text, in UTF-8. */
    public Request body(String contentType, String text) {
        return body(contentType, text.getBytes(UTF_8));
    }

    /** The body itself, not a copy. It is empty if there is none. */
    public byte[] body() {
        return body == null ? new byte[0] : body.bytes();
    }

    public String method() {
        return method;
    }

    public String url() {
        return url;
    }

    /** The same request, headers and all, to another URL. */
    public Request url(String other) {
        return new Request(method, other, fields, body, options);
    }

    /** For a link that a {@linkplain Reply#isFromPublic public server} gave: a local or private address is blocked. */
    public Request publicOnly() {
        return with(Option.PUBLIC_ONLY);
    }

    /** For a link that leaves its origin: the fetcher adds none of its secret headers, and so blocks no host. */
    public Request withoutSecrets() {
        return with(Option.WITHOUT_SECRETS);
    }

    /**
     * For a body that is saved as a file. Servers often label {@code x.tar.gz} as gzip-coded, and to undo that would leave
     * a tar file with the wrong name and hash. With this, a file whose name or type says that it is compressed stays so.
     */
    public Request asPublished() {
        return with(Option.AS_PUBLISHED);
    }

    /** Names are in lower case. */
    public Map<String, List<String>> headers() {
        return Fields.toMap(allFields());
    }

    HttpFields fields() {
        return fields;
    }

    /** With the body's type, which follows the body at a redirect and so is kept apart. */
    HttpFields allFields() {
        return body == null || fields.contains(HttpHeader.CONTENT_TYPE)
                ? fields
                : HttpFields.build(fields).add(body.type());
    }

    Request withFields(HttpFields other) {
        return new Request(method, url, other, body, options);
    }

    boolean isPublicOnly() {
        return options.contains(Option.PUBLIC_ONLY);
    }

    boolean isSecretless() {
        return options.contains(Option.WITHOUT_SECRETS);
    }

    boolean isAsPublished() {
        return options.contains(Option.AS_PUBLISHED);
    }

    boolean hasBody() {
        return body != null;
    }

    boolean isIdempotent() {
        return IDEMPOTENT.contains(method);
    }

    Request asGet() {
        return new Request("GET", url, fields, null, options).keeping(name -> !name.startsWith("content-"));
    }

    Request keeping(Predicate<String> lowerCaseName) {
        return withFields(Fields.keeping(fields, lowerCaseName));
    }

    private Request with(Option option) {
        Set<Option> more = EnumSet.of(option);
        more.addAll(options);
        return new Request(method, url, fields, body, more);
    }
}
