package weft.http.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http.compression.NBitIntegerEncoder;
import org.eclipse.jetty.http2.hpack.HpackDecoder;
import org.eclipse.jetty.http2.hpack.HpackException;

/** The server's side of one HTTP/2 connection. It keeps to flow control, and otherwise sends whatever it is told to. */
public final class FrameServer {
    public static final int DATA = 0;
    public static final int HEADERS = 1;
    public static final int PRIORITY = 2;
    public static final int RST_STREAM = 3;
    public static final int SETTINGS = 4;
    public static final int PUSH_PROMISE = 5;
    public static final int PING = 6;
    public static final int GOAWAY = 7;
    public static final int WINDOW_UPDATE = 8;
    public static final int CONTINUATION = 9;
    public static final int END_STREAM = 1;
    public static final int END_HEADERS = 4;

    private static final int WIDE_WINDOW = 1 << 20;
    private static final int LONGEST_PAYLOAD = 16 * 1024;

    /** The server's first frames. */
    public interface Greeting {
        void send(FrameServer connection) throws IOException;
    }

    public final List<String> pongs = new CopyOnWriteArrayList<>();
    public final List<Integer> goAwayCodes = new CopyOnWriteArrayList<>();

    private final Socket socket;
    private final Predicate<String> early;
    private final HpackDecoder decoder = new HpackDecoder(1 << 20, System::nanoTime);
    private final Map<Integer, Stream> streams = new HashMap<>();
    private int initialWindow;
    private boolean closed;

    /** A request for an {@code early} target is handed over at its head. */
    public FrameServer(Socket socket, Predicate<String> early) {
        this.early = early;
        this.socket = socket;
    }

    /** Reads until the client hangs up, and hands over each request when it is whole. */
    public void serve(Greeting greeting, Consumer<Stream> handler) throws IOException, HpackException {
        try {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            in.skipNBytes(24);
            greeting.send(this);
            while (true) {
                int lengthAndType = in.readInt();
                int flags = in.readUnsignedByte();
                int id = in.readInt();
                onFrame(lengthAndType & 0xFF, flags, id, in.readNBytes(lengthAndType >>> 8), handler);
            }
        } finally {
            synchronized (this) {
                closed = true;
                notifyAll();
            }
        }
    }

