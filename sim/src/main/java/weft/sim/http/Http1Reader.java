package weft.sim.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** Reads a connection's HTTP/1 requests, with Jetty's parser. */
final class Http1Reader implements HttpParser.RequestHandler {
    private static final int LARGEST_HEAD = 1 << 20;

    private final Peer peer;
    private final HttpParser parser = new HttpParser(this, LARGEST_HEAD);
    private final ByteBuffer buffer = ByteBuffer.allocate(8192).limit(0);
    private HttpFields.Mutable fields = HttpFields.build(0);
    private @Nullable Incoming request;
    private @Nullable HttpException violation;
    private boolean awaitsContinue;
    private boolean whole;

    Http1Reader(Peer peer) {
        this.peer = peer;
        parser.setHeaderCacheSize(0);
        parser.setHeaderCacheCaseSensitive(true);
    }

    /** Returns null if the client has gone, or has been told that its request is malformed. */
    @Nullable
    Incoming next() {
        parser.reset();
        whole = false;
        try {
            while (!whole && violation == null) {
                if (!buffer.hasRemaining() && !fill()) {
                    return null;
                }
                parser.parseNext(buffer);
            }
            if (violation == null) {
                return request;
            }
            say("HTTP/1.1 " + violation.getCode() + " Bad Request\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        } catch (IOException _) {
            // A client may go at any time.
        }
        return null;
    }

    @Override
    public void startRequest(String method, String target, HttpVersion version) {
        fields = HttpFields.build();
        request = peer.incoming(method, target, version, fields);
    }

    @Override
    public void parsedHeader(HttpField field) {
        fields.add(field);
    }

    @Override
    public boolean headerComplete() {
        awaitsContinue = fields.contains(HttpHeader.EXPECT, "100-continue");
        return false;
    }

    @Override
    public boolean content(ByteBuffer bytes) {
        Objects.requireNonNull(request).body().writeBytes(BufferUtil.toArray(bytes));
        return false;
    }

    @Override
    public boolean contentComplete() {
        return false;
    }

    @Override
    public boolean messageComplete() {
        whole = true;
        awaitsContinue = false;
        return true;
    }

    @Override
    public void earlyEOF() {}

    @Override
    public void badMessage(HttpException failure) {
        violation = failure;
    }

    private boolean fill() throws IOException {
        if (awaitsContinue) {
            awaitsContinue = false;
            say("HTTP/1.1 100 Continue\r\n\r\n");
        }
        int count = peer.input().read(buffer.array());
        buffer.clear().limit(Math.max(count, 0));
        return count > 0;
    }

    private void say(String head) throws ClientGoneException {
        peer.write(head);
        peer.flush();
    }
}
