package weft.http.call;

import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** What is inside a {@code Request}, in the form that the steps work on. */
public record RealRequest(
        String method,
        String url,
        HttpFields fields,
        @Nullable Body body,
        Set<Option> options) {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");

    public enum Option {
        PUBLIC_ONLY,
        WITHOUT_SECRETS,
        AS_PUBLISHED
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Body(HttpField type, byte[] bytes) {}

    public RealRequest(String method, String url) {
        this(method, Objects.requireNonNull(url), HttpFields.EMPTY, null, Set.of());
    }

    /** With the body's type, which follows the body at a redirect and so is kept apart. */
    public HttpFields allFields() {
        return body == null || fields.contains(HttpHeader.CONTENT_TYPE)
                ? fields
                : HttpFields.build(fields).add(body.type());
    }

    public boolean has(Option option) {
        return options.contains(option);
    }

    public boolean isIdempotent() {
        return IDEMPOTENT.contains(method);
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

    public RealRequest with(Option option) {
        Set<Option> more = EnumSet.of(option);
        more.addAll(options);
        return new RealRequest(method, url, fields, body, more);
    }

    public RealRequest asGet() {
        return new RealRequest("GET", url, fields, null, options).keeping(name -> !name.startsWith("content-"));
    }

    public RealRequest keeping(Predicate<String> lowerCaseName) {
        return withFields(Fields.keeping(fields, lowerCaseName));
    }
}
