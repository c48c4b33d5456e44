package weft.http;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import javax.net.ssl.SSLSession;
import weft.http.call.Fields;
import weft.http.call.ReplyHead;
import weft.http.call.TrailRecorder;
import weft.http.text.Encoding;
import weft.http.text.MediaType;

/** A response without its body: the last one, after any redirects. */
public sealed class ResponseHead permits Response, OpenResponse {
    private final ReplyHead head;
    private final TrailRecorder trail;

    ResponseHead(ReplyHead head, TrailRecorder trail) {
        this.head = head;
        this.trail = trail;
    }

    ResponseHead(ResponseHead other) {
        this(other.head, other.trail);
    }

    public final int status() {
        return head.status();
    }

    /** The words after the status, which HTTP/2 does not have. */
    public final String reason() {
        return head.reason();
    }

    /** Whether a status is one of those that are retried, since they may be over soon. */
    public static boolean isRetryable(int status) {
        return ReplyHead.isRetryable(status);
    }

    /** The URL that answered. */
    public final String url() {
        return String.valueOf(trail.url());
    }

    /** The first header of that name, in any letter case. */
    public final Optional<String> header(String name) {
        return Optional.ofNullable(head.fields().get(name));
    }

    /** The headers as they arrived, so with the length and coding of the undecoded body. Names are in lower case. */
    public final Map<String, List<String>> headers() {
        return Fields.toMap(head.fields());
    }

    /** The same headers in the order of their arrival, with their names as the server wrote them. */
    public final List<Map.Entry<String, String>> headerList() {
        return Fields.asEntries(head.fields());
    }

    /** The Content-Length, if that is a number. It counts the body as it was sent, before any decoding. */
    public final OptionalLong contentLength() {
        long length = head.declaredLength();
        return length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
    }

    /** The session of the connection that it came on, with the server's certificates. Empty for plain HTTP. */
    public final Optional<SSLSession> tlsSession() {
        return Optional.ofNullable(head.tls());
    }

    /** The ETag or the Last-Modified, if one of them can show that a later response has the same bytes. */
    public final Optional<String> validator() {
        return Optional.ofNullable(head.validator());
    }

    /** The charset that Content-Type names, as a browser takes it: to one, ISO-8859-1 means windows-1252. */
    public final Optional<Charset> charset() {
        return Encoding.declaredBy(MediaType.of(headers())).map(Encoding::charset);
    }

    /** Whether the server is on the internet. Its links should then be fetched {@link Request#publicOnly}. */
    public final boolean isFromPublic() {
        return head.fromPublic();
    }

    /** The origin that answered, if a redirect led there and secrets were kept from it. That may explain a 401 or 403. */
    public final Optional<String> secretsWithheldFrom() {
        return Optional.ofNullable(trail.url())
                .filter(_ -> trail.secretsWithheld())
                .map(url -> url.origin().toString());
    }

    /** The redirects, attempts and time that the fetch took. */
    public final Trail trail() {
        return Trail.of(trail);
    }

    @Override
    public final String toString() {
        return status() + " from " + url();
    }
}
