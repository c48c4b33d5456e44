package weft.http.wire.http2;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;
import weft.http.url.Url;
import weft.http.wire.BufferPool;
import weft.http.wire.HttpConnection;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Transfer;
import weft.hub.Clause;
import weft.hub.WaitQueue;

/** HTTP/2 (RFC 9113): a connection's streams, and what each frame means for them. */
public final class Http2Connection extends HttpConnection implements FrameReader.Listener {
    /** So wide that only the streams' own windows ever hold the server back, and one slow reader holds up no other. */
    private static final int CONNECTION_WINDOW = 1 << 30;

    private final HubEndPoint socket;
    private final EndPoint endPoint;
    private final Http2Writer writer;
    private final ReceiveWindow.Allowance allowance;
    private final WaitQueue opening = WaitQueue.external("an HTTP/2 server's greeting");
    /** Those that expect more from the server, or still send, oldest first. */
    private final Map<Integer, Http2Stream> streams = new LinkedHashMap<>();

    private int nextStream = 1;
    private int mostStreams = Integer.MAX_VALUE;
    private int bytesSinceGrant;
    private boolean greeted;
    private boolean goingAway;
    private int goAwayCode = Frame.NO_ERROR;
    private @Nullable Throwable failure;

    /** @param endPoint TLS on the socket */
    private Http2Connection(HubEndPoint socket, EndPoint endPoint, Url origin, ReceiveWindow.Allowance allowance) {
        super(socket);
        BufferPool buffers = socket.buffers();
        this.socket = socket;
        this.endPoint = endPoint;
        this.allowance = allowance;
        this.writer = new Http2Writer(socket, endPoint, origin);
        endPoint.setConnection(new FrameReader(socket, endPoint, buffers, this));
    }

    public static HttpConnection open(
            HubEndPoint socket, EndPoint secured, Url origin, ReceiveWindow.Allowance windows) {
        Http2Connection connection = new Http2Connection(socket, secured, origin, windows);
        connection.start();
        connection.greet();
        return connection;
    }

    @Override
    public boolean isHttp2() {
        return true;
    }

    @Override
    public @Nullable Clause opening() throws IOException {
        if (greeted) {
            return null;
        }
        if (failure != null) {
            throw failure instanceof IOException known ? known : new IOException(failure);
        }
        return opening.place();
    }

    @Override
    public Transfer send(Message message, Receiver receiver) {
        Http2Stream stream = new Http2Stream(nextStream, this, message, receiver, new ReceiveWindow(allowance));
        if (isOpen()) {
            streams.put(nextStream, stream);
            writer.send(nextStream, message, receiver);
            nextStream += 2;
            goingAway = nextStream == Integer.MAX_VALUE; // The numbers have run out.
        } else {
            stream.onRefused(goAwayCode);
        }
        return stream;
    }

    @Override
    public int capacity() {
        return mostStreams;
    }

    @Override
    public boolean isOpen() {
        return super.isOpen() && !goingAway;
    }

    @Override
    public void onFrame(Frame frame) throws ProtocolException {
        switch (frame.type()) {
            case Frame.DATA -> onData(frame);
            case Frame.RST_STREAM -> onReset(frame.stream(), frame.nextInt());
            case Frame.SETTINGS -> onSettings(frame);
            case Frame.PING -> onPing(frame);
            case Frame.GOAWAY -> onGoAway(frame.nextInt31(), frame.nextInt());
            case Frame.WINDOW_UPDATE -> writer.onGrant(frame.stream(), frame.nextInt31());
            case Frame.PUSH_PROMISE, Frame.CONTINUATION ->
                throw new ProtocolException("it has HTTP/2 headers that belong to no request");
            default -> {} // Priorities and extensions
        }
    }

    @Override
    public void onHeaders(int id, List<HttpField> fields, int size, boolean last) {
        Http2Stream stream = streams.get(id);
        if (stream != null && !stream.hasEnded()) {
            stream.onHeaders(fields, size, last);
        }
    }

    void grant(int stream, int bytes) {
        if (bytes > 0) {
            writer.grant(stream, bytes);
        }
    }

    boolean isUploading(Http2Stream stream) {
        return writer.isUploading(stream.id());
    }

    void forget(Http2Stream stream, boolean closedByServer) {
        if (streams.remove(stream.id(), stream)) {
            writer.stop(stream.id(), closedByServer);
            closeIfSpent();
        }
    }

    @Override
    protected void abort(Throwable cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        for (Http2Stream stream : List.copyOf(streams.values())) {
            if (writer.hasBegun(stream.id())) {
                stream.onCut(cause);
            } else {
                stream.onRefused(goAwayCode);
            }
        }
        opening.wakeAll();
        endPoint.close();
        socket.close();
    }

    private void onData(Frame frame) throws ProtocolException {
        int size = frame.payload().remaining();
        ByteBuffer content = frame.content();
        bytesSinceGrant += size;
        if (bytesSinceGrant > CONNECTION_WINDOW / 2) {
            writer.grant(0, bytesSinceGrant);
            bytesSinceGrant = 0;
        }
        Http2Stream stream = streams.get(frame.stream());
        if (stream != null && !stream.hasEnded()) {
            stream.onData(content, size - content.remaining(), frame.has(Frame.END_STREAM));
        }
    }

    private void onReset(int id, int errorCode) {
        Http2Stream stream = streams.get(id);
        if (stream != null) {
            writer.dropUpload(id);
            stream.onReset(errorCode);
        }
    }

    private void onSettings(Frame frame) throws ProtocolException {
        if (frame.has(Frame.ACK)) {
            return;
        }
        while (frame.payload().hasRemaining()) {
            int setting = frame.nextShort();
            int value = (int) Math.min(Integer.toUnsignedLong(frame.nextInt()), Integer.MAX_VALUE);
            if (setting == Frame.MAX_CONCURRENT_STREAMS) {
                mostStreams = value;
            } else {
                writer.onSetting(setting, value);
            }
        }
        writer.acknowledge(frame);
        markGreeted();
    }

    private void onPing(Frame frame) throws ProtocolException {
        if (frame.payload().remaining() != Long.BYTES) {
            throw new ProtocolException("an HTTP/2 ping has the wrong length");
        }
        if (!frame.has(Frame.ACK)) {
            writer.acknowledge(frame);
        }
    }

    /** The streams up to the last are still answered, unless it is HTTP/2 itself that the server objects to. */
    private void onGoAway(int lastStream, int errorCode) {
        goingAway = true;
        goAwayCode = errorCode;
        markGreeted();
        for (Http2Stream stream : List.copyOf(streams.values())) {
            if (stream.id() > lastStream || !writer.hasBegun(stream.id()) || errorCode == Frame.HTTP_1_1_REQUIRED) {
                stream.onRefused(errorCode);
            }
        }
        closeIfSpent();
    }

    private void markGreeted() {
        greeted = true;
        opening.wakeAll();
    }

    private void closeIfSpent() {
        if (goingAway && streams.isEmpty()) {
            close();
        }
    }

    private void greet() {
        writer.greet();
        writer.grant(0, CONNECTION_WINDOW - Frame.DEFAULT_WINDOW);
    }
}
