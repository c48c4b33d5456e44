package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import weft.sim.http.Incoming;
import weft.sim.http.Peer;
import weft.sim.http.Responder;

/** One request to a simulated host, and the ways to answer it. The body has been read whole. */
@SuppressWarnings("exports") // JSpecify is optional for users.
public final class ServerExchange {
    /** For {@link #stream}. */
    public static final long UNKNOWN_LENGTH = -1;

    private final Incoming request;
    private final Responder responder;
    private final Peer peer;
    private final String client;
    private final Consumer<String> log;
    private final HttpFields.Mutable replyFields = HttpFields.build();
    private @Nullable String reason;
    private @Nullable Body replyBody;
    private boolean bypassed;

    ServerExchange(Incoming request, Responder responder, Peer peer, String client, Consumer<String> log) {
        this.request = request;
        this.responder = responder;
        this.peer = peer;
        this.client = client;
        this.log = log;
    }

    public String method() {
        return request.method();
    }

    /** The path with its query, as they were sent. */
    public String target() {
        return request.target();
    }

    /** The target up to its query. */
    public String path() {
        int query = target().indexOf('?');
        return query < 0 ? target() : target().substring(0, query);
    }

    /** "HTTP/1.1" or "HTTP/2". */
    public String protocol() {
        return request.protocol();
    }

    public boolean isSecure() {
        return request.secure();
    }

    /** The name of the host that asks. */
    public String client() {
        return client;
    }

    /** The first of that name, in any case. */
    public Optional<String> header(String name) {
        return Optional.ofNullable(request.fields().get(name));
    }

    /** All of them, in order. */
    public List<Map.Entry<String, String>> headers() {
        return request.fields().stream()
                .map(field -> Map.entry(field.getName(), field.getValue()))
                .toList();
    }

    public byte[] body() {
        return request.body().toByteArray();
    }

    /** The body, read as UTF-8. */
    public String text() {
        return request.body().toString(UTF_8);
    }

    /** Adds a header to the reply that is to come. */
    public ServerExchange replyHeader(String name, String value) {
        replyFields.add(name, value);
        return this;
    }

    /** The text goes out as UTF-8. */
    public void reply(int status, String text) throws IOException {
        if (!text.isEmpty() && !replyFields.contains(HttpHeader.CONTENT_TYPE)) {
            replyFields.put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
        }
        reply(status, text.getBytes(UTF_8));
    }

    public void reply(int status, byte[] body) throws IOException {
        begin(status, body.length).send(body, 0, body.length, true);
    }

    /**
     * Sends the head of the reply, and returns a stream whose every write goes out at once. The reply ends when that is
     * closed, or the handler returns. If it is then shorter than its length, the connection is closed.
     *
     * @param length in bytes, or {@link #UNKNOWN_LENGTH}
     */
    public OutputStream stream(int status, long length) throws IOException {
        Body body = begin(status, length);
        body.write(new byte[0]);
        return body;
    }

    /** Sends bytes that need not be HTTP. The connection is closed when the handler returns. */
    public void sendRaw(byte[] bytes) throws IOException {
        bypass("gets bytes in place of a reply");
        peer.sendRaw(bytes);
    }

    /** Closes the connection, however far the reply has got. */
    public void hangUp() {
        bypass("is hung up on");
        peer.hangUp(false);
    }

    /** Like {@link #hangUp}, but with a reset. */
    public void reset() {
        bypass("is reset");
        peer.hangUp(true);
    }

    @Override
    public String toString() {
        return method() + " " + target() + " from " + client;
    }

    void setReason(@Nullable String words) {
        reason = words;
    }

    Incoming request() {
        return request;
    }

    void finish() throws IOException {
        if (bypassed) {
            peer.hangUp(false);
        } else if (replyBody != null) {
            replyBody.close();
        } else {
            throw new IllegalStateException("The handler has returned without a reply to " + this);
        }
    }

    private void bypass(String how) {
        bypassed = true;
        log.accept(this + " " + how);
    }

    private Body begin(int status, long length) throws IOException {
        if (replyBody != null) {
            throw new IllegalStateException("There has been a reply to " + this + " already");
        }
        if (status < 200 || status > 999) {
            throw new IllegalArgumentException("A reply's status runs from 200 to 999, not " + status);
        }
        boolean mayHaveBody = status != 204 && status != 304;
        if (length >= 0 && mayHaveBody && !replyFields.contains(HttpHeader.CONTENT_LENGTH)) {
            replyFields.put(HttpHeader.CONTENT_LENGTH, length);
        }
        Body body = new Body(mayHaveBody && !method().equals("HEAD"), length);
        replyBody = body;
        if (isSecure()) { // Otherwise the trace shows the bytes.
            log.accept(this + " gets " + status);
        }
        responder.head(status, reason, replyFields, body.isSent);
        return body;
    }

    private final class Body extends OutputStream {
        final boolean isSent;
        private long owed;
        private boolean ended;

        Body(boolean isSent, long length) {
            this.isSent = isSent;
            this.owed = isSent ? length : 0;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            send(bytes, offset, length, false);
        }

        @Override
        public void close() throws IOException {
            if (!ended && !bypassed && owed > 0) {
                hangUp();
            } else if (!ended && !bypassed) {
                send(new byte[0], 0, 0, true);
            }
        }

        void send(byte[] bytes, int offset, int length, boolean last) throws IOException {
            if (ended) {
                throw new IllegalStateException("The reply to " + ServerExchange.this + " has ended");
            }
            owed -= length;
            ended = true; // If this fails, nothing more is to be sent.
            responder.data(bytes, offset, isSent ? length : 0, last);
            ended = last;
        }
    }
}
