package weft.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.io.input.NullInputStream;

/** A loopback server whose bodies follow from their paths. Under /moody it spoils one request in ten, and /hard/NAME/ has the {@link HardResponses}. */
public final class MoodyServer implements AutoCloseable {
    static final long HUGE = 3L << 30;

    private final ServerSocket listener = new ServerSocket(0, 4096, InetAddress.ofLiteral("127.0.0.1"));
    private final Map<HardResponses, byte[]> hard = new ConcurrentHashMap<>();
    private final Random moods = new Random(1);
    private final LongAdder spoiled = new LongAdder();

    public MoodyServer() throws IOException {
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> serve(client));
            }
        }));
    }

    static String bodyOf(String path) {
        return path.repeat(1024 / path.length() + 1).substring(0, 1024);
    }

    public int port() {
        return listener.getLocalPort();
    }

    long spoiled() {
        return spoiled.sum();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(Socket client) {
        try (client) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1), 512);
            String path = "";
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.startsWith("GET ")) {
                    path = line.split(" ", 3)[1];
                } else if (line.isEmpty() && !answer(client, path)) {
                    return;
                }
            }
        } catch (IOException _) {
            // The client has given up.
        }
    }

    /** Returns whether the connection stays open. */
    private boolean answer(Socket client, String path) throws IOException {
        OutputStream out = client.getOutputStream();
        if (path.equals("/huge")) {
            out.write(head(HUGE).getBytes(ISO_8859_1));
            new NullInputStream(HUGE).transferTo(out);
            return true;
        }
        if (path.startsWith("/hard/")) {
            out.write(hard.computeIfAbsent(HardResponses.valueOf(path.split("/", 4)[2]), HardResponses::bytes));
            return true;
        }
        byte[] whole = (head(1024) + bodyOf(path)).getBytes(ISO_8859_1);
        int mood = path.startsWith("/moody") ? moods.nextInt(40) : 40;
        spoiled.add(mood < 4 ? 1 : 0);
        switch (mood) {
            case 0 -> client.setSoLinger(true, 0);
            case 1 -> out.write(whole, 0, moods.nextInt(whole.length));
            case 2 -> out.write(whole, 0, whole.length / 2);
            case 3 ->
                out.write("HTTP/1.1 429 Slow\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n".getBytes(ISO_8859_1));
            default -> out.write(whole);
        }
        return mood > 1;
    }

    private static String head(long length) {
        return "HTTP/1.1 200 OK\r\nContent-Length: " + length + "\r\n\r\n";
    }
}