    public void write(int type, int flags, int stream, byte[] payload) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(9 + payload.length)
                        .putInt(payload.length << 8 | type)
                        .put((byte) flags)
                        .putInt(stream)
                        .put(payload)
                        .array());
    }

    /** Numbers and values take turns. */
    public void settings(int... settings) throws IOException {
        ByteBuffer payload = ByteBuffer.allocate(3 * settings.length);
        for (int i = 0; i < settings.length; i += 2) {
            payload.putShort((short) settings[i]).putInt(settings[i + 1]);
        }
        write(SETTINGS, 0, 0, payload.array());
    }

    public void goAway(int lastStream, int code) throws IOException {
        write(
                GOAWAY,
                0,
                0,
                ByteBuffer.allocate(8).putInt(lastStream).putInt(code).array());
    }

    private synchronized void onFrame(int type, int flags, int id, byte[] payload, Consumer<Stream> handler)
            throws IOException, HpackException {
        Stream stream = streams.computeIfAbsent(id, Stream::new);
        ByteBuffer bytes = ByteBuffer.wrap(payload);
        switch (type) {
            case HEADERS, CONTINUATION, DATA -> {
                stream.take(type, flags, payload);
                if (stream.head != null && !stream.handedOver && (stream.whole || stream.isEarly())) {
                    stream.handedOver = true;
                    handler.accept(stream);
                }
            }
            case SETTINGS -> {
                while (bytes.hasRemaining()) {
                    short setting = bytes.getShort();
                    int value = bytes.getInt();
                    initialWindow = setting == 4 ? value : initialWindow;
                }
            }
            case WINDOW_UPDATE -> stream.credit += bytes.getInt();
            case RST_STREAM -> stream.cancelled = true;
            case GOAWAY -> goAwayCodes.add(bytes.getInt(4));
            case PING -> pongs.add(new String(payload, ISO_8859_1));
            default -> throw new IOException("No client sends a frame of type " + type);
        }
        notifyAll();
    }

    public final class Stream {
        public final int id;
        public final ByteArrayOutputStream body = new ByteArrayOutputStream();
        public MetaData.Request head;

        private final ByteArrayOutputStream block = new ByteArrayOutputStream();
        private boolean whole;
        private boolean cancelled;
        private boolean handedOver;
        private boolean draining;
        private long received;
        private long credit;

        public Stream(int id) {
            this.id = id;
        }

        public FrameServer connection() {
            return FrameServer.this;
        }

        /** Names and values take turns. */
        public void headers(boolean last, String... fields) throws IOException {
            ByteBuffer packed = ByteBuffer.allocate(String.join("....", fields).length() + 16);
            for (int i = 0; i < fields.length; i++) {
                if (i % 2 == 0) {
                    packed.put((byte) 0);
                }
                byte[] text = fields[i].getBytes(ISO_8859_1);
                NBitIntegerEncoder.encode(packed.put((byte) 0), 7, text.length);
                packed.put(text);
            }
            packed.flip();
            synchronized (FrameServer.this) {
                for (int type = HEADERS; packed.hasRemaining(); type = CONTINUATION) {
                    byte[] part = new byte[Math.min(packed.remaining(), LONGEST_PAYLOAD)];
                    int flags = packed.get(part).hasRemaining() ? 0 : END_HEADERS;
                    write(type, flags | (last && type == HEADERS ? END_STREAM : 0), id, part);
                }
            }
        }

        public void data(String text, boolean last) throws IOException {
            int sent = 0;
            do {
                int end = sent + awaitWindow(Math.min(text.length() - sent, LONGEST_PAYLOAD));
                send(DATA, last && end == text.length() ? END_STREAM : 0, text.substring(sent, end));
                sent = end;
            } while (sent < text.length());
        }

        public void send(int type, int flags, String payload) throws IOException {
            write(type, flags, id, payload.getBytes(ISO_8859_1));
        }

        public void reset(int code) throws IOException {
            write(RST_STREAM, 0, id, ByteBuffer.allocate(4).putInt(code).array());
        }

        public long drain() throws IOException {
            synchronized (FrameServer.this) {
                draining = true;
                grant(id, (int) received + WIDE_WINDOW);
                grant(0, WIDE_WINDOW);
                while (!whole) {
                    if (cancelled || closed) {
                        throw new EOFException();
                    }
                    awaitFrame();
                }
                return received;
            }
        }

        public void awaitCancel() throws IOException {
            synchronized (FrameServer.this) {
                while (!cancelled && !closed) {
                    awaitFrame();
                }
            }
        }

        private int awaitWindow(int wanted) throws IOException {
            synchronized (FrameServer.this) {
                while (!cancelled && !closed && wanted > 0 && initialWindow + credit <= 0) {
                    awaitFrame();
                }
                if (cancelled || closed) {
                    throw new IOException("The client has lost interest");
                }
                int allowed = (int) Math.min(wanted, initialWindow + credit);
                credit -= allowed;
                return allowed;
            }
        }

        private void awaitFrame() throws InterruptedIOException {
            try {
                FrameServer.this.wait();
            } catch (InterruptedException _) {
                throw new InterruptedIOException();
            }
        }

        private boolean isEarly() {
            return early.test(head.getHttpURI().getPathQuery());
        }

        private void grant(int stream, int bytes) throws IOException {
            write(WINDOW_UPDATE, 0, stream, ByteBuffer.allocate(4).putInt(bytes).array());
        }

        private void take(int type, int flags, byte[] payload) throws IOException, HpackException {
            whole |= (flags & END_STREAM) != 0;
            if (type != DATA || !isEarly()) {
                (type == DATA ? body : block).write(payload);
            }
            if (type == DATA && payload.length > 0) {
                received += payload.length;
                grant(0, payload.length);
                if (draining || !isEarly()) {
                    grant(id, payload.length);
                }
            } else if ((flags & END_HEADERS) != 0) {
                head = (MetaData.Request) decoder.decode(ByteBuffer.wrap(block.toByteArray()));
            }
        }
    }
}
