package weft.http.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.on;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Results;
import weft.http.testing.FetcherFixture;

/** One fetcher has one set of limits, and no way of calling it deadlocks on them. */
class SharedLimitsTest extends FetcherFixture {
    private static final String LARGE = "x".repeat(3_000_000);

    private final AtomicInteger peak = new AtomicInteger();

    private String counting() {
        AtomicInteger inFlight = new AtomicInteger();
        return server.play(visit -> {
            peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            Thread.sleep(3);
            inFlight.decrementAndGet();
            visit.send(ok("weft"));
        });
    }

    private static void onThreads(int threads, Callable<?> work) throws Exception {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            for (Future<?> each : pool.invokeAll(Collections.nCopies(threads, work))) {
                each.get();
            }
        }
    }

    private long connections() {
        return server.visits.stream()
                .map(visit -> visit.peer().number())
                .distinct()
                .count();
    }

    @Test
    void hubForEachRequestKeepsToTheLimitAndReusesConnections() throws Exception {
        String url = counting();
        try (Fetcher http = builder.perHost(2).build()) {
            onThreads(14, () -> {
                for (int i = 0; i < 10; i++) {
                    assertThat(Weft.run(() -> http.get(url).text())).isEqualTo("weft");
                }
                return true;
            });
        }
        assertThat(peak.get()).isLessThanOrEqualTo(2);
        assertThat(connections()).isLessThanOrEqualTo(2 * 14);
    }

    @Test
    void nextHubGetsTheConnectionUnlessTheServerHasClosedIt() throws Exception {
        try (Fetcher http = builder.build()) {
            for (int i = 0; i < 5; i++) {
                Weft.run(() -> http.get(server.url("/")));
            }
            assertThat(connections()).isOne();

            CountDownLatch hubEnded = new CountDownLatch(1);
            CountDownLatch closed = new CountDownLatch(1);
            Weft.run(() -> http.get(server.play(visit -> {
                visit.send(ok(""));
                hubEnded.await();
                visit.peer().tcp().close();
                closed.countDown();
            })));
            hubEnded.countDown();
            closed.await();
            assertThat(Weft.run(() -> http.send(Request.of("POST", server.url("/once"))))
                            .text())
                    .isEqualTo("/once");
        }
    }

    @Test
    void listsThreadsAndHubsShareTheOverallLimit() throws Exception {
        String url = counting();
        AtomicInteger callers = new AtomicInteger();
        try (Fetcher http = builder.concurrency(3).build()) {
            onThreads(9, () -> {
                int number = callers.getAndIncrement();
                List<String> urls = Collections.nCopies(20, on("host" + number, url));
                Callable<?> list = () -> assertThat(http.fetchAll(urls)).hasSize(20);
                return switch (number % 3) {
                    case 0 -> list.call();
                    case 1 -> Weft.run(list);
                    default -> http.get(urls.getFirst());
                };
            });
        }
        assertThat(peak.get()).isLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"same", "other"})
    void endlessListStarvesNoOther(String host) throws Exception {
        builder.concurrency(4).perHost(4);
        withFetcher(http -> {
            CountDownLatch running = new CountDownLatch(20);
            Weft.spawnDaemon(() -> http.fetchAll(() ->
                            Stream.generate(() -> on("same", server.url("/"))).iterator())
                    .forEach(_ -> running.countDown()));
            running.await();
            List<String> urls = Collections.nCopies(50, on(host, server.url("/")));
            assertThat(http.fetchAll(urls)).hasSize(50);
            assertThat(Weft.offload(() -> Weft.run(
                            () -> StreamSupport.stream(http.fetchAll(urls).spliterator(), false)
                                    .count())))
                    .isEqualTo(50);
        });
    }

    @Test
    void delayHoldsAcrossHubs() throws Exception {
        try (Fetcher http = builder.delay(ofMillis(100)).build()) {
            long start = System.nanoTime();
            onThreads(4, () -> Weft.run(() -> http.get(server.url("/"))));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(300));
        }
    }

    enum Nesting {
        DIRECTLY,
        TWO_DEEP,
        IN_A_TASKLET,
        AS_A_LIST,
        ON_A_POOL_AFTER_THE_BODY
    }

    @ParameterizedTest
    @EnumSource(Nesting.class)
    void handlersThatHoldEverySlotCanFetch(Nesting nesting) throws Exception {
        String large = server.answer(ok(LARGE));
        String inner = counting();
        try (Fetcher http = builder.concurrency(6).build();
                ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.submit(() -> {}).get();
            CyclicBarrier allInside = new CyclicBarrier(6);
            Callable<String> outer = () -> http.stream(large, (_, body) -> {
                try {
                    allInside.await();
                    return switch (nesting) {
                        case DIRECTLY -> http.get(inner).text();
                        case TWO_DEEP ->
                            http.stream(large, (_, _) -> http.get(inner).text());
                        case IN_A_TASKLET ->
                            Weft.run(() ->
                                    Weft.spawn(() -> http.get(inner).text()).join());
                        case AS_A_LIST -> {
                            try (Results<Fetched> results = http.fetchAll(List.of(inner))) {
                                yield results.iterator().next().response().text();
                            }
                        }
                        case ON_A_POOL_AFTER_THE_BODY -> {
                            assertThat(body.readAllBytes()).hasSize(LARGE.length());
                            yield pool.submit(() -> http.get(inner).text()).get();
                        }
                    };
                } catch (Exception e) {
                    throw new IOException(e);
                }
            });
            onThreads(6, () -> assertThat(outer.call()).isEqualTo("weft"));
            Weft.run(() -> IntStream.range(0, 6)
                    .forEach(_ -> Weft.spawn(() -> assertThat(outer.call()).isEqualTo("weft"))));
        }
    }

    @Test
    void nestedFetchesGoOnlyOneOverTheLimit() throws Exception {
        String inner = counting();
        CyclicBarrier allInside = new CyclicBarrier(7);
        CyclicBarrier allDone = new CyclicBarrier(6);
        withFetcher(http -> {
            for (int i = 0; i < 6; i++) {
                Weft.spawn(() -> http.stream(server.url("/"), (_, _) -> {
                    meet(allInside);
                    http.get(inner);
                    return meet(allDone);
                }));
            }
            allInside.await();
        });
        assertThat(peak).hasValue(1);
    }

    @Test
    void handlersThatWantEachOthersHostsBothGoOn() throws Exception {
        builder.perHost(1);
        CyclicBarrier bothInside = new CyclicBarrier(2);
        withFetcher(http -> {
            for (List<String> hosts : List.of(List.of("a", "b"), List.of("b", "a"))) {
                Weft.spawn(() -> http.stream(on(hosts.getFirst(), server.url("/")), (_, _) -> {
                    meet(bothInside);
                    return http.get(on(hosts.getLast(), server.url("/")));
                }));
            }
        });
        assertThat(server.visits).hasSize(4);
    }

    @Test
    void stepCanFetchWhileItHoldsAReply() throws Exception {
        AtomicReference<Fetcher> self = new AtomicReference<>();
        builder.perHost(1).step((call, rest) -> {
            Reply reply = rest.send(call);
            if (call.url().endsWith("/page")) {
                self.get().get(server.url("/token"));
            }
            return reply;
        });
        withFetcher(http -> {
            self.set(http);
            assertThat(http.get(server.url("/page")).text()).isEqualTo("/page");
        });
    }

    @Test
    void virtualClockStillJumpsWhileRequestsQueue() throws Exception {
        try (Fetcher http = builder.perHost(1).build()) {
            Weft.hub()
                    .virtualClock()
                    .run(() -> IntStream.range(0, 3)
                            .forEach(_ -> Weft.spawn(() -> http.stream(server.url("/"), (_, _) -> {
                                Weft.sleep(ofHours(1));
                                return true;
                            }))));
        }
        assertThat(server.visits).hasSize(3);
    }

    @Test
    void restingHostsHoldUpNoOtherInAList() throws Exception {
        builder.delay(ofHours(1)).concurrency(4).resolve("*", server.port(), InetAddress.ofLiteral("127.0.0.1"));
        List<String> urls = IntStream.range(0, 900 * 7)
                .mapToObj(i -> on("host" + i / 7, server.url("/")))
                .toList();
        withFetcher(http -> {
            try (Results<Fetched> results = http.fetchAll(urls)) {
                assertThat(Stream.generate(results.iterator()::next)
                                .limit(900)
                                .map(Fetched::url)
                                .distinct())
                        .hasSize(900);
            }
        });
    }

    @Test
    void closeEndsAListWhoseHostsAllRest() {
        Fetcher http = builder.delay(ofHours(1)).build();
        assertThatThrownBy(() -> Weft.run(() -> http.fetchAll(List.of(server.url("/1"), server.url("/2")))
                        .forEach(_ -> http.close())))
                .hasMessage("The fetcher is closed");
    }

    private static int meet(CyclicBarrier barrier) throws IOException {
        try {
            return barrier.await();
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new IOException(e);
        }
    }
}
