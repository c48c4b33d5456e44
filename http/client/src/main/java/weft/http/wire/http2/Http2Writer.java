package weft.http.wire.http2;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.IteratingCallback;
import weft.http.url.Url;
import weft.http.wire.HubEndPoint;
import weft.http.wire.Message;
import weft.http.wire.Receiver;
import weft.http.wire.Upload;

/** The sending half of an HTTP/2 connection. All that is due in one turn of the executor goes out in one write. */
final class Http2Writer extends IteratingCallback {
    /** No more of the requests is copied until so much is out. */
    private static final int BATCH = 64 * 1024;

    /** A server that asks for so many answers, and reads none, would fill the heap with them. */
    private static final int MOST_UNSENT_ANSWERS = 10_000;

    private record Head(Message message, Receiver receiver) {}

    private static final class Outflow {
        final Upload body;
        final Receiver receiver;
        ByteBuffer slice = ByteBuffer.allocate(0);
        boolean ended;

        /** What the server has granted, less what was sent. The initial window comes on top, and can change. */
        long credit;

        Outflow(Upload body, Receiver receiver) {
            this.body = body;
            this.receiver = receiver;
        }
    }

    private final HubEndPoint socket;
    private final EndPoint endPoint;
    private final FieldEncoder encoder;
    private final FrameBuffer frames = new FrameBuffer();
    private final SequencedMap<Integer, Head> heads = new LinkedHashMap<>();
    private final SequencedMap<Integer, Outflow> uploads = new LinkedHashMap<>();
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

    boolean isUploading(int stream) {
        return uploads.containsKey(stream);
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
        Outflow upload = uploads.get(stream);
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
        Upload body = head.message.body();
        boolean last = body == null || body.isAllTaken();
        frames.headers(stream, encoder.encode(head.message), last);
        head.receiver.headSent();
        if (body == null || last) {
            head.receiver.sendingEnded();
        } else {
            uploads.put(stream, new Outflow(body, head.receiver));
            body.whenMore(this::writeSoon);
        }
    }

    /** A frame of each body in turn, so that none waits for all of another and is taken for stalled. */
    private void putBodies() {
        for (int blocked = 0; blocked < uploads.size() && frames.size() < BATCH; ) {
            Map.Entry<Integer, Outflow> next = uploads.pollFirstEntry();
            blocked = putSlice(next.getKey(), next.getValue()) ? 0 : blocked + 1;
            if (!next.getValue().ended) {
                uploads.put(next.getKey(), next.getValue());
            }
        }
    }

    private boolean putSlice(int stream, Outflow upload) {
        if (!upload.slice.hasRemaining()) {
            upload.slice = Objects.requireNonNullElse(upload.body.take(), upload.slice);
        }
        long allowed = Math.min(connectionWindow, initialWindow + upload.credit);
        int length = Math.clamp(allowed, 0, Math.min(upload.slice.remaining(), Frame.LONGEST_PAYLOAD));
        upload.ended = length == upload.slice.remaining() && upload.body.isAllTaken();
        if (length == 0 && !upload.ended) {
            return false;
        }
        connectionWindow -= length;
        upload.credit -= length;
        frames.data(stream, upload.slice, length, upload.ended);
        upload.receiver.sliceSent();
        if (upload.ended) {
            upload.receiver.sendingEnded();
        }
        return true;
    }
}
