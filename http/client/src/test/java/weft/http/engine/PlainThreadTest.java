package weft.http.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetched;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Results;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

class PlainThreadTest extends FetcherFixture {
    @AutoClose
    private final Fetcher http = builder.build();

    @Test
    void threadsAndHubsShareAFetcher() throws Exception {
        CyclicBarrier together = new CyclicBarrier(3);
        String url = server.play(visit -> {
            together.await();
            visit.send(ok("weft"));
        });
        Callable<String> get = () -> http.get(url).text();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            assertThat(threads.invokeAll(List.of(get, get, () -> Weft.run(get))))
                    .map(Future::resultNow)
                    .containsOnly("weft");
        }
        assertThatThrownBy(() -> http.get("no url")).hasFieldOrPropertyWithValue("code", Code.INVALID_URL);
    }

    @Test
    void platformThreadsDoNotWaitForBusyVirtualOnes() throws Exception {
        int pairs = 3;
        int carriers = Runtime.getRuntime().availableProcessors();
        CountDownLatch asked = new CountDownLatch(2 * pairs);
        CountDownLatch busy = new CountDownLatch(carriers);
        AtomicBoolean served = new AtomicBoolean();
        String url = server.play(visit -> {
            asked.countDown();
            busy.await();
            visit.send(ok("weft"));
        });
        try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
                ExecutorService platform = Executors.newCachedThreadPool()) {
            List<Future<String>> answers = new ArrayList<>();
            for (int i = 0; i < pairs; i++) {
                var _ = virtual.submit(() -> http.get(url));
                answers.add(platform.submit(() -> http.get(url).text()));
            }
            asked.await();
            try {
                for (int i = 0; i < carriers; i++) {
                    virtual.execute(() -> {
                        busy.countDown();
                        while (!served.get()) {
                            Thread.onSpinWait();
                        }
                    });
                }
                for (Future<String> answer : answers) {
                    assertThat(answer.get()).isEqualTo("weft");
                }
            } finally {
                served.set(true);
            }
        }
    }

    @Test
    void handlerRunsOnTheCallersThreadAndItsFailureComesOut() throws Exception {
        String url = server.answer(ok("x".repeat(1_000_000)));
        assertThat(http.<Object>stream(url, (_, body) -> List.of(Thread.currentThread(), body.readAllBytes().length)))
                .isEqualTo(List.of(Thread.currentThread(), 1_000_000));
        assertThatThrownBy(() -> http.stream(url, (_, _) -> Files.size(Path.of("missing"))))
                .isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> http.stream(
                        server.answerAndHangUp(ok("weft").replace("weft", "we")), (_, body) -> body.readAllBytes()))
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED);
    }

    @Test
    void fetchAllYieldsEveryResultAndThenTheInputsFailure() {
        assertThat(http.fetchAll(Collections.nCopies(100, server.url("/"))))
                .map(Fetched::index)
                .doesNotHaveDuplicates()
                .hasSize(100);
        Iterable<String> broken =
                () -> Stream.of("x").map(text -> "" + Integer.parseInt(text)).iterator();
        assertThatThrownBy(() -> http.fetchAll(broken).forEach(_ -> {})).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void closingTheResultsAbortsTheRest() throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        Results<Fetched> results = http.fetchAll(List.of(server.play(visit -> {
            arrived.countDown();
            visit.awaitHangUp();
        })));
        arrived.await();
        results.close();
        server.hangUps.acquire();
        assertThat(results.iterator().hasNext()).isFalse();
    }

    @Test
    void interruptOrCloseEndsACall() throws Exception {
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> http.get(server.play(visit -> {
                    caller.interrupt();
                    visit.awaitHangUp();
                })))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        server.hangUps.acquire();
        assertThatThrownBy(() -> http.get(server.play(visit -> {
                    http.close();
                    visit.awaitHangUp();
                })))
                .hasMessage("The fetcher is closed");
    }

    @Test
    void moreThreadsThanCoresCanMakeTlsHandshakesAtOnce() throws Exception {
        int callers = 4 * Runtime.getRuntime().availableProcessors();
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS);
                Fetcher cold = builder.sslContext(Pki.client()).perHost(callers).build();
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Callable<String> get =
                    () -> cold.send(Request.get(secure.url("/a")).http1()).text();
            assertThat(threads.invokeAll(Collections.nCopies(callers, get)))
                    .map(Future::resultNow)
                    .containsOnly("/a");
        }
    }
}
