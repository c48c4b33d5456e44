package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.ok;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class LimitsTest extends FetcherFixture {
    /** Answers only when {@code expected} requests are in flight, and notes the most that ever were. */
    private String barrier(int expected, AtomicInteger peak) {
        CyclicBarrier together = new CyclicBarrier(expected);
        AtomicInteger inFlight = new AtomicInteger();
        return server.play(visit -> {
            peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            together.await();
            Thread.sleep(5);
            inFlight.decrementAndGet();
            visit.send(ok(""));
        });
    }

    @Test
    void perHostLimitIsReachedAndKept() throws Exception {
        builder.perHost(3);
        AtomicInteger peak = new AtomicInteger();
        String url = barrier(3, peak);
        withFetcher(http -> IntStream.range(0, 30).forEach(_ -> Weft.spawn(() -> http.get(url))));
        assertThat(peak).hasValue(3);
    }

    @Test
    void overallLimitIsReachedAndKept() throws Exception {
        builder.concurrency(5);
        AtomicInteger peak = new AtomicInteger();
        String url = barrier(5, peak);
        withFetcher(http -> IntStream.range(0, 30)
                .forEach(host -> Weft.spawn(() -> http.get(url.replace("127.0.0.1", "host" + host + ".test")))));
        assertThat(peak).hasValue(5);
    }

    @Test
    void queueForOneHostHoldsUpNoOther() throws Exception {
        builder.concurrency(2).perHost(1);
        String stuck = server.play(ScriptedServer.Visit::awaitHangUp);
        withFetcher(http -> {
            IntStream.range(0, 5).forEach(_ -> Weft.spawnDaemon(() -> http.get(stuck)));
            Weft.schedule();
            assertThat(http.get("http://other.test:" + server.port()).status()).isEqualTo(200);
        });
    }

    @Test
    void killAbortsTheRequestAndFreesItsSlot() throws Exception {
        builder.concurrency(1);
        CountDownLatch arrived = new CountDownLatch(1);
        String stuck = server.play(visit -> {
            arrived.countDown();
            visit.awaitHangUp();
        });
        withFetcher(http -> {
            Tasklet<?> inFlight = Weft.spawn(() -> http.get(stuck));
            Tasklet<?> queued = Weft.spawn(() -> http.get(stuck));
            arrived.await();
            queued.kill();
            inFlight.kill();
            server.hangUps.acquire();
            assertThat(http.get(server.url("/next")).text()).isEqualTo("/next");
        });
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void killsAtEveryStageLeakNoSlotAndMixUpNoAnswers() throws Exception {
        builder.concurrency(3).perHost(2);
        Random random = new Random(1);
        withFetcher(http -> {
            for (int round = 0; round < 100; round++) {
                List<Tasklet<?>> tasklets = new ArrayList<>();
                for (int i = 0; i < 6; i++) {
                    String path = "/r" + round + "-" + i;
                    String url = "http://host" + i % 2 + ".test:" + server.port() + path;
                    tasklets.add(
                            Weft.spawn(() -> assertThat(http.get(url).text()).isEqualTo(path)));
                }
                for (int kill = 0; kill < 3; kill++) {
                    Weft.sleep(Duration.ofNanos(random.nextInt(2)));
                    tasklets.get(random.nextInt(6)).kill();
                }
                tasklets.forEach(Tasklet::awaitEnd);
            }
            String url = barrier(3, new AtomicInteger());
            for (int i = 0; i < 3; i++) {
                String onHost = url.replace("127.0.0.1", "host" + i % 2 + ".test");
                Weft.spawn(() -> assertThat(http.get(onHost).status()).isEqualTo(200));
            }
        });
    }
}
