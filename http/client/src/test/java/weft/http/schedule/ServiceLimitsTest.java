package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

/** Which limits hold for single calls, and under the JDK's clients. */
class ServiceLimitsTest extends FetcherFixture {
    enum Client {
        HTTP_CLIENT,
        URL_HANDLER,
        VERBATIM;

        void call(Fetcher http, String url) throws Exception {
            switch (this) {
                case HTTP_CLIENT ->
                    http.asHttpClient()
                            .send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.discarding());
                case URL_HANDLER -> {
                    try (InputStream body = URI.create(url).toURL().openStream()) {
                        body.readAllBytes();
                    }
                }
                case VERBATIM -> http.send(Request.get(url).verbatim());
            }
        }
    }

    @AutoClose
    final ScriptedServer otherPort = new ScriptedServer();

    private final Semaphore arrivals = new Semaphore(0);
    private final String silent = server.play(visit -> {
        arrivals.release();
        visit.awaitHangUp();
    });

    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    /** Answers only when so many requests are in flight. */
    private ScriptedServer.Script inGroupsOf(int count) {
        CyclicBarrier together = new CyclicBarrier(count);
        return visit -> {
            peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            together.await();
            Thread.sleep(5);
            inFlight.decrementAndGet();
            visit.send(ok(""));
        };
    }

    private void awaitArrivals(int count) throws Exception {
        Weft.offload(() -> arrivals.acquire(count));
    }

    @ParameterizedTest
    @EnumSource
    void withoutLimitsAnyNumberGoAtOnceAndTakeNoSlot(Client client) throws Exception {
        withFetcher(http -> {
            http.installAsUrlHandler();
            IntStream.range(0, 70).forEach(_ -> Weft.spawnDaemon(() -> client.call(http, silent)));
            awaitArrivals(70);
            assertThat(http.get(server.url("/own")).text()).isEqualTo("/own");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void defaultSlotsThatAreAllTakenHoldUpNoVerbatimRequest(boolean perHostIsSet) throws Exception {
        if (perHostIsSet) {
            builder.perHost(6);
        }
        withFetcher(http -> {
            IntStream.range(0, 64).forEach(i -> Weft.spawnDaemon(() -> http.get(ScriptedServer.on("h" + i, silent))));
            awaitArrivals(64);
            Weft.spawnDaemon(() -> http.get(server.url("/queued")));
            Weft.schedule();
            Client.VERBATIM.call(http, server.url("/verbatim"));
            assertThat(server.visits)
                    .extracting(ScriptedServer.Visit::target)
                    .contains("/verbatim")
                    .doesNotContain("/queued");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"perHost", "concurrency"})
    void limitThatIsSetHoldsForAllCallersTogetherAndBringsNoDefault(String limit) throws Exception {
        var _ = limit.equals("perHost") ? builder.perHost(8) : builder.concurrency(8);
        String url = server.play(inGroupsOf(8));
        withFetcher(http -> {
            http.installAsUrlHandler();
            for (int i = 0; i < 32; i++) {
                Client client = Client.values()[i % 3];
                Weft.spawn(i < 4 ? () -> http.get(url) : () -> client.call(http, url));
            }
        });
        assertThat(peak).hasValue(8);
    }

    @Test
    void requestsOfBothKindsGoInTheOrderOfTheirCalls() throws Exception {
        builder.perHost(1);
        withFetcher(http -> IntStream.range(0, 6).forEach(i -> {
            Request request = Request.get(server.url("/call" + i));
            Weft.spawn(() -> http.send(i % 3 == 1 ? request : request.verbatim()));
        }));
        assertThat(server.visits)
                .extracting(ScriptedServer.Visit::target)
                .hasSize(6)
                .isSorted();
    }

    @Test
    void delayHoldsForVerbatimRequests() throws Exception {
        builder.delay(Duration.ofHours(1));
        withFetcher(http -> {
            Client.VERBATIM.call(http, server.url("/first"));
            Request second = Request.get(server.url("/second")).verbatim().timeout(Duration.ofMillis(50));
            assertThatThrownBy(() -> http.send(second)).hasFieldOrPropertyWithValue("code", Code.TIMEOUT);
        });
        assertThat(server.visits).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {299, 3600})
    void retryAfterPausesNeitherTheJdksClientsNorAnotherPort(int seconds) throws Exception {
        builder.perHost(1);
        String busy = server.answer(reply("503 Busy", "", "Retry-After: " + seconds));
        withFetcher(http -> {
            http.installAsUrlHandler();
            http.get(busy);
            Weft.spawnDaemon(() -> assertThatThrownBy(() -> http.get(server.url("/paused"))));
            Weft.schedule();
            for (Client client : Client.values()) {
                client.call(http, server.url("/verbatim"));
            }
            assertThat(http.get(otherPort.url("/other")).text()).isEqualTo("/other");
        });
        assertThat(server.visits).hasSize(4).noneMatch(visit -> visit.target().equals("/paused"));
    }

    @Test
    void singleCallsCountEachPortApart() throws Exception {
        builder.perHost(2);
        String healthy = otherPort.play(inGroupsOf(2));
        withFetcher(http -> {
            IntStream.range(0, 5).forEach(_ -> Weft.spawnDaemon(() -> http.get(silent)));
            awaitArrivals(2);
            for (int i = 0; i < 4; i++) {
                Weft.spawn(() -> http.get(healthy));
                Weft.spawn(() -> Client.HTTP_CLIENT.call(http, healthy));
            }
        });
        assertThat(peak).hasValue(2);
        assertThat(otherPort.visits).hasSize(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void listCountsAllPortsTogetherWhicheverClientItUses(boolean verbatim) throws Exception {
        ScriptedServer.Script script = inGroupsOf(6);
        List<String> urls = new ArrayList<>(Collections.nCopies(12, server.play(script)));
        urls.addAll(Collections.nCopies(12, otherPort.play(script)));
        withFetcher(http -> assertThat(http.map(
                        urls,
                        url -> url,
                        url -> http.send(verbatim ? Request.get(url).verbatim() : Request.get(url))
                                .status()))
                .hasSize(24));
        assertThat(peak).hasValue(6);
    }

    @Test
    void poolKeepsTheConnectionsOfCallsThatHaveNoLimit() throws Exception {
        withFetcher(http -> {
            Client.VERBATIM.call(http, otherPort.url("/"));
            IntStream.range(0, 140).forEach(_ -> Weft.spawnDaemon(() -> Client.VERBATIM.call(http, silent)));
            awaitArrivals(140);
            Client.VERBATIM.call(http, otherPort.url("/"));
        });
        assertThat(otherPort.connections).hasValue(1);
    }
}
