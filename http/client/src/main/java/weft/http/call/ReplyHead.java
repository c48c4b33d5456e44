package weft.http.call;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLSession;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * A response's status and headers, and where it came from.
 *
 * @param fromPublic if so, it may not redirect to a private address
 * @param extras null unless it is {@linkplain Option#FOR_URL_CONNECTION for a URL connection}
 */
public record ReplyHead(
        int status,
        String reason,
        HttpFields fields,
        boolean http2,
        @Nullable InetAddress peer,
        @Nullable SSLSession tls,
        boolean fromPublic,
        @Nullable Extras extras) {
    public static final Set<Integer> RETRYABLE = Set.of(408, 429, 500, 502, 503, 504);
    private static final String EVENT_STREAM = "text/event-stream";

    /** What a URL connection shows of a response, and a fetcher leaves out. The hub writes it, and any thread may read. */
    public static final class Extras {
        private static final int MOST_FIELDS = 1000;

        private volatile boolean http10;
        private volatile HttpFields fields = HttpFields.EMPTY;

        public boolean isHttp10() {
            return http10;
        }

        public void setHttp10() {
            http10 = true;
        }

        /** A length that chunks have overruled, and the trailers that have come so far. */
        public HttpFields fields() {
            return fields;
        }

        public void add(HttpField field) {
            HttpFields before = fields;
            if (before.size() < MOST_FIELDS) {
                fields = HttpFields.build(before).add(field);
            }
        }
    }

    public ReplyHead(
            int status,
            String reason,
            HttpFields fields,
            boolean http2,
            @Nullable InetAddress peer,
            @Nullable SSLSession tls,
            boolean fromPublic) {
        this(status, reason, fields, http2, peer, tls, fromPublic, null);
    }

    /** Whether the trouble that a status tells of may be over soon. */
    public static boolean isRetryable(int status) {
        return status >= 400 && RETRYABLE.contains(status);
    }

    public boolean isRedirect() {
        return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
    }

    public boolean isEventStream() {
        String type = fields.get(HttpHeader.CONTENT_TYPE);
        return status == 200 && type != null && type.regionMatches(true, 0, EVENT_STREAM, 0, EVENT_STREAM.length());
    }

    /** How long a retryable status asks for its host to be left alone. Zero for any other. */
    public Duration retryAfter() {
        return isRetryable(status) ? RetryAfter.in(fields) : Duration.ZERO;
    }

    /** The length of the body as it is sent, or -1. */
    public long declaredLength() {
        try {
            return fields.getLongField(HttpHeader.CONTENT_LENGTH);
        } catch (NumberFormatException _) {
            return -1;
        }
    }

    /** The length that the body will have once it is decoded, or -1. */
    public long decodedLength() {
        return fields.contains(HttpHeader.CONTENT_ENCODING) ? -1 : declaredLength();
    }

    /**
     * What If-Range may name, by RFC 9110: a strong ETag; or with no ETag, a Last-Modified that is older than the response, since
     * a file can change twice in a second. A body that is compressed on the way need not come out the same twice.
     */
    public @Nullable String validator() {
        String tag = fields.get(HttpHeader.ETAG);
        if (tag != null && !tag.isEmpty()) {
            return tag.startsWith("W/") ? null : tag;
        }
        String modified = fields.get(HttpHeader.LAST_MODIFIED);
        String now = fields.get(HttpHeader.DATE);
        if (modified == null || now == null || fields.contains(HttpHeader.CONTENT_ENCODING)) {
            return null;
        }
        long modifiedMillis = HttpDateTime.parseToEpoch(modified);
        return modifiedMillis >= 0 && modifiedMillis < HttpDateTime.parseToEpoch(now) ? modified : null;
    }

    /** As if all of the file had come, and not a part. A part need not repeat the file's type. */
    public ReplyHead asWhole(long total, String type) {
        HttpFields.Mutable whole = HttpFields.build(fields);
        whole.remove(HttpHeader.CONTENT_RANGE);
        whole.remove(HttpHeader.CONTENT_LENGTH);
        if (total >= 0) {
            whole.put(HttpHeader.CONTENT_LENGTH, total);
        }
        if (!type.isEmpty() && !whole.contains(HttpHeader.CONTENT_TYPE)) {
            whole.put(HttpHeader.CONTENT_TYPE, type);
        }
        return new ReplyHead(200, "OK", whole, http2, peer, tls, fromPublic);
    }
}
