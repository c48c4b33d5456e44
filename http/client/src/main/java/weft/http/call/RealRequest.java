package weft.http.call;

import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.body.ByteContent;
import weft.http.body.Content;

/** What is inside a {@code Request}, in the form that the steps work on. */
public record RealRequest(
        String method,
        String url,
        HttpFields fields,
        @Nullable Body body,
        RequestOptions options) {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");

    public enum Option {
        PUBLIC_ONLY,
        WITHOUT_SECRETS,
        AS_PUBLISHED,
        NO_REDIRECTS,
        UNDECODED,
        RESUMABLE,
        HTTP_1,
        VERBATIM
    }

    public record Body(@Nullable HttpField type, Content content) {}

    public RealRequest(String method, String url) {
        this(method, Objects.requireNonNull(url), HttpFields.EMPTY, null, RequestOptions.NONE);
    }

    /** With the body's type, which follows the body at a redirect and so is kept apart. */
    public HttpFields allFields() {
        if (body == null
                || body.type() == null
                || fields.contains(HttpHeader.CONTENT_TYPE)
                || options.omittedHeaders().contains("content-type")) {
            return fields;
        }
        return HttpFields.build(fields).add(body.type());
    }

    public boolean has(Option option) {
        return options.has(option);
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

    public RealRequest withOptions(RequestOptions other) {
        return new RealRequest(method, url, fields, body, other);
    }

    public RealRequest with(Option option) {
        return withOptions(options.with(option, true));
    }

    public RealRequest asGet() {
        return new RealRequest("GET", url, fields, null, options).keeping(name -> !name.startsWith("content-"));
    }

    public RealRequest keeping(Predicate<String> lowerCaseName) {
        return withFields(Fields.keeping(fields, lowerCaseName));
    }
}
