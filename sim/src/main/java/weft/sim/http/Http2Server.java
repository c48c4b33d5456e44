package weft.sim.http;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http2.hpack.HpackDecoder;
import org.eclipse.jetty.http2.hpack.HpackEncoder;
import org.eclipse.jetty.http2.hpack.HpackException;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.sync.Condition;
import weft.sync.Mutex;

/**
 * Answers a connection's HTTP/2 requests, each in a tasklet. As on a real server, a handler goes on when its client has
 * gone, until it next writes.
 */
final class Http2Server {
    private static final int PREFACE_SIZE = 24;
    private static final int LARGEST_FRAME = 16_384;
    private static final int LARGEST_HEAD = 1 << 20;
    private static final int FIRST_WINDOW = 65_535;

    // The types of frame
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int PING = 6;
    private static final int WINDOW_UPDATE = 8;
    private static final int CONTINUATION = 9;

    // Their flags
    private static final int END_STREAM = 0x01;
    private static final int ACK = 0x01;
    private static final int END_HEADERS = 0x04;
    private static final int PADDED = 0x08;
    private static final int PRIORITY = 0x20;

    private static final int INITIAL_WINDOW_SIZE = 4;

    private final Peer peer;
    private final Service service;
    private final HpackDecoder decoder = new HpackDecoder(LARGEST_HEAD, System::nanoTime);
    private final HpackEncoder encoder = new HpackEncoder();
    private final Map<Integer, Stream> streams = new HashMap<>();
    private final Mutex writing = new Mutex();
    private final Condition windowsChanged = new Condition();
    private long connectionWindow = FIRST_WINDOW;
    private int streamWindow = FIRST_WINDOW;
    private boolean ended;

    Http2Server(Peer peer, Service service) {
        this.peer = peer;
        this.service = service;
        encoder.setMaxHeaderListSize(LARGEST_HEAD);
        encoder.setTableCapacity(0); // Then the order in which heads go out does not matter.
    }

    void run() throws Exception {
        Weft.scope(() -> {
            try {
                readFrames(new DataInputStream(peer.input()));
            } catch (IOException | HpackException | BufferUnderflowException _) {
                peer.hangUp(false);
            } finally {
                ended = true;
                windowsChanged.signalAll();
            }
        });
    }

    private void readFrames(DataInputStream in) throws IOException, HpackException {
        send(SETTINGS, 0, 0, ByteBuffer.allocate(0));
        in.skipNBytes(PREFACE_SIZE);
        while (true) {
            int lengthAndType = in.readInt();
            int flags = in.readUnsignedByte();
            int id = in.readInt() & Integer.MAX_VALUE;
            byte[] payload = new byte[lengthAndType >>> 8];
            in.readFully(payload);
            onFrame(lengthAndType & 0xFF, flags, id, ByteBuffer.wrap(payload));
        }
    }

    private void onFrame(int type, int flags, int id, ByteBuffer payload) throws IOException, HpackException {
        Stream stream = type == HEADERS ? streams.computeIfAbsent(id, Stream::new) : streams.get(id);
        switch (type) {
            case DATA -> onData(stream, flags, payload);
            case HEADERS, CONTINUATION -> {
                if (stream != null) {
                    stream.onHeaders(
                            type == HEADERS ? unpadded(flags, payload, (flags & PRIORITY) != 0) : payload, flags);
                }
            }
            case RST_STREAM -> streams.remove(id);
            case SETTINGS -> onSettings(flags, payload);
            case PING -> acknowledge(PING, flags, payload);
            case WINDOW_UPDATE -> {
                if (id == 0) {
                    connectionWindow += payload.getInt();
                } else if (stream != null) {
                    stream.credit += payload.getInt();
                }
            }
            default -> {} // Priorities, and the client's goodbye
        }
        windowsChanged.signalAll();
    }

    private void onData(@Nullable Stream stream, int flags, ByteBuffer payload) throws IOException {
        int size = payload.remaining();
        boolean last = (flags & END_STREAM) != 0;
        grant(0, size);
        if (stream != null && stream.request != null) {
            stream.request.body().writeBytes(BufferUtil.toArray(unpadded(flags, payload, false)));
            if (last) {
                stream.begin();
            } else {
                grant(stream.id, size);
            }
        }
    }

    private void onSettings(int flags, ByteBuffer payload) throws IOException {
        while (payload.hasRemaining()) {
            int setting = payload.getShort();
            int value = payload.getInt();
            streamWindow = setting == INITIAL_WINDOW_SIZE ? value : streamWindow;
        }
        acknowledge(SETTINGS, flags, payload);
    }

