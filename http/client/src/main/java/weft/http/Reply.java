package weft.http;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import weft.http.call.Fields;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.call.RetryAfter;
import weft.hub.Hub;

/**
 * One response, on its way up the {@linkplain Step steps}. Its body has yet to be read, and it holds its connection and
 * its slot until it is closed.
 */
public final class Reply implements AutoCloseable {

    private final RealReply real;
    private final ReplyHead head;

    Reply(RealReply real) {
        this.real = real;
        this.head = real.head();
    }

    /** A reply from no server, as a cache gives. It may redirect only to public addresses. */
    public static Reply of(int status, Map<String, List<String>> headers, byte[] body) {
        HttpFields.Mutable fields = HttpFields.build();
        headers.forEach((name, values) -> values.forEach(value -> fields.add(name, value)));
        ReplyHead head = new ReplyHead(status, "", fields, false, null, null, true);
        return new Reply(new RealReply(head, new ByteArrayInputStream(body), () -> {}));
    }

    public int status() {
        return head.status();
    }

    /** The words after the status, if there were any. */
    public String reason() {
        return head.reason();
    }

    /** Names are in lower case. */
    public Map<String, List<String>> headers() {
        return Fields.toMap(head.fields());
    }

    public boolean isHttp2() {
        return head.http2();
    }

    /** The server's address, unless a proxy or a step stood in for it. */
    public Optional<InetAddress> peer() {
        return Optional.ofNullable(head.peer());
    }

    /** Whether the server is on the internet, rather than at a local or private address. */
    public boolean isFromPublic() {
        return head.fromPublic();
    }

    /** How long a retryable status asks for its host to be left alone. Over five minutes counts as zero here. */
    public Duration retryAfter() {
        Duration asked = head.retryAfter();
        return RetryAfter.isLong(asked) ? Duration.ZERO : asked;
    }

    /** The end of a pause that is too long for {@link #retryAfter}. It is at most a day away. */
    public Optional<Instant> deferredUntil() {
        Duration asked = head.retryAfter();
        return RetryAfter.isLong(asked)
                ? Optional.of(Hub.currentEnvironment().now().plus(asked))
                : Optional.empty();
    }

    public InputStream body() {
        return real.body();
    }

    /** A reply with another body, to be passed on in place of this. {@code onClose} runs while this is still open. */
    public Reply withBody(InputStream other, Runnable onClose) {
        return new Reply(real.withBody(other, onClose));
    }

    @Override
    public void close() {
        real.close();
    }

    RealReply real() {
        return real;
    }
}
