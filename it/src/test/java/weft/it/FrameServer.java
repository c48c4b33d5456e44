package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;

/** An HTTP/2 server that answers each request with the frames that a script gives, and HTTP/1.1 with a 204. */
final class FrameServer implements AutoCloseable {
    interface Script {
        byte[] answer(int connection, int stream);
    }

    private static final int HEADERS = 1;

    private final SSLServerSocket listener;

    FrameServer(Script script) throws Exception {
        listener = (SSLServerSocket) TestCertificate.context()
                .getServerSocketFactory()
                .createServerSocket(0, 100, InetAddress.ofLiteral("127.0.0.1"));
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            for (int count = 1; ; count++) {
                SSLSocket client = (SSLSocket) listener.accept();
                int connection = count;
                Thread.ofPlatform().daemon().start(new FutureTask<>(() -> serve(client, connection, script)));
            }
        }));
    }

    static byte[] ok(int stream) {
        return frame(HEADERS, 5, stream, new byte[] {(byte) 0x88});
    }

    static byte[] reset(int stream, int code) {
        return frame(3, 0, stream, ByteBuffer.allocate(4).putInt(code).array());
    }

    static byte[] goAway(int lastStream) {
        return frame(7, 0, 0, ByteBuffer.allocate(8).putInt(lastStream).array());
    }

    String url() {
        return "https://localhost:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static byte[] frame(int type, int flags, int stream, byte[] payload) {
        return ByteBuffer.allocate(9 + payload.length)
                .putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload)
                .array();
    }

    private static long serve(SSLSocket client, int connection, Script script) throws IOException {
        try (client) {
            client.setHandshakeApplicationProtocolSelector((_, offered) -> offered.getFirst());
            DataInputStream in = new DataInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            in.skipNBytes(24);
            if (!client.getApplicationProtocol().equals("h2")) {
                out.write("HTTP/1.1 204 Old\r\n\r\n".getBytes(UTF_8));
                return in.transferTo(OutputStream.nullOutputStream());
            }
            out.write(frame(4, 0, 0, new byte[0]));
            while (true) {
                int lengthAndType = in.readInt();
                in.skipNBytes(1);
                int stream = in.readInt();
                in.skipNBytes(lengthAndType >>> 8);
                if ((lengthAndType & 0xFF) == HEADERS) {
                    out.write(script.answer(connection, stream));
                }
            }
        }
    }
}
