package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpGenerator;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.IteratingCallback;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.http.wire.BufferPool;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Upload;

/** Writes a connection's HTTP/1 requests. A target goes out as it is, where Jetty's generator is stricter than the web. */
final class RequestWriter {
    private static final int USUAL_SIZE = 4096;
    private static final byte[] VERSION = " HTTP/1.1\r\n".getBytes(ISO_8859_1);
    private static final HttpField CHUNKED = new HttpField(HttpHeader.TRANSFER_ENCODING, "chunked");
    private static final HttpField EXPECT = new HttpField(HttpHeader.EXPECT, "100-continue");

    private final EndPoint endPoint;
    private final HttpField host;
    private final HubEndPoint socket;
    private final BufferPool buffers;
    private boolean idle = true;

    RequestWriter(HubEndPoint socket, EndPoint endPoint, Url origin) {
        this.socket = socket;
        this.endPoint = endPoint;
        this.host = new PreEncodedHttpField(HttpHeader.HOST, origin.authority());
        this.buffers = socket.buffers();
    }

    /** Whether all of the last request is out. */
    boolean isIdle() {
        return idle;
    }

    void write(Message message, Receiver receiver, Consumer<Throwable> onFailure) {
        ByteBuffer pooled = buffers.acquire(USUAL_SIZE);
        try {
            ByteBuffer head = encode(message, pooled);
            if (message.body() == null && endPoint.flush(head)) {
                receiver.headSent();
                return;
            }
            idle = false;
            new Rest(BufferUtil.copy(head), message, receiver, onFailure).start();
        } catch (IOException | RuntimeException e) {
            onFailure.accept(e);
        } finally {
            buffers.release(pooled);
        }
    }

    private ByteBuffer encode(Message message, ByteBuffer usual) {
        for (ByteBuffer head = usual; ; head = ByteBuffer.allocate(4 * head.capacity())) {
            try {
                return putHead(message, head.clear()).flip();
            } catch (BufferOverflowException _) {
                // It is a long one.
            }
        }
    }

    private ByteBuffer putHead(Message message, ByteBuffer head) {
        Url url = message.url();
        put(head, message.method()).put((byte) ' ');
        put(head, message.forProxy() ? "http://" + url.authority() + url.path() : url.path());
        if (url.query() != null) {
            put(head.put((byte) '?'), url.query());
        }
        head.put(VERSION);
        HttpGenerator.putTo(Objects.requireNonNullElse(message.headers().getField(HttpHeader.HOST), host), head);
        for (HttpField field : message.headers()) {
            if (Message.isPassedOn(field)) {
                HttpGenerator.putTo(field, head);
            }
        }
        if (message.expectsContinue()) {
            HttpGenerator.putTo(EXPECT, head);
        }
        HttpField length = message.contentLength();
        if (length != null) {
            HttpGenerator.putTo(length, head);
        }
        if (message.hasUnknownLength()) {
            HttpGenerator.putTo(CHUNKED, head);
        }
        BufferUtil.putCRLF(head);
        return head;
    }

    private static ByteBuffer put(ByteBuffer head, String ascii) {
        return head.put(ascii.getBytes(ISO_8859_1));
    }

    /** What could not go out at once. */
    private final class Rest extends IteratingCallback {
        final @Nullable Upload body;
        final Receiver receiver;
        final Consumer<Throwable> onFailure;
        final boolean chunked;

        @Nullable
        ByteBuffer head;

        boolean owesLastChunk;

        /** Tells of the write that has just ended. */
        Runnable report = () -> {};

        Rest(ByteBuffer head, Message message, Receiver receiver, Consumer<Throwable> onFailure) {
            this.head = head;
            this.body = message.body();
            this.chunked = message.hasUnknownLength();
            this.owesLastChunk = chunked;
            this.receiver = receiver;
            this.onFailure = onFailure;
        }

        void start() {
            if (body != null) {
                body.whenMore(() -> socket.execute(this::iterate));
            }
            iterate();
        }

        @Override
        protected Action process() {
            report.run();
            report = head != null ? receiver::headSent : receiver::sliceSent;
            ByteBuffer next = head != null ? head : nextOfBody();
            head = null;
            if (next != null) {
                endPoint.write(this, next);
                return Action.SCHEDULED;
            }
            report = () -> {};
            if (body != null && !body.isAllTaken()) {
                return Action.IDLE;
            }
            idle = true;
            receiver.sendingEnded();
            return Action.SUCCEEDED;
        }

        @Override
        protected void onCompleteFailure(Throwable cause) {
            onFailure.accept(cause);
        }

        @Override
        public InvocationType getInvocationType() {
            return InvocationType.NON_BLOCKING;
        }

        private @Nullable ByteBuffer nextOfBody() {
            ByteBuffer slice = body == null ? null : body.take();
            if (slice != null) {
                return chunked ? chunkOf(slice) : slice;
            }
            if (owesLastChunk && body != null && body.isAllTaken()) {
                owesLastChunk = false;
                return chunkOf(ByteBuffer.allocate(0));
            }
            return null;
        }

        private static ByteBuffer chunkOf(ByteBuffer slice) {
            String size = Integer.toHexString(slice.remaining()) + "\r\n";
            return put(
                            put(ByteBuffer.allocate(size.length() + slice.remaining() + 2), size)
                                    .put(slice),
                            "\r\n")
                    .flip();
        }
    }
}
