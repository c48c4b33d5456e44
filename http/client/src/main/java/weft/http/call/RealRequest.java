package weft.http.call;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.body.ByteContent;
import weft.http.body.Content;

/** What is inside a {@code Request}, in the form that the steps work on. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and the array is never changed.
public record RealRequest(
        String method,
        String url,
        HttpFields fields,
        @Nullable Body body,
        @Nullable Object[] options) {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");

    public record Body(@Nullable HttpField type, Content content) {}

    public RealRequest(String method, String url) {
        this(method, Objects.requireNonNull(url), HttpFields.EMPTY, null, Option.NONE_SET);
    }

    /** With the body's type, which follows the body at a redirect and so is kept apart. */
    public HttpFields allFields() {
        if (body == null
                || body.type() == null
                || fields.contains(HttpHeader.CONTENT_TYPE)
                || omittedHeaders().contains("content-type")) {
            return fields;
        }
        return HttpFields.build(fields).add(body.type());
    }

    @SuppressWarnings("unchecked") // Only with() sets a value.
    public <T> @Nullable T get(Option<T> option) {
        return (T) options[option.index];
    }

    public boolean has(Option<Boolean> flag) {
        return Objects.requireNonNullElse(get(flag), false);
    }

    public List<StopSignal> aborts() {
        return Objects.requireNonNullElse(get(Option.ABORTS), List.of());
    }

    /** In lower case. */
    public Set<String> omittedHeaders() {
        return Objects.requireNonNullElse(get(Option.OMITTED_HEADERS), Set.of());
    }

    public @Nullable String proxyAuthorization() {
        return fields.get(HttpHeader.PROXY_AUTHORIZATION);
    }

    /** Whether it does no harm to send it twice, and its body is still there to be sent. */
    public boolean isRepeatable() {
        return (IDEMPOTENT.contains(method) || fields.contains("Idempotency-Key")) && !isSpent();
    }

    public boolean isSpent() {
        return body != null && body.content().isSpent();
    }

    /** Whether the body comes from a file, a stream or a writer, and so is written by the caller. */
    public boolean isStreamed() {
        return body != null && !(body.content() instanceof ByteContent);
    }

    public RealRequest withUrl(String other) {
        return new RealRequest(method, Objects.requireNonNull(other), fields, body, options);
    }

    public RealRequest withFields(HttpFields other) {
        return new RealRequest(method, url, other, body, options);
    }

    public RealRequest withBody(Body other) {
        return new RealRequest(method, url, fields, other, options);
    }

    public <T> RealRequest with(Option<T> option, T value) {
        @Nullable Object[] changed = options.clone();
        changed[option.index] = Objects.requireNonNull(value);
        return new RealRequest(method, url, fields, body, changed);
    }

    public RealRequest verbatim() {
        return with(Option.VERBATIM, true)
                .with(Option.NO_REDIRECTS, true)
                .with(Option.UNDECODED, true)
                .with(Option.RETRIES, 0);
    }

    public RealRequest abortedBy(StopSignal signal) {
        return with(
                Option.ABORTS,
                aborts().isEmpty()
                        ? List.of(signal)
                        : Stream.concat(aborts().stream(), Stream.of(signal)).toList());
    }

    public RealRequest omitting(String header, boolean omitted) {
        Set<String> names = new HashSet<>(omittedHeaders());
        String name = header.toLowerCase(Locale.ROOT);
        return (omitted ? names.add(name) : names.remove(name)) ? with(Option.OMITTED_HEADERS, names) : this;
    }

    public RealRequest asGet() {
        return new RealRequest("GET", url, fields, null, options).keeping(name -> !name.startsWith("content-"));
    }

    public RealRequest keeping(Predicate<String> lowerCaseName) {
        return withFields(Fields.keeping(fields, lowerCaseName));
    }
}
