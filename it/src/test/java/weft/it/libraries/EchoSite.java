package weft.it.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on threads of its own. */
final class EchoSite implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    EchoSite() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 500);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                String[] parts = exchange.getRequestURI().getPath().split("/", 3);
                Thread.sleep(Long.parseLong(parts[1]));
                exchange.sendResponseHeaders(200, parts[2].length());
                exchange.getResponseBody().write(parts[2].getBytes(UTF_8));
            } catch (InterruptedException _) {
                // The site is closing.
            }
        });
        server.start();
    }

    String url(String word, Duration pause) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + pause.toMillis() + "/" + word;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
