package weft.http.wire;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;

/** A request as it goes out. One for a forwarding proxy has the whole URL as its target. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Message(String method, Url url, HttpFields headers, byte @Nullable [] body, boolean forProxy) {
    private static final int SLICE = 64 * 1024;
    private static final Set<String> METHODS_WITH_BODY = Set.of("POST", "PUT", "PATCH");

    /** Null for a request that neither has a body nor is expected to. */
    public @Nullable HttpField contentLength() {
        if (body == null && !METHODS_WITH_BODY.contains(method)) {
            return null;
        }
        return new HttpField.IntValueHttpField(HttpHeader.CONTENT_LENGTH, body == null ? 0 : body.length);
    }

    /** The body goes out in slices, so that its progress shows. */
    public List<ByteBuffer> slices() {
        byte[] bytes = body;
        return bytes == null
                ? List.of()
                : IntStream.range(0, Math.ceilDiv(bytes.length, SLICE))
                        .mapToObj(i -> ByteBuffer.wrap(bytes, i * SLICE, Math.min(SLICE, bytes.length - i * SLICE)))
                        .toList();
    }

    /** Host has a place of its own. And the body is at hand, so it goes out without asking. */
    public static boolean isPassedOn(HttpField field) {
        return field.getHeader() != HttpHeader.HOST && field.getHeader() != HttpHeader.EXPECT;
    }
}
