package weft.http.wire.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpGenerator;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.IteratingCallback;
import weft.http.url.Url;
import weft.http.wire.BufferPool;
import weft.http.wire.Message;
import weft.http.wire.Receiver;

/** Writes a connection's HTTP/1 requests. A target goes out as it is, where Jetty's generator is stricter than the web. */
final class RequestWriter {
    private static final int USUAL_SIZE = 4096;
    private static final byte[] VERSION = " HTTP/1.1\r\n".getBytes(ISO_8859_1);

    private final EndPoint endPoint;
    private final HttpField host;
    private final BufferPool buffers;
    private boolean idle = true;

    RequestWriter(EndPoint endPoint, Url origin, BufferPool buffers) {
        this.endPoint = endPoint;
        this.host = new PreEncodedHttpField(HttpHeader.HOST, origin.authority());
        this.buffers = buffers;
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
            new Rest(BufferUtil.copy(head), message.slices().iterator(), receiver, onFailure).iterate();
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
        HttpField length = message.contentLength();
        if (length != null) {
            HttpGenerator.putTo(length, head);
        }
        BufferUtil.putCRLF(head);
        return head;
    }

    private static ByteBuffer put(ByteBuffer head, String ascii) {
        return head.put(ascii.getBytes(ISO_8859_1));
    }

    /** What could not go out at once. */
    private final class Rest extends IteratingCallback {
        final ByteBuffer head;
        final Iterator<ByteBuffer> slices;
        final Receiver receiver;
        final Consumer<Throwable> onFailure;
        int written;

        Rest(ByteBuffer head, Iterator<ByteBuffer> slices, Receiver receiver, Consumer<Throwable> onFailure) {
            this.head = head;
            this.slices = slices;
            this.receiver = receiver;
            this.onFailure = onFailure;
        }

        @Override
        protected Action process() {
            if (written == 1) {
                receiver.headSent();
            } else if (written > 1) {
                receiver.sliceSent();
            }
            if (written > 0 && !slices.hasNext()) {
                idle = true;
                return Action.SUCCEEDED;
            }
            endPoint.write(this, written++ == 0 ? head : slices.next());
            return Action.SCHEDULED;
        }

        @Override
        protected void onCompleteFailure(Throwable cause) {
            onFailure.accept(cause);
        }

        @Override
        public InvocationType getInvocationType() {
            return InvocationType.NON_BLOCKING;
        }
    }
}
