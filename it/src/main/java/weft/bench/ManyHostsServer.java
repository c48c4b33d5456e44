package weft.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;

/** One loopback server that plays any number of hosts. */
final class ManyHostsServer implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final ServerSocket server = new ServerSocket(0, 1000, LOOPBACK);
    private final BinaryOperator<String> responses;

    /** {@code responses} makes a {@link #message} from a request's first line and its Host. */
    ManyHostsServer(BinaryOperator<String> responses) throws IOException {
        this.responses = responses;
        Thread.ofPlatform().daemon().start(this::serve);
    }

    /** The home pages of so many hosts, whose names start alike. */
    String[] seeds(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(host -> "http://" + prefix + host + ".test:" + server.getLocalPort() + "/")
                .toArray(String[]::new);
    }

    CrawlerBuilder crawler(String database) {
        return Crawler.builder()
                .database(database)
                .fetcher(http -> http.proxy("").resolve("*", server.getLocalPort(), LOOPBACK));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void serve() {
        try {
            while (true) {
                Socket socket = server.accept();
                Thread.startVirtualThread(() -> answer(socket));
            }
        } catch (IOException _) {
            // The crawl is over.
        }
    }

    private void answer(Socket socket) {
        try (socket) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8), 512);
            for (String request = in.readLine(); request != null; request = in.readLine()) {
                String host = "";
                for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                    host = line.startsWith("Host: ") ? line.substring("Host: ".length()) : host;
                }
                socket.getOutputStream().write(responses.apply(request, host).getBytes(UTF_8));
            }
        } catch (IOException _) {
            // The crawler has left.
        }
    }

    static String message(String status, String header, String body) {
        return "HTTP/1.1 " + status + "\r\n" + header + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }
}
