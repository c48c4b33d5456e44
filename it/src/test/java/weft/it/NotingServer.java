package weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The JDK's server on loopback, which notes what it is asked. As a proxy, it answers for every host itself. */
public final class NotingServer implements AutoCloseable {
    public final List<String> targets = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    public NotingServer(HttpHandler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 128);
        server.createContext("/", exchange -> {
            try (exchange) {
                targets.add(exchange.getRequestURI().toString());
                handler.handle(exchange);
            }
        });
        server.start();
    }

    /** The headers are a name, its value, the next name, and so on. */
    public static void reply(HttpExchange exchange, int status, String... headers) throws IOException {
        for (int i = 0; i < headers.length; i += 2) {
            exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
        }
        byte[] body = exchange.getRequestURI().getRawPath().getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
