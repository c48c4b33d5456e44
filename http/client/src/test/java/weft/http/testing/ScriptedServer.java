package weft.http.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.eclipse.jetty.http.HttpField;

/** A loopback server that answers with exact bytes. Text stands for bytes, one to a character. */
public final class ScriptedServer implements AutoCloseable {
    public interface Script {
        void answer(Visit visit) throws Exception;
    }

    /**
     * One request.
     *
     * @param stream null over HTTP/1, as is the reframer
     * @param unread the body, for a script that plays early over HTTP/1
     */
    public record Visit(
            String method,
            String target,
            Map<String, String> headers,
            String body,
            int nthOnConnection,
            Peer peer,
            FrameServer.Stream stream,
            Reframer reframer,
            InputStream unread) {
        public Socket socket() {
            return peer.socket;
        }

        public void send(String bytes) throws IOException {
            if (stream == null) {
                socket().getOutputStream().write(bytes.getBytes(ISO_8859_1));
            } else {
                reframer.send(bytes);
            }
        }

        /** For a script that plays early. Returns the body's length, and throws if it breaks off. */
        public long drain() throws IOException {
            return stream == null ? unread.transferTo(OutputStream.nullOutputStream()) : stream.drain();
        }

        public void hangUp() throws IOException {
            if (stream == null) {
                socket().close();
            } else {
                reframer.beforeHangUp();
                socket().shutdownOutput(); // A close would turn the client's next frame into a reset.
            }
        }

        public void reset() throws IOException {
            peer.tcp.setSoLinger(true, 0);
            peer.tcp.close();
        }

        public void awaitHangUp() throws IOException {
            if (stream == null) {
                socket().getInputStream().readAllBytes();
            } else {
                stream.awaitCancel();
            }
        }
    }

    /** One connection. Its {@code socket} is the TCP one, or TLS on that. */
    public record Peer(int number, Socket tcp, Socket socket) {}

    /** What it is known by over TLS. A test may change both before its first fetch. */
    public volatile SSLContext identity;

    public volatile Consumer<SSLSocket> tuning = _ -> {};
    public volatile FrameServer.Greeting greeting = FrameServer::settings;

    public final List<Visit> visits = new CopyOnWriteArrayList<>();
    public final AtomicInteger connections = new AtomicInteger();
    public final Semaphore hangUps = new Semaphore(0);

    private final ServerSocket listener;
    private final Transport transport;
    private final Set<String> early = ConcurrentHashMap.newKeySet();
    private final Map<String, Script> scripts = new ConcurrentHashMap<>();

    public ScriptedServer() {
        this("127.0.0.1");
    }

    public ScriptedServer(String address) {
        this(address, 0);
    }

    public ScriptedServer(String address, int port) {
        this(address, port, Transport.PLAIN);
    }

    public ScriptedServer(String address, int port, Transport transport) {
        this.transport = transport;
        this.identity = transport == Transport.PLAIN ? null : Pki.server(Pki.LOOPBACK);
        try {
            listener = new ServerSocket(port, 1024, InetAddress.ofLiteral(address));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                Socket socket = listener.accept();
                int number = connections.incrementAndGet();
                Thread.ofPlatform().daemon().start(() -> serve(number, socket));
            }
        }));
    }

    public static String reply(String status, String body, String... headers) {
        return "HTTP/1.1 " + status + "\r\nContent-Length: " + body.length() + "\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining())
                + "\r\n" + body;
    }

    public static String ok(String body, String... headers) {
        return reply("200 OK", body, headers);
    }

    public static String redirect(String location) {
        return reply("302 Found", "", "Location: " + location);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** A path that has no script is answered with its own request target. */
    public String url(String path) {
        return (transport == Transport.PLAIN ? "http://" : "https://")
                + listener.getInetAddress().getHostAddress() + ":" + port() + path;
    }

    /** The same URL under a name of the {@link StandInResolver}'s. */
    public static String on(String name, String url) {
        return url.replace("127.0.0.1", name + ".test");
    }

    public List<String> header(String name) {
        return visits.stream()
                .map(visit -> visit.headers().getOrDefault(name, "-"))
                .toList();
    }

    /** Returns the URL at which the script plays. */
    public String play(Script script) {
        String path = "/" + scripts.size();
        scripts.put(path, script);
        return url(path);
    }

    public String playAt(String target, Script script) {
        scripts.put(target, script);
        return url(target);
    }

    /** Like {@link #play}, but as soon as the head has come. None of the body is read unless the script drains it. */
    public String playEarly(Script script) {
        early.add("/" + scripts.size());
        return play(script);
    }

    public String answer(String bytes) {
        return play(visit -> visit.send(bytes));
    }

    /** As a proxy, it gets a whole URL as the target. */
    public void answerAt(String target, String bytes) {
        scripts.put(target, visit -> visit.send(bytes));
    }

    public String answerAndHangUp(String bytes) {
        return play(visit -> {
            visit.send(bytes);
            visit.hangUp();
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve(int number, Socket tcp) {
        try (tcp;
                Socket socket = transport == Transport.PLAIN ? tcp : secure(tcp)) {
            Peer peer = new Peer(number, tcp, socket);
            if (socket instanceof SSLSocket tls && "h2".equals(tls.getApplicationProtocol())) {
                serveHttp2(peer);
            } else {
                serveHttp1(peer);
            }
        } catch (Exception _) {
            // Clients hang up on purpose, and scripts close the socket.
        } finally {
            hangUps.release();
        }
    }

    private SSLSocket secure(Socket tcp) throws IOException {
        tcp.setTcpNoDelay(true);
        SSLSocket tls = (SSLSocket) identity.getSocketFactory().createSocket(tcp, null, true);
        tls.setHandshakeApplicationProtocolSelector(
                (_, offered) -> transport == Transport.HTTP2 ? offered.getFirst() : "http/1.1");
        tuning.accept(tls);
        tls.startHandshake();
        return tls;
    }

    private void serveHttp1(Peer peer) throws Exception {
        RequestReader in = new RequestReader(peer.socket.getInputStream());
        for (int served = 1; ; served++) {
            String[] words = in.line().split(" ", 3);
            Map<String, String> headers = new HashMap<>();
            for (String header = in.line(); !header.isEmpty(); header = in.line()) {
                String[] parts = header.split(": ?", 2);
                headers.merge(parts[0].toLowerCase(Locale.ROOT), parts[1], ScriptedServer::joined);
            }
            InputStream body = in.body(headers);
            String text = early.contains(words[1]) ? "" : new String(body.readAllBytes(), ISO_8859_1);
            answer(new Visit(words[0], words[1], headers, text, served, peer, null, null, body));
        }
    }

    private static String joined(String first, String second) {
        return first + " | " + second;
    }

    private void serveHttp2(Peer peer) throws Exception {
        new FrameServer(peer.socket, early::contains).serve(greeting, stream -> {
            Visit visit = new Visit(
                    stream.head.getMethod(),
                    stream.head.getHttpURI().getPathQuery(),
                    stream.head.getHttpFields().stream()
                            .collect(Collectors.toMap(
                                    HttpField::getLowerCaseName, HttpField::getValue, ScriptedServer::joined)),
                    stream.body.toString(ISO_8859_1),
                    (stream.id + 1) / 2,
                    peer,
                    stream,
                    new Reframer(stream),
                    null);
            Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                answer(visit);
                return null;
            }));
        });
    }

    private void answer(Visit visit) throws Exception {
        visits.add(visit);
        scripts.getOrDefault(visit.target(), echo -> echo.send(ok(echo.target())))
                .answer(visit);
    }
}
