package weft.http.wire.http2;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Transfer;

/**
 * One response over HTTP/2. What its receiver has no room for waits here, and so does the news of its end. So a slow reader
 * holds up no other stream, and gets all that has arrived even when the connection is long gone.
 */
final class Http2Stream implements Transfer {
    private final int id;
    private final Http2Connection connection;
    private final Receiver receiver;
    private final boolean answersHead;
    private final ReceiveWindow window;
    private final ArrayDeque<ByteBuffer> unread = new ArrayDeque<>(0);

    private boolean hasHead;
    private boolean bodiless;
    private long length = Http2Head.UNKNOWN_LENGTH;
    private long headBytes;
    private long bodyBytes;
    private boolean closedByServer;
    private boolean ended;
    private boolean reported;
    private @Nullable Throwable failure;

    Http2Stream(int id, Http2Connection connection, Message message, Receiver receiver, ReceiveWindow window) {
        this.id = id;
        this.connection = connection;
        this.receiver = receiver;
        this.answersHead = message.method().equals("HEAD");
        this.window = window;
    }

    int id() {
        return id;
    }

    boolean hasEnded() {
        return ended;
    }

    /** An interim head, the final one, or trailers, which are dropped. */
    void onHeaders(List<HttpField> fields, int size, boolean last) {
        headBytes += size;
        closedByServer = last;
        try {
            if (!hasHead) {
                begin(Http2Head.of(fields));
            }
            if (last) {
                onEnd();
            }
        } catch (IOException e) {
            end(e);
        }
    }

    void onData(ByteBuffer bytes, int padding, boolean last) {
        closedByServer = last;
        try {
            requireHead();
            if (bodiless && bytes.hasRemaining()) {
                end(null);
                return;
            }
            window.arrived(bytes.remaining() + padding);
            window.consumed(padding);
            take(bytes);
            if (last) {
                onEnd();
            } else {
                deliver();
            }
        } catch (IOException e) {
            end(e);
        }
    }

    void onReset(int errorCode) {
        receiver.sendingEnded();
        closedByServer = true;
        if (!hasHead && (errorCode == Frame.REFUSED_STREAM || errorCode == Frame.HTTP_1_1_REQUIRED)) {
            end(Frame.refusal(errorCode));
            return;
        }
        IOException reset = new IOException("The server reset the stream, with the HTTP/2 code " + errorCode);
        if (errorCode == Frame.NO_ERROR) {
            onCut(reset);
        } else {
            end(reset);
        }
    }

    /** A response that has begun is left to finish, whatever the server says of it now. */
    void onRefused(int errorCode) {
        if (!hasHead) {
            closedByServer = true;
            end(Frame.refusal(errorCode));
        }
    }

    /** No more will come. A body that has its declared length is whole all the same. */
    void onCut(Throwable cause) {
        receiver.sendingEnded();
        end(bodyBytes == length ? null : cause);
    }

    @Override
    public long bytesReceived() {
        return headBytes + bodyBytes;
    }

    @Override
    public void resume() {
        deliver();
    }

    @Override
    public boolean release() {
        reported = true;
        unread.clear();
        window.close();
        end(null);
        connection.forget(this, closedByServer);
        return true;
    }

    private void begin(Http2Head head) {
        if (head.status() >= HttpStatus.OK_200) {
            hasHead = true;
            bodiless = answersHead
                    || head.status() == HttpStatus.NO_CONTENT_204
                    || head.status() == HttpStatus.NOT_MODIFIED_304;
            length = bodiless ? 0 : head.length();
            receiver.head(head.status(), "", head.fields());
        }
    }

    private void requireHead() throws ProtocolException {
        if (!hasHead) {
            throw new ProtocolException("it has no head");
        }
    }

    private void onEnd() throws IOException {
        requireHead();
        if (bodyBytes < length) {
            throw new EOFException("The body is shorter than its Content-Length");
        }
        end(null);
    }

    private void take(ByteBuffer bytes) throws ProtocolException {
        long total = bodyBytes + bytes.remaining();
        if (length != Http2Head.UNKNOWN_LENGTH && total > length) {
            throw new ProtocolException("its body is longer than its Content-Length");
        }
        if (bytes.hasRemaining() && unread.isEmpty() && !receiver.isFull()) {
            pass(bytes);
        }
        while (bytes.hasRemaining()) {
            if (unread.isEmpty() || BufferUtil.space(unread.getLast()) == 0) {
                unread.add(BufferUtil.allocate(Frame.LONGEST_PAYLOAD));
            }
            BufferUtil.append(unread.getLast(), bytes);
        }
        bodyBytes = total; // Only now, lest a body that was lost to an Error be taken for whole.
    }

    private void pass(ByteBuffer bytes) {
        window.consumed(bytes.remaining());
        receiver.content(bytes);
    }

    private void end(@Nullable Throwable cause) {
        if (!ended) {
            ended = true;
            failure = cause;
            // A server that has answered early may still be reading the request.
            if (cause != null || !closedByServer || !connection.isUploading(this)) {
                connection.forget(this, closedByServer);
                receiver.sendingEnded();
            }
            deliver();
        }
    }

    private void deliver() {
        while (!unread.isEmpty() && !receiver.isFull()) {
            pass(unread.remove());
        }
        if (!ended) {
            connection.grant(
                    id, window.grant(length == Http2Head.UNKNOWN_LENGTH ? Long.MAX_VALUE : length - bodyBytes));
        } else if (unread.isEmpty() && !reported) {
            reported = true;
            if (failure == null) {
                receiver.complete();
            } else {
                receiver.fail(failure);
            }
        }
    }
}
