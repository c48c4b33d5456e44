package weft.http.swarm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import weft.Tasklet;
import weft.Weft;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Results;
import weft.sim.Simulation;
import weft.sim.SimulationTest;

/** Plain threads share a fetcher, while a search switches them inside it. {@code -Dweft.seeds=100000} runs more seeds. */
class ThreadSwarmTest {
    private static final int PER_HOST = 2;

    private final AtomicInteger atOnce = new AtomicInteger();
    private final Queue<Thread> callers = new ConcurrentLinkedQueue<>();
    private Simulation sim;
    private Fetcher http;
    private String site;

    private void start(Simulation simulation) {
        sim = simulation;
        site = sim.seed() % 10 == 0 ? "https://a.test" : "http://a.test"; // A handshake costs as much as all the rest.
        sim.httpHost("a.test", exchange -> {
            atOnce.incrementAndGet();
            Weft.sleep(ofMillis(
                    exchange.path().startsWith("/slow") ? 1000 : sim.random().nextInt(3)));
            exchange.replyHeader("Set-Cookie", "last=" + exchange.path().length())
                    .reply(200, exchange.path());
        });
        http = Fetcher.builder().perHost(PER_HOST).retries(1).build();
    }

    @SimulationTest(seeds = 150)
    void everyCallEndsWithItsOwnAnswerOrAnErrorAndGivesItsSlotBack(Simulation simulation) throws Exception {
        start(simulation);
        Tasklet<?> chaos = sim.chaos(ofMillis(200));
        callWhile(() -> callers.stream().filter(_ -> sim.random().nextBoolean()).forEach(Thread::interrupt));
        chaos.join();
        Weft.sleep(ofSeconds(100));

        atOnce.set(0);
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            for (int i = 0; i <= PER_HOST; i++) {
                var _ = pool.submit(() -> http.get(site + "/slow"));
            }
            Weft.sleep(ofMillis(900));
            assertThat(atOnce).as("the slots").hasValue(PER_HOST);
        }
        closeAndCheck();
    }

    @SimulationTest(seeds = 150)
    void closeEndsEveryCallAndLeavesNoConnection(Simulation simulation) throws Exception {
        start(simulation);
        callWhile(() -> http.close());
        closeAndCheck();
    }

    private void closeAndCheck() {
        http.close();
        Weft.sleep(ofSeconds(1));
        assertThat(sim.connections(Simulation.MAIN))
                .as("connections after the close")
                .isZero();
    }

    /** Four threads make two calls each, and a fifth disturbs them. */
    private void callWhile(Runnable disturbance) throws InterruptedException {
        for (int i = 0; i < 4; i++) {
            String path = "/" + i;
            Thread.Builder kind = sim.random().nextBoolean() ? Thread.ofPlatform() : Thread.ofVirtual();
            callers.add(kind.name("caller " + i).start(() -> Stream.of("a", "b").forEach(page -> call(path + page))));
        }
        long delay = sim.random().nextInt(3) == 0 ? 0 : sim.random().nextInt(80);
        Thread disturber = Thread.ofPlatform().name("disturber").start(() -> {
            LockSupport.parkNanos(delay * 1_000_000);
            disturbance.run();
        });
        disturber.join();
        for (Thread caller : callers) {
            assertThat(caller.join(Duration.ofHours(1)))
                    .as("that %s has ended", caller.getName())
                    .isTrue();
        }
    }

    private void call(String path) {
        try {
            assertThat(fetch(site + path)).isEqualTo(path);
        } catch (IOException | InterruptedException | CancellationException | TimeoutException _) {
            Thread.interrupted();
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("closed");
        } catch (ExecutionException e) {
            assertThat(e).hasCauseInstanceOf(IOException.class);
        }
    }

    private String fetch(String url) throws IOException, InterruptedException, ExecutionException, TimeoutException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
        return switch (sim.random().nextInt(7)) {
            case 0 -> http.get(url).text();
            case 1 ->
                http.send(Request.of("POST", url).body("text/plain", "order")).text();
            case 2 -> http.stream(url, (_, body) -> new String(body.readAllBytes(), UTF_8));
            case 3 ->
                Weft.timeout(
                        ofMillis(sim.random().nextInt(1, 60)),
                        () -> http.get(url).text());
            case 4 ->
                http.asHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body();
            case 5 -> {
                var answer = http.asHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString());
                try {
                    yield answer.get(sim.random().nextInt(60), TimeUnit.MILLISECONDS)
                            .body();
                } finally {
                    answer.cancel(true);
                }
            }
            default -> {
                try (Results<Fetched> rows = http.fetchAll(List.of(url, url, url))) {
                    yield rows.iterator().next().response().text();
                }
            }
        };
    }
}