    private void acknowledge(int type, int flags, ByteBuffer payload) throws IOException {
        if ((flags & ACK) == 0) {
            send(type, ACK, 0, payload);
        }
    }

    private void grant(int id, int bytes) throws IOException {
        if (bytes > 0) {
            send(WINDOW_UPDATE, 0, id, ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes));
        }
    }

    private void send(int type, int flags, int id, ByteBuffer payload) throws ClientGoneException {
        try (var _ = writing.lock()) {
            write(type, flags, id, payload);
            peer.flush();
        }
    }

    private void write(int type, int flags, int id, ByteBuffer payload) throws ClientGoneException {
        ByteBuffer frame = ByteBuffer.allocate(9 + payload.remaining());
        frame.putInt(payload.remaining() << 8 | type)
                .put((byte) flags)
                .putInt(id)
                .put(payload);
        peer.write(frame.array(), 0, frame.capacity());
    }

    private static ByteBuffer unpadded(int flags, ByteBuffer payload, boolean hasPriority) {
        int padding = (flags & PADDED) == 0 ? 0 : Byte.toUnsignedInt(payload.get());
        payload.get(new byte[hasPriority ? 5 : 0]);
        return payload.limit(Math.max(payload.position(), payload.limit() - padding));
    }

    private final class Stream implements Responder {
        final int id;
        final ByteArrayOutputStream block = new ByteArrayOutputStream();

        @Nullable
        Incoming request;

        boolean whole;
        /** What has been granted, less what has been sent. */
        long credit;

        Stream(int id) {
            this.id = id;
        }

        void onHeaders(ByteBuffer fragment, int flags) throws HpackException {
            block.writeBytes(BufferUtil.toArray(fragment));
            whole |= (flags & END_STREAM) != 0;
            if ((flags & END_HEADERS) == 0) {
                return;
            }
            if (decoder.decode(ByteBuffer.wrap(block.toByteArray())) instanceof MetaData.Request head) {
                HttpFields fields = HttpFields.build(head.getHttpFields())
                        .put(HttpHeader.HOST, head.getHttpURI().getAuthority());
                request = peer.incoming(head.getMethod(), head.getHttpURI().getPathQuery(), HttpVersion.HTTP_2, fields);
            }
            block.reset();
            if (whole) {
                begin();
            }
        }

        void begin() {
            Incoming complete = request;
            request = null;
            if (complete != null) {
                Weft.spawn(() -> {
                    service.serve(complete, this, peer);
                    streams.remove(id);
                });
            }
        }

        @Override
        public void head(int status, @Nullable String reason, HttpFields fields, boolean hasBody)
                throws ClientGoneException {
            try (var _ = writing.lock()) {
                checkWanted();
                ByteBuffer encoded = encode(status, fields);
                for (int type = HEADERS; encoded.hasRemaining(); type = CONTINUATION) {
                    ByteBuffer part = encoded.slice(encoded.position(), Math.min(encoded.remaining(), LARGEST_FRAME));
                    encoded.position(encoded.position() + part.remaining());
                    write(type, encoded.hasRemaining() ? 0 : END_HEADERS, id, part);
                }
            }
        }

        @Override
        public void data(byte[] bytes, int offset, int length, boolean last) throws ClientGoneException {
            int sent = 0;
            do {
                int size = takeRoom(length - sent);
                sent += size;
                send(
                        DATA,
                        last && sent == length ? END_STREAM : 0,
                        id,
                        ByteBuffer.wrap(bytes, offset + sent - size, size));
            } while (sent < length);
        }

        private int takeRoom(int wanted) throws ClientGoneException {
            checkWanted();
            while (wanted > 0 && room() <= 0) {
                windowsChanged.await();
                checkWanted();
            }
            int size = Math.clamp(room(), 0, Math.min(wanted, LARGEST_FRAME));
            credit -= size;
            connectionWindow -= size;
            return size;
        }

        private long room() {
            return Math.min(connectionWindow, streamWindow + credit);
        }

        private void checkWanted() throws ClientGoneException {
            if (ended || !streams.containsKey(id)) {
                throw new ClientGoneException(null);
            }
        }

        private ByteBuffer encode(int status, HttpFields fields) {
            int size = fields.stream()
                    .mapToInt(
                            field -> field.getName().length() + field.getValue().length() + 16)
                    .sum();
            ByteBuffer encoded = ByteBuffer.allocate(4 * size + 64);
            try {
                encoder.encode(encoded, new MetaData.Response(status, null, HttpVersion.HTTP_2, fields));
            } catch (HpackException e) {
                throw new IllegalArgumentException("HTTP/2 cannot carry these headers: " + e.getMessage(), e);
            }
            return encoded.flip();
        }
    }
}
