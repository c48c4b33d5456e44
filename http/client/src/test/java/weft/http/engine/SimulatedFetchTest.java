package weft.http.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.Request;
import weft.http.Results;
import weft.http.connect.OutageDetector;
import weft.http.internal.InternalSettings;
import weft.http.testing.ScriptedServer;
import weft.sim.HttpHandler;
import weft.sim.Simulation;
import weft.sim.SimulationResult;
import weft.sim.SimulationTest;

class SimulatedFetchTest {
    private static final HttpHandler OK = exchange -> exchange.reply(200, exchange.target());

    private final FetcherBuilder builder = Fetcher.builder().retries(0);

    private static List<String> urls(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "http://" + prefix + i + ".test/")
                .toList();
    }

    @SimulationTest
    void endlessInputIsReadOnlySoFarAndASlowLoopStopsTheFetching(Simulation sim) throws Exception {
        AtomicInteger read = new AtomicInteger();
        AtomicInteger served = new AtomicInteger();
        sim.httpHost("api.test", exchange -> exchange.reply(200, "" + served.incrementAndGet()));
        try (Fetcher http = builder.lookAhead(100).concurrency(4).build();
                Results<Fetched> results =
                        http.fetchAll(() -> Stream.generate(() -> "http://api.test/" + read.incrementAndGet())
                                .iterator())) {
            assertThat(results.iterator().next().response().status()).isEqualTo(200);
            Weft.sleep(ofHours(1));
        }
        assertThat(read.get()).isLessThan(120);
        assertThat(served.get()).isLessThan(12);
    }

    @SimulationTest(seeds = 3)
    void listWaitsForTheNetworkAndLosesFewRows(Simulation sim) throws Exception {
        IntStream.range(0, 200).forEach(i -> sim.httpHost("host" + i + ".test", OK));
        sim.partition(Simulation.MAIN);
        try (Fetcher http = builder.concurrency(4).build()) {
            Weft.spawnDaemon(() -> {
                while (!http.isWaitingForNetwork()) {
                    Weft.sleep(ofSeconds(1));
                }
                sim.heal(Simulation.MAIN);
            });
            List<Fetched> results = new ArrayList<>();
            http.fetchAll(urls("host", 200)).forEach(results::add);
            assertThat(results)
                    .hasSize(200)
                    .filteredOn(each -> each.error().isPresent())
                    .hasSize(OutageDetector.HOSTS_IN_A_ROW - 1);
        }
    }

    @SimulationTest
    void runOfDeadHostsIsNoOutageWhileAGoodOneAnswers(Simulation sim) {
        sim.httpHost("api.test", OK);
        List<String> urls = new ArrayList<>(List.of("http://api.test/"));
        urls.addAll(urls("dead", 100));
        try (Fetcher http = builder.concurrency(1).build()) {
            Weft.spawnDaemon(() -> {
                while (true) {
                    assertThat(http.isWaitingForNetwork()).isFalse();
                    Weft.sleep(ofMillis(10));
                }
            });
            assertThat(http.fetchAll(urls)).hasSize(101);
        }
    }

    @SimulationTest
    void singleCallGoesOnWhileAListWaitsForTheNetwork(Simulation sim) throws Exception {
        sim.httpHost("api.test", OK);
        try (Fetcher http = builder.build();
                var _ = http.fetchAll(urls("dead", 40))) {
            while (!http.isWaitingForNetwork()) {
                Weft.sleep(ofMillis(10));
            }
            assertThat(http.get("http://api.test/").status()).isEqualTo(200);
            assertThat(http.isWaitingForNetwork()).isTrue();
        }
    }

    @SimulationTest
    void machinesProxyIsIgnoredAndAChosenOneIsNot(Simulation sim) throws Exception {
        sim.httpHost("api.test", OK);
        sim.httpHost("proxy.test", OK);
        InternalSettings.of(builder).environment = Map.of("http_proxy", "proxy.test:80");
        try (Fetcher direct = builder.build();
                Fetcher proxied = builder.proxy("proxy.test:80").build()) {
            assertThat(direct.get("http://api.test/a").text()).isEqualTo("/a");
            assertThat(proxied.get("http://api.test/a").text()).isEqualTo("http://api.test/a");
        }
    }

    @SimulationTest(seeds = 3)
    void largeBodiesGoBothWays(Simulation sim) throws Exception {
        sim.httpHost(
                "api.test",
                exchange -> exchange.replyHeader("X-Long", "x".repeat(40_000)).reply(200, exchange.body()));
        byte[] bytes = new byte[1 << 20];
        sim.random().nextBytes(bytes);
        try (Fetcher http = builder.build()) {
            for (String url : List.of("http://api.test/", "https://api.test/")) {
                Request post = Request.of("POST", url);
                assertThat(http.send(post.body("", bytes)).bytes()).isEqualTo(bytes);
                assertThat(http.send(post.body("", new ByteArrayInputStream(bytes)))
                                .bytes())
                        .isEqualTo(bytes);
                assertThat(http.send(Request.of("HEAD", url)).bytes()).isEmpty();
            }
        }
    }

    @SimulationTest(seeds = 30)
    void connectionThatBrokeDuringARefusedUploadIsNotUsedAgain(Simulation sim) throws Exception {
        sim.host("api.test", () -> {
            try (ServerSocket server = new ServerSocket(80)) {
                while (true) {
                    try (Socket socket = server.accept()) {
                        socket.getInputStream().skipNBytes(100);
                        socket.getOutputStream()
                                .write(ScriptedServer.reply("413 Too Large", "").getBytes(UTF_8));
                    }
                }
            }
        });
        sim.latency(ofMillis(5), ofMillis(5)); // So the answer and the reset come together.
        try (Fetcher http = builder.build()) {
            for (int i = 0; i < 3; i++) {
                assertThat(http.send(Request.of("POST", "http://api.test/").body("", new byte[200_000]))
                                .status())
                        .isEqualTo(413);
            }
        }
    }

    @Test
    void asynchronousCallStaysInTheSimulation() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            sim.httpHost("api.test", OK);
            try (Fetcher http = builder.build()) {
                var request = HttpRequest.newBuilder(URI.create("https://api.test/async"))
                        .build();
                assertThat(http.asHttpClient()
                                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                                .get()
                                .body())
                        .isEqualTo("/async");
            }
        });
        assertThat(result.escapes()).isEmpty();
    }

    @Test
    void handlerThatFailsOrForgetsToReplyFailsTheSimulation() {
        Map<String, HttpHandler> handlers = Map.of("without a reply to GET / from main", _ -> {}, "its own", _ -> {
            throw new IOException("its own");
        });
        handlers.forEach((message, handler) -> assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    sim.httpHost("api.test", handler);
                    try (Fetcher http = builder.build()) {
                        http.get("http://api.test/");
                    }
                }))
                .hasMessageContaining(message));
    }
}
