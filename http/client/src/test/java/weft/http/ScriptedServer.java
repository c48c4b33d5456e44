package weft.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A loopback server that answers with exact bytes. Text stands for bytes, one to a character. */
final class ScriptedServer implements AutoCloseable {
    interface Script {
        void answer(Visit visit) throws Exception;
    }

    /** One request. */
    record Visit(
            String method,
            String target,
            Map<String, String> headers,
            String body,
            int nthOnConnection,
            Socket socket) {
        void send(String bytes) throws IOException {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        }

        void reset() throws IOException {
            socket.setSoLinger(true, 0);
            socket.close();
        }

        void awaitHangUp() throws IOException {
            socket.getInputStream().readAllBytes();
        }
    }

    final List<Visit> visits = new CopyOnWriteArrayList<>();
    final AtomicInteger connections = new AtomicInteger();
    final Semaphore hangUps = new Semaphore(0);

    private final ServerSocket listener;
    private final Map<String, Script> scripts = new ConcurrentHashMap<>();

    ScriptedServer() {
        this("127.0.0.1");
    }

    ScriptedServer(String address) {
        this(address, 0);
    }

    ScriptedServer(String address, int port) {
        try {
            listener = new ServerSocket(port, 1024, InetAddress.ofLiteral(address));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                Socket socket = listener.accept();
                connections.incrementAndGet();
                Thread.ofPlatform().daemon().start(new FutureTask<>(() -> serve(socket), null));
            }
        }));
    }

    static String reply(String status, String body, String... headers) {
        return "HTTP/1.1 " + status + "\r\nContent-Length: " + body.length() + "\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining())
                + "\r\n" + body;
    }

    static String ok(String body, String... headers) {
        return reply("200 OK", body, headers);
    }

    static String redirect(String location) {
        return reply("302 Found", "", "Location: " + location);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** A path that has no script is answered with its own request target. */
    String url(String path) {
        return "http://" + listener.getInetAddress().getHostAddress() + ":" + port() + path;
    }

    /** The same URL under a name of the {@link StandInResolver}'s. */
    static String on(String name, String url) {
        return url.replace("127.0.0.1", name + ".test");
    }

    List<String> header(String name) {
        return visits.stream()
                .map(visit -> visit.headers().getOrDefault(name, "-"))
                .toList();
    }

    /** Returns the URL at which the script plays. */
    String play(Script script) {
        String path = "/" + scripts.size();
        scripts.put(path, script);
        return url(path);
    }

    String answer(String bytes) {
        return play(visit -> visit.send(bytes));
    }

    String answerAndHangUp(String bytes) {
        return play(visit -> {
            visit.send(bytes);
            visit.socket().close();
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(Socket socket) {
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            int served = 0;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Map<String, String> headers = in.lines()
                        .takeWhile(header -> !header.isEmpty())
                        .map(header -> header.split(": ", 2))
                        .collect(Collectors.toMap(parts -> parts[0].toLowerCase(Locale.ROOT), parts -> parts[1]));
                CharBuffer body = CharBuffer.allocate(Integer.parseInt(headers.getOrDefault("content-length", "0")));
                while (body.hasRemaining()) {
                    if (in.read(body) < 0) {
                        return;
                    }
                }
                String[] words = line.split(" ", 3);
                Visit visit = new Visit(words[0], words[1], headers, body.flip().toString(), ++served, socket);
                visits.add(visit);
                scripts.getOrDefault(visit.target(), echo -> echo.send(ok(echo.target())))
                        .answer(visit);
            }
        } catch (Exception _) {
            // Clients hang up on purpose, and scripts close the socket.
        } finally {
            hangUps.release();
        }
    }
}
