package weft.http.wire.http2;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.IteratingCallback;
import weft.http.url.Url;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;

/** The sending half of an HTTP/2 connection. All that is due in one turn of the executor goes out in one write. */
final class Http2Writer extends IteratingCallback {
    /** No more of the requests is copied until so much is out. */
    private static final int BATCH = 64 * 1024;

    /** A server that asks for so many answers, and reads none, would fill the heap with them. */
    private static final int MOST_UNSENT_ANSWERS = 10_000;

    private record Head(Message message, Receiver receiver) {}

    private static final class Upload {
        final ByteBuffer rest;
        final Receiver receiver;
        /** What the server has granted, less what was sent. The initial window comes on top, and can change. */
        long credit;

        Upload(byte[] body, Receiver receiver) {
            this.rest = ByteBuffer.wrap(body);
            this.receiver = receiver;
        }
    }

    private final HubEndPoint socket;
    private final EndPoint endPoint;
    private final FieldEncoder encoder;
    private final FrameBuffer frames = new FrameBuffer();
    private final SequencedMap<Integer, Head> heads = new LinkedHashMap<>();
    private final SequencedMap<Integer, Upload> uploads = new LinkedHashMap<>();
    private long connectionWindow = Frame.DEFAULT_WINDOW;
    private int initialWindow = Frame.DEFAULT_WINDOW;
    private int unsentAnswers;
    private boolean due;

    Http2Writer(HubEndPoint socket, EndPoint endPoint, Url origin) {
        this.socket = socket;
        this.endPoint = endPoint;
        this.encoder = new FieldEncoder(origin);
    }

    void greet() {
        frames.preface(ReceiveWindow.NARROWEST);
        writeSoon();
    }

    void send(int stream, Message message, Receiver receiver) {
        heads.put(stream, new Head(message, receiver));
        writeSoon();
    }

    boolean hasBegun(int stream) {
        return !heads.containsKey(stream);
    }

    /** Sends no more of a request, and tells the server so unless both sides have finished. */
    void stop(int stream, boolean closedByServer) {
        boolean begun = heads.remove(stream) == null;
        boolean uploading = uploads.remove(stream) != null;
        if (begun && (uploading || !closedByServer)) {
            frames.cancel(stream);
            writeSoon();
        }
    }

    /** The server has reset the stream, which must not be answered in kind. */
    void dropUpload(int stream) {
        uploads.remove(stream);
    }

    void grant(int stream, int bytes) {
        frames.windowUpdate(stream, bytes);
        writeSoon();
    }

    void onGrant(int stream, int bytes) {
        Upload upload = uploads.get(stream);
        if (stream == 0) {
            connectionWindow += bytes;
        } else if (upload != null) {
            upload.credit += bytes;
        }
        writeSoon();
    }

    void onSetting(int setting, int value) {
        if (setting == Frame.INITIAL_WINDOW_SIZE) {
            initialWindow = value;
        } else if (setting == Frame.HEADER_TABLE_SIZE) {
            encoder.limitTable(value);
        }
    }

    /** Answers a PING, or SETTINGS that have been read, with what is left of the payload. */
    void acknowledge(Frame frame) throws ProtocolException {
        if (++unsentAnswers > MOST_UNSENT_ANSWERS) {
            throw new ProtocolException("the server floods the connection with HTTP/2 frames");
        }
        frames.acknowledge(frame.type(), frame.payload());
        writeSoon();
    }

    @Override
    protected Action process() {
        while (!heads.isEmpty() && frames.size() < BATCH) {
            Map.Entry<Integer, Head> next = heads.pollFirstEntry();
            putHead(next.getKey(), next.getValue());
        }
        putBodies();
        if (frames.size() == 0) {
            return Action.IDLE;
        }
        unsentAnswers = 0;
        endPoint.write(this, frames.take());
        return Action.SCHEDULED;
    }

    @Override
    protected void onCompleteFailure(Throwable cause) {
        socket.fail(cause);
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    private void writeSoon() {
        if (!due) {
            due = true;
            socket.execute(() -> {
                due = false;
                if (socket.isOpen()) {
                    iterate();
                }
            });
        }
    }

    private void putHead(int stream, Head head) {
        byte[] body = head.message.body();
        if (body != null && body.length > 0) {
            uploads.put(stream, new Upload(body, head.receiver));
        }
        frames.headers(stream, encoder.encode(head.message), !uploads.containsKey(stream));
        head.receiver.headSent();
    }

    /** A frame of each body in turn, so that none waits for all of another and is taken for stalled. */
    private void putBodies() {
        for (int blocked = 0; blocked < uploads.size() && connectionWindow > 0 && frames.size() < BATCH; ) {
            Map.Entry<Integer, Upload> next = uploads.pollFirstEntry();
            blocked = putSlice(next.getKey(), next.getValue()) ? 0 : blocked + 1;
            if (next.getValue().rest.hasRemaining()) {
                uploads.put(next.getKey(), next.getValue());
            }
        }
    }

    private boolean putSlice(int stream, Upload upload) {
        long allowed = Math.min(connectionWindow, initialWindow + upload.credit);
        int length = Math.clamp(allowed, 0, Math.min(upload.rest.remaining(), Frame.LONGEST_PAYLOAD));
        if (length > 0) {
            connectionWindow -= length;
            upload.credit -= length;
            frames.data(stream, upload.rest, length);
            upload.receiver.sliceSent();
        }
        return length > 0;
    }
}
