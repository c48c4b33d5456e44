package weft.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.ScriptedServer.ok;
import static weft.http.ScriptedServer.on;
import static weft.http.ScriptedServer.redirect;
import static weft.http.ScriptedServer.reply;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.connect.OutageDetector;

class SchedulingTest extends FetcherFixture {
    @ParameterizedTest
    @ValueSource(ints = {100, 30_000})
    void stuckHostAtTheTopHoldsUpNoOther(int stuckRows) throws Exception {
        builder.lookAhead(100_000);
        String stuck = on("slow", server.play(ScriptedServer.Visit::awaitHangUp));
        List<String> urls = new ArrayList<>(Collections.nCopies(stuckRows, stuck));
        urls.add(server.url("/last"));
        withFetcher(http -> {
            try (Results<Fetched> results = http.fetchAll(urls)) {
                Fetched first = results.iterator().next();
                assertThat(first.index() + first.response().text()).isEqualTo(stuckRows + "/last");
            }
        });
    }

    @Test
    void hostsTakeTurnsEvenWhenOneCouldFillEverySlot() throws Exception {
        builder.concurrency(2);
        List<String> urls = Stream.of("a", "b", "c")
                .flatMap(host -> Collections.nCopies(100, on(host, server.url("/"))).stream())
                .toList();
        withFetcher(http -> assertThat(http.fetchAll(urls)).hasSize(300));
        assertThat(Set.copyOf(server.header("host").subList(0, 40))).hasSize(3);
    }

    @Test
    void endlessInputIsReadOnlySoFarAndASlowLoopStopsTheFetching() throws Exception {
        builder.lookAhead(100).concurrency(4);
        AtomicInteger read = new AtomicInteger();
        withFetcher(http -> {
            try (Results<Fetched> results =
                    http.fetchAll(() -> Stream.generate(() -> server.url("/" + read.incrementAndGet()))
                            .iterator())) {
                assertThat(results.iterator().next().response().status()).isEqualTo(200);
                Weft.sleep(ofMillis(300));
            }
        });
        assertThat(read.get()).isLessThan(120);
        assertThat(server.visits).hasSizeLessThan(12);
    }

    @Test
    void badRowsAreResultsToo() throws Exception {
        withFetcher(http -> assertThat(http.fetchAll(List.of("no url")))
                .map(each -> each.error().orElseThrow().code())
                .containsExactly(Code.INVALID_URL));
    }

    @Test
    void redirectsCountAgainstTheHostThatTheyGoTo() throws Exception {
        builder.perHost(1);
        CyclicBarrier together = new CyclicBarrier(4);
        String target = server.play(visit -> {
            together.await();
            visit.send(ok(""));
        });
        List<String> urls = IntStream.range(0, 4)
                .mapToObj(i -> on("short", server.answer(redirect(on("far" + i, target)))))
                .toList();
        withFetcher(http -> assertThat(http.fetchAll(urls))
                .hasSize(4)
                .allMatch(each -> each.error().isEmpty()));
    }

    @Test
    void retryAfterPausesItsHostAlone() throws Exception {
        builder.concurrency(1);
        withFetcher(http -> {
            assertThat(http.get(server.answer(reply("429 Slow", "", "Retry-After: 200")))
                            .status())
                    .isEqualTo(429);
            Weft.spawnDaemon(() -> http.get(server.url("/paused")));
            Weft.schedule();
            http.get(on("other", server.url("/free")));
        });
        assertThat(server.visits).map(ScriptedServer.Visit::target).containsExactly("/0", "/free");
    }

    @Test
    void delaySpacesOneHostsRequests() throws Exception {
        builder.delay(ofMillis(100));
        withFetcher(http -> {
            assertThat(http.fetchAll(Collections.nCopies(4, server.url("/")))).hasSize(4);
            http.get(server.url("/"));
            assertThat(Weft.elapsed()).isGreaterThanOrEqualTo(ofMillis(400));
        });
    }

    @Test
    void batchWaitsForTheNetworkAndLosesFewRows() throws Exception {
        builder.concurrency(4).resolve("*", server.port(), InetAddress.ofLiteral("127.0.0.7"));
        List<Fetched> results = new ArrayList<>();
        withFetcher(http -> {
            Weft.spawnDaemon(() -> {
                while (!http.isWaitingForNetwork()) {
                    Weft.sleep(ofMillis(10));
                }
                try (var _ = new ScriptedServer("127.0.0.7", server.port())) {
                    Weft.sleep(ofHours(1));
                }
            });
            http.fetchAll(IntStream.range(0, 200)
                            .mapToObj(i -> on("host" + i, server.url("/")))
                            .toList())
                    .forEach(results::add);
        });
        assertThat(results)
                .hasSize(200)
                .filteredOn(each -> each.error().isPresent())
                .hasSize(OutageDetector.HOSTS_IN_A_ROW - 1);
    }

    @Test
    void runOfDeadHostsIsNoOutageWhileAGoodOneAnswers() throws Exception {
        builder.concurrency(1);
        List<String> urls = new ArrayList<>(List.of(server.url("/")));
        IntStream.range(0, 100).forEach(i -> urls.add("http://dead" + i + ".invalid/"));
        withFetcher(http -> {
            Weft.spawnDaemon(() -> {
                while (true) {
                    assertThat(http.isWaitingForNetwork()).isFalse();
                    Weft.sleep(ofMillis(10));
                }
            });
            assertThat(http.fetchAll(urls)).hasSize(101);
        });
    }

    @Test
    void singleCallGoesOnWhileABatchWaitsForTheNetwork() throws Exception {
        withFetcher(http -> {
            http.fetchAll(IntStream.range(0, 40)
                    .mapToObj(i -> "http://dead" + i + ".invalid/")
                    .toList());
            while (!http.isWaitingForNetwork()) {
                Weft.sleep(ofMillis(10));
            }
            assertThat(http.get(server.url("/")).status()).isEqualTo(200);
            assertThat(http.isWaitingForNetwork()).isTrue();
        });
    }
}
