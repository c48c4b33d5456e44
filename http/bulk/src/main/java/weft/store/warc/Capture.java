package weft.store.warc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BinaryOperator;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcDigest;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcTruncationReason;
import weft.Weft;
import weft.http.Call;
import weft.http.Reply;
import weft.hub.Outcome;
import weft.store.Secrets;
import weft.store.files.Spool;
import weft.store.io.Digests;

/** One request and its reply, for the archive. To read the reply's body through this keeps a copy. */
final class Capture extends InputStream {
    /** Nobody else wants the body of a redirect, or of a reply that is retried, so it gets only so much patience. */
    private static final int MOST_UNREAD = 1 << 20;

    /** Below this, the headers are so much of a record that it shrinks even if its payload does not. */
    private static final int LEAST_PACKED = 4096;

    private static final Set<String> PACKINGS = Set.of("gzip", "deflate", "br", "zstd");

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Call call;
    private final String url;
    private final Reply reply;
    private final Spool body;
    private final Secrets secrets;
    private final long row;
    private final MessageDigest digest = Digests.sha1();
    private final Instant date = Instant.now();
    private boolean whole;
    private boolean wasRead;
    private boolean unstored;

    /** @param row the number of the row that is being fetched, or 0 */
    Capture(Call call, Reply reply, Spool body, Secrets secrets, long row) {
        this.call = call;
        this.url = secrets.hideInUrl(call.url());
        this.reply = reply;
        this.body = body;
        this.secrets = secrets;
        this.row = row;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        wasRead = true;
        int count = reply.body().read(bytes, offset, length);
        whole = count < 0;
        if (count > 0) {
            digest.update(bytes, offset, count);
            unstored = true;
            body.write(bytes, offset, count);
            unstored = false;
        }
        return count;
    }

    /** Whether this belongs in the archive. A body that broke off while it was wanted does not. */
    boolean finish() {
        if (wasRead) {
            return whole;
        }
        try {
            Weft.run(() -> Weft.timeout(PATIENCE, () -> readNBytes(MOST_UNREAD)));
        } catch (IOException | TimeoutException _) {
            // It is marked as truncated.
        } catch (Exception e) {
            throw Outcome.rethrow(e);
        }
        return !unstored
                && (whole || reply.status() / 100 != 2); // A part of a file would be replayed as if it were all.
    }

    boolean isInMemory() {
        return body.isInMemory();
    }

    void discard() {
        body.close();
    }

    /** Blocks. */
    void writeTo(RecordEncoder encoder, OutputStream out) throws IOException {
        byte[] head = responseHead();
        try (InputStream block = new SequenceInputStream(new ByteArrayInputStream(head), body.read())) {
            WarcResponse.Builder builder = new WarcResponse.Builder(url)
                    .version(MessageVersion.WARC_1_1)
                    .date(date)
                    .payloadDigest(new WarcDigest(digest))
                    .setHeader("WARC-Protocol", reply.isHttp2() ? "h2" : "http/1.1")
                    .body(MediaType.HTTP_RESPONSE, Channels.newChannel(block), head.length + body.size());
            reply.peer().ifPresent(builder::ipAddress);
            if (row > 0 && url.contains(Secrets.HIDDEN)) {
                builder.setHeader(ArchiveScan.ROW_FIELD, String.valueOf(row));
            }
            WarcResponse response = (whole ? builder : builder.truncated(WarcTruncationReason.UNSPECIFIED)).build();
            encoder.write(
                    new WarcRequest.Builder(url)
                            .version(MessageVersion.WARC_1_1)
                            .date(date)
                            .concurrentTo(response.id())
                            .body(MediaType.HTTP_REQUEST, requestHead())
                            .build(),
                    false,
                    out);
            encoder.write(response, isPacked(), out);
        }
    }

    private boolean isPacked() {
        return body.size() > LEAST_PACKED
                && reply.headers().getOrDefault("content-encoding", List.of()).stream()
                        .anyMatch(PACKINGS::contains);
    }

    private byte[] requestHead() {
        String[] parts = call.url().split("/", 4);
        Map<String, List<String>> headers = new LinkedHashMap<>(Map.of("host", List.of(parts[2])));
        headers.putAll(call.request().headers());
        return head(
                call.request().method() + " " + secrets.hideInUrl("/" + parts[3]) + " HTTP/1.1",
                headers,
                secrets::hideInRequestHeader);
    }

    /** The body is stored without its chunks, so a header that would mislead a reader about its framing is renamed. */
    private byte[] responseHead() {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        reply.headers().forEach((name, values) -> {
            boolean misleads = name.equals("transfer-encoding")
                    || (name.equals("content-length")
                            && (body.size() > Integer.MAX_VALUE
                                    || !values.equals(List.of(String.valueOf(body.size())))));
            headers.put(misleads ? "x-original-" + name : name, values);
        });
        return head(
                "HTTP/1.1 " + reply.status() + " " + secrets.hideInHeader("", reply.reason()),
                headers,
                secrets::hideInHeader);
    }

    private static byte[] head(String firstLine, Map<String, List<String>> headers, BinaryOperator<String> hide) {
        StringBuilder head = new StringBuilder(firstLine).append("\r\n");
        headers.forEach(
                (name, values) -> values.forEach(value -> head.append(name + ": " + hide.apply(name, value) + "\r\n")));
        return head.append("\r\n").toString().getBytes(ISO_8859_1);
    }
}
