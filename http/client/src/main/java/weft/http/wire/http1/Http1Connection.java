package weft.http.wire.http1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.http.wire.BufferPool;
import weft.http.wire.HttpConnection;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Transfer;

/** HTTP/1, with Jetty's parser straight on its end point. The client's exchanges would only add cost. */
public final class Http1Connection extends HttpConnection {
    private static final int FIRST_READ_SIZE = 16 * 1024;
    private static final int READ_SIZE = 128 * 1024;

    private final HubEndPoint socket;
    private final EndPoint endPoint;
    private final BufferPool buffers;
    private final RequestWriter writer;
    private final ResponseReader reader = new ResponseReader();

    private final Reading reading;
    private @Nullable Turn turn;
    private boolean paused;

    private Http1Connection(HubEndPoint socket, EndPoint endPoint, Url origin) {
        super(socket);
        this.socket = socket;
        this.endPoint = endPoint;
        this.buffers = socket.buffers();
        this.writer = new RequestWriter(socket, endPoint, origin);
        this.reading = new Reading();
        endPoint.setConnection(reading);
    }

    /** {@code endPoint} is the socket, or TLS on it. */
    public static HttpConnection open(HubEndPoint socket, EndPoint endPoint, Url origin) {
        HttpConnection connection = new Http1Connection(socket, endPoint, origin);
        connection.start();
        return connection;
    }

    @Override
    public boolean isHttp2() {
        return false;
    }

    /** The write is left to the executor. System calls in a row are cheaper than the same ones far apart. */
    @Override
    public Transfer send(Message message, Receiver receiver) {
        Turn next = new Turn(message, receiver);
        turn = next;
        socket.execute(next);
        return next;
    }

    @Override
    public int capacity() {
        return 1;
    }

    @Override
    public @Nullable Duration keepAliveTimeout() {
        return reader.keepAliveTimeout();
    }

    @Override
    protected void abort(Throwable cause) {
        if (turn != null) {
            turn.receiver.sendingEnded();
        }
        if (turn != null && !turn.answered) {
            turn.answered = true;
            turn.receiver.fail(cause);
        }
        endPoint.close();
        socket.close();
    }

    /** Returns whether to wait for more. */
    private boolean read(ByteBuffer buffer) throws IOException {
        while (true) {
            Turn current = turn;
            int count = endPoint.fill(buffer);
            if (count == 0) {
                return true;
            }
            if (current == null || !current.begun || current.answered) {
                throw new EOFException("The server has closed, or spoken out of turn");
            }
            current.received += Math.max(count, 0);
            if (count < 0) {
                reader.readEnd();
                current.complete(false);
            } else if (reader.read(buffer, current.receiver)) {
                current.complete(!buffer.hasRemaining() && reader.isPersistent());
                BufferUtil.clear(buffer);
            } else if (current.receiver.isFull()) {
                paused = true;
                return false;
            }
        }
    }

    private final class Reading extends AbstractConnection {
        Reading() {
            super(endPoint, socket);
        }

        @Override
        public void onOpen() {
            super.onOpen();
            fillInterested();
        }

        @Override
        public void onFillable() {
            int size = turn == null || turn.bytesReceived() == 0 ? FIRST_READ_SIZE : READ_SIZE;
            ByteBuffer buffer = buffers.acquire(size);
            try {
                if (read(buffer)) {
                    fillInterested();
                }
            } catch (IOException | RuntimeException | Error e) {
                abort(e);
            } finally {
                buffers.release(buffer);
            }
        }

        @Override
        public void onFillInterestedFailed(Throwable cause) {
            abort(cause);
        }
    }

    /** One request's use of the connection. */
    private final class Turn implements Transfer, Runnable {
        final Message message;
        final Receiver receiver;
        long received;
        boolean begun;
        boolean answered;
        boolean reusable;

        Turn(Message message, Receiver receiver) {
            this.message = message;
            this.receiver = receiver;
        }

        void complete(boolean leavesConnectionFit) {
            answered = true;
            reusable = leavesConnectionFit;
            receiver.complete();
        }

        @Override
        public void run() {
            if (!answered) {
                begun = true;
                reader.expect(message.method().equals("HEAD"));
                writer.write(message, receiver, Http1Connection.this::abort);
            }
        }

        @Override
        public long bytesReceived() {
            return received;
        }

        @Override
        public void resume() {
            if (paused) {
                paused = false;
                socket.execute(reading::onFillable);
            }
        }

        @Override
        public boolean isWorthFinishing() {
            return reader.isPersistent() && requestLeavesConnectionFit();
        }

        @Override
        public boolean release() {
            answered = true;
            turn = null;

            return reusable && requestLeavesConnectionFit();
        }

        private boolean requestLeavesConnectionFit() {
            return writer.isIdle() && !message.headers().contains(HttpHeader.CONNECTION, "close");
        }
    }
}
