package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpFields;
import weft.http.body.ByteContent;
import weft.http.call.Arguments;
import weft.http.call.Fields;
import weft.http.call.Option;
import weft.http.call.RealRequest;
import weft.http.call.StopSignal;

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
            "if-unmodified-since",
            "last-event-id");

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
        return new Request(new RealRequest(Fields.checkedMethod(method), url));
    }

    /** Whether a header of this name stays within its origin at a redirect. All but a few harmless ones do. */
    public static boolean isSecret(String headerName) {
        String name = headerName.toLowerCase(Locale.ROOT);
        return !name.startsWith("accept") && !OPEN_HEADERS.contains(name);
    }

    /** Adds a header, which takes the place of the fetcher's own of that name. The value is sent as UTF-8. */
    public Request header(String name, String value) {
        HttpFields more =
                HttpFields.build(real.fields()).add(Fields.checked(name, value)).asImmutable();
        return new Request(real.withFields(more).omitting(name, false));
    }

    /** Like {@link #header}, but also in place of those of that name that the request has already. */
    public Request setHeader(String name, String value) {
        return withoutHeader(name).header(name, value);
    }

    /** Sends no header of that name: neither the request's, nor the fetcher's. */
    public Request withoutHeader(String name) {
        return new Request(real.keeping(each -> !each.equalsIgnoreCase(name)).omitting(name, true));
    }

    /** Appends a parameter to the URL's query. Both parts are encoded, so they may hold any text. */
    public Request query(String name, String value) {
        String url = real.url().strip().split("#", 2)[0];
        String[] parts = url.split("\\?", 2);
        String before = parts.length == 1 || parts[1].isEmpty() ? "" : parts[1] + "&";
        return url(parts[0] + "?" + before + encode(name) + "=" + encode(value));
    }

    /** Sets the body. */
    public Request body(Body body) {
        return new Request(real.withBody(body.real()));
    }

    /** Sets the body to a form. */
    public Request body(Form form) {
        return body(form.toBody());
    }

    /** Short for {@code body(Body.of(contentType, bytes))}. */
    public Request body(String contentType, byte[] bytes) {
        return body(Body.of(contentType, bytes));
    }

    /** Short for {@code body(Body.of(contentType, text))}. */
    public Request body(String contentType, String text) {
        return body(Body.of(contentType, text));
    }

    /** Short for {@code body(Body.of(contentType, file))}. */
    public Request body(String contentType, Path file) {
        return body(Body.of(contentType, file));
    }

    /** Short for {@code body(Body.of(contentType, stream))}. */
    public Request body(String contentType, InputStream stream) {
        return body(Body.of(contentType, stream));
    }

    /** Short for {@code body(Body.of(contentType, writer))}. */
    public Request body(String contentType, Body.Writer writer) {
        return body(Body.of(contentType, writer));
    }

    /**
     * The body itself, not a copy. It is empty if there is none.
     *
     * @throws IllegalStateException if it {@linkplain #isStreamed is streamed}
     */
    public byte[] body() {
        if (isStreamed()) {
            throw new IllegalStateException("The body is streamed, and so is not in memory");
        }
        RealRequest.Body body = real.body();
        return body == null ? new byte[0] : ((ByteContent) body.content()).bytes();
    }

    /** Whether the body comes from a file, a stream or a writer. */
    public boolean isStreamed() {
        return real.isStreamed();
    }

    /**
     * Limits the whole call, on any kind of thread: the queue, steps, retries, pauses and the body. The fetch then fails with
     * {@link FetchException.Code#TIMEOUT}. The server may take all of it to answer, unless an idle time-out has been set.
     */
    public Request timeout(Duration limit) {
        return with(Option.TIMEOUT, Arguments.positive(limit, "timeout"));
    }

    /** Takes the place of {@link FetcherBuilder#connectTimeout}. */
    public Request connectTimeout(Duration limit) {
        return with(Option.CONNECT_TIMEOUT, Arguments.positive(limit, "connectTimeout"));
    }

    /** How long the server may be silent. It takes the place of the fetcher's, and of the default limits on a slow body. */
    public Request idleTimeout(Duration limit) {
        return with(Option.IDLE_TIMEOUT, Arguments.positive(limit, "idleTimeout"));
    }

    /** Once the future completes, in whatever way, the fetch ends with a {@code CancellationException}. */
    public Request abortOn(CompletableFuture<?> signal) {
        return new Request(real.abortedBy(StopSignal.of(signal)));
    }

    /** With false, a redirect is returned as the response. */
    public Request followRedirects(boolean follow) {
        return with(Option.NO_REDIRECTS, !follow);
    }

    /** Takes the place of {@link FetcherBuilder#retries}. */
    public Request retries(int count) {
        return with(Option.RETRIES, (int) Arguments.atLeast(0, count, "retries"));
    }

    /** Takes the place of {@link FetcherBuilder#proxy}, and of no_proxy. */
    public Request proxy(String url) {
        return with(Option.PROXY, url);
    }

    /** Does not offer the server HTTP/2. */
    public Request http1() {
        return with(Option.HTTP_1, true);
    }

    /** Leaves the response's body as it was sent, in the coding that its Content-Encoding names. */
    public Request undecoded() {
        return with(Option.UNDECODED, true);
    }

    /**
     * For a GET. If the response's body breaks off, the rest is asked for with Range, and the reader sees no break. That needs
     * an ETag or a Last-Modified, to show that the file is still the same.
     */
    public Request resumable() {
        return with(Option.RESUMABLE, true);
    }

    /**
     * Like {@link #resumable}, for a body whose start is in a file. If the server's file is still that version, only the rest is
     * fetched. The response is a whole one either way, so its reader gets the start again.
     *
     * @param validator the {@link ResponseHead#validator} of the response that the start is of, which had no Content-Encoding
     * @param total that response's Content-Length, or -1
     */
    public Request resumeFrom(Path start, String validator, long total) {
        return resumeFrom(start, validator, total, "", "");
    }

    /**
     * Also tells more of the first response. Either may be empty.
     *
     * @param contentType which a server need not repeat with the rest
     * @param path that of the URL that answered. If a redirect now leads to another, the body is fetched whole
     */
    public Request resumeFrom(Path start, String validator, long total, String contentType, String path) {
        return with(Option.RESUME_FROM, new Option.PartialDownload(start, validator, total, contentType, path))
                .resumable();
    }

    /**
     * For a proxy, or for a client that is built on the fetcher and has rules of its own. The path and the query go out as
     * they are written. There is no redirect, retry, Accept-Encoding or decoding, Retry-After is left to the caller, and of
     * the limits on slots, time and size only those hold that have been set. A response that nobody reads gives up its slot.
     */
    public Request verbatim() {
        return new Request(real.verbatim());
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
        return with(Option.PUBLIC_ONLY, true);
    }

    /** For a link that leaves its origin: the fetcher adds none of its secret headers, and so blocks no host. */
    public Request withoutSecrets() {
        return with(Option.WITHOUT_SECRETS, true);
    }

    /**
     * For a body that is saved as a file. Servers often label {@code x.tar.gz} as gzip-coded, and to undo that would leave
     * a tar file with the wrong name and hash. With this, a file whose name or type says that it is compressed stays so.
     */
    public Request asPublished() {
        return with(Option.AS_PUBLISHED, true);
    }

    /** Names are in lower case. */
    public Map<String, List<String>> headers() {
        return Fields.toMap(real.allFields());
    }

    RealRequest real() {
        return real;
    }

    private <T> Request with(Option<T> option, T value) {
        return new Request(real.with(option, value));
    }

    /** Not every server takes a plus for a space. */
    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
