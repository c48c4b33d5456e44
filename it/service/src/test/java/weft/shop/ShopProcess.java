package weft.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fat jar in a JVM of its own, with no flag for Weft. */
final class ShopProcess implements AutoCloseable {
    private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+) ");

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Path jar = Path.of(System.getProperty("shop.jar"));
    private final Path log = jar.resolveSibling("shop.log");
    private final Process process;
    private String url;

    ShopProcess(String... settings) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-jar", jar.toString()));
        command.addAll(List.of("--server.address=127.0.0.1", "--server.port=0"));
        command.addAll(List.of(settings));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    void awaitStart() throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || STARTED.matcher(log()).find());
        var started = STARTED.matcher(log());
        assertThat(started.find()).as(log()).isTrue();
        url = "http://127.0.0.1:" + started.group(1);
    }

    /** Completes with the status, a space and the body. */
    CompletableFuture<String> send(String method, String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).method(method, HttpRequest.BodyPublishers.noBody());
        if (headers.length > 0) {
            request.headers(headers);
        }
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> (response.statusCode() + " " + response.body()).strip());
    }

    /** The first measurement of a meter, over all of its tags unless the query picks some. */
    int meter(String nameAndQuery) {
        return actuator("metrics/" + nameAndQuery).at("/measurements/0/value").asInt();
    }

    List<String> threads() {
        return actuator("threaddump").findValuesAsString("threadName");
    }

    private JsonNode actuator(String path) {
        String answer = send("GET", "/actuator/" + path).join();
        assertThat(answer).as(path).startsWith("200 ");
        return JsonMapper.shared().readTree(answer.substring(4));
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    void sendSigterm() {
        process.destroy();
    }

    int awaitExit() throws InterruptedException {
        return process.waitFor();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        client.shutdownNow();
    }
}
