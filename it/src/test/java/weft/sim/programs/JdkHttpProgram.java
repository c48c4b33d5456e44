package weft.sim.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import weft.sim.Simulation;

/** The JDK's client and the JDK's server. */
final class JdkHttpProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host("api.test", () -> {
            HttpServer server = HttpServer.create(new InetSocketAddress(8080), 0);
            server.createContext("/", exchange -> {
                try (exchange) {
                    byte[] answer = Calls.answerTo(
                                    exchange.getRequestURI().getPath().substring(1))
                            .getBytes(UTF_8);
                    exchange.sendResponseHeaders(200, answer.length);
                    exchange.getResponseBody().write(answer);
                }
            });
            server.start();
        });
        HttpClient client = HttpClient.newHttpClient();
        Calls.underChaos(sim, question -> get(client, "http://api.test:8080/" + question));
    }

    static String get(HttpClient client, String url) throws IOException, InterruptedException {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(url)).timeout(ofSeconds(10)).build();
        return client.send(request, BodyHandlers.ofString()).body();
    }
}
