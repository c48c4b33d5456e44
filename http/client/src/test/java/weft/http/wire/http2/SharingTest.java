package weft.http.wire.http2;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer.Visit;
import weft.http.testing.Transport;

/** How requests get their turns on one HTTP/2 connection. */
class SharingTest extends FetcherFixture {
    private static final int MAX_CONCURRENT_STREAMS = 3;
    private static final int MAX_HEADER_LIST_SIZE = 6;
    private static final int REFUSED_STREAM = 7;
    private static final String PIECE = "x".repeat(50_000);

    SharingTest() {
        super(Transport.HTTP2);
    }

    private static void sendSlowly(Visit visit, int pieces) throws IOException, InterruptedException {
        for (int i = 1; i <= pieces; i++) {
            visit.stream().data(PIECE, i == pieces);
            Thread.sleep(50);
        }
    }

    @Test
    void firstRequestDoesNotWaitForTheServersSettings() throws Exception {
        server.greeting = _ -> {};
        String url = server.play(visit -> {
            visit.stream().connection().settings();
            visit.send(ok("weft"));
        });
        assertThat(get(url).text()).isEqualTo("weft");
    }

    @Test
    void closeSaysGoodbye() throws Exception {
        get(server.url("/a"));
        server.hangUps.acquire();
        assertThat(server.visits.getFirst().stream().connection().goAwayCodes).containsExactly(0);
    }

    @Test
    void serverThatTakesNoStreamsYetIsWaitedFor() throws Exception {
        AtomicBoolean takesStreams = new AtomicBoolean();
        AtomicInteger refusals = new AtomicInteger();
        server.greeting = connection -> connection.settings(MAX_CONCURRENT_STREAMS, 0);
        String url = server.play(visit -> {
            if (takesStreams.get()) {
                visit.send(ok("weft"));
                return;
            }
            refusals.incrementAndGet();
            visit.stream().reset(REFUSED_STREAM);
            Thread.sleep(300);
            takesStreams.set(true);
            visit.stream().connection().settings(MAX_CONCURRENT_STREAMS, 10);
        });
        withFetcher(http -> {
            for (int i = 0; i < 5; i++) {
                Weft.spawn(() ->
                        assertThat(http.send(Request.of("POST", url)).text()).isEqualTo("weft"));
            }
        });
        assertThat(refusals)
                .as("Only the request that left before the settings came")
                .hasValue(1);
        assertThat(server.connections).hasValue(1);
    }

    @Test
    void serverThatNeverTakesAStreamTimesOut() {
        builder.connectTimeout(ofMillis(500));
        server.greeting = connection -> connection.settings(MAX_CONCURRENT_STREAMS, 0);
        assertThat(failure(server.play(visit -> visit.stream().reset(REFUSED_STREAM)))
                        .code())
                .isEqualTo(Code.TIMEOUT);
    }

    @Test
    void connectionThatNeverOpensIsGivenUpForAnother() throws Exception {
        builder.connectTimeout(ofSeconds(2)).retries(1);
        server.greeting = connection -> connection.settings(MAX_CONCURRENT_STREAMS, server.connections.get() - 1);
        String url = server.play(visit -> {
            if (visit.peer().number() == 1) {
                visit.stream().reset(REFUSED_STREAM);
            } else {
                visit.send(ok("weft"));
            }
        });
        assertThat(get(url).text()).isEqualTo("weft");
    }

    @Test
    void serverMayRepeatItsSettingsWithoutEnd() throws Exception {
        Request post = Request.of("POST", server.play(visit -> {
            visit.stream().connection().settings(MAX_CONCURRENT_STREAMS, 10, MAX_HEADER_LIST_SIZE, 10_000);
            visit.send(ok("weft"));
        }));
        withFetcher(http -> {
            for (int i = 0; i < 100; i++) {
                assertThat(http.send(post).text()).isEqualTo("weft");
            }
        });
    }

    @Test
    void smallResponsesThatAreSentSlowlyInTurnAllArrive() throws Exception {
        builder.idleTimeout(ofSeconds(1));
        AtomicInteger turns = new AtomicInteger(1);
        String url = server.play(visit -> {
            while (turns.get() != visit.nthOnConnection()) {
                Thread.sleep(5);
            }
            visit.stream().headers(false, ":status", "200");
            Thread.sleep(250);
            sendSlowly(visit, 1);
            turns.incrementAndGet();
        });
        withFetcher(http -> {
            for (int i = 0; i < 6; i++) {
                Weft.spawn(() -> assertThat(http.get(url).text()).isEqualTo(PIECE));
            }
        });
    }

    @Test
    void longPollBehindADownloadHasAllItsTime() throws Exception {
        builder.idleTimeout(ofSeconds(20)).leastSpeed(1000, ofMillis(300));
        String download = server.play(visit -> {
            visit.stream().headers(false, ":status", "200");
            sendSlowly(visit, 4);
        });
        String poll = server.play(visit -> {
            Thread.sleep(6000);
            visit.send(ok("news"));
        });
        withFetcher(http -> {
            Weft.spawn(() -> http.get(download));
            Weft.spawn(() -> assertThat(http.get(poll).text()).isEqualTo("news"));
        });
    }

    @Test
    void slowWriterThatIsRefusedIsSentAgain() throws Exception {
        String url = server.playEarly(visit -> {
            if (server.visits.size() == 1) {
                visit.stream().reset(REFUSED_STREAM);
            } else {
                visit.send(ok(String.valueOf(visit.drain())));
            }
        });
        Request post = Request.of("POST", url).body("text/plain", out -> {
            out.write(1);
            Weft.sleep(ofMillis(1500));
            out.write(2);
        });
        withFetcher(http -> assertThat(http.send(post).text()).isEqualTo("2"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void responsesThatAreSentOneAfterAnotherAllArrive(boolean headsFirst) throws Exception {
        builder.idleTimeout(ofSeconds(1));
        CountDownLatch firstSent = new CountDownLatch(1);
        String url = server.play(visit -> {
            boolean first = visit.nthOnConnection() == (headsFirst ? 2 : 1);
            if (headsFirst) {
                visit.stream().headers(false, ":status", "200");
            }
            if (!first) {
                firstSent.await();
            }
            if (!headsFirst) {
                visit.stream().headers(false, ":status", "200");
            }
            sendSlowly(visit, first ? 50 : 1);
            firstSent.countDown();
        });
        withFetcher(http -> {
            for (int i = 0; i < 3; i++) {
                Weft.spawn(() -> assertThat(http.get(url).text()).startsWith(PIECE));
            }
        });
    }

    @Test
    void requestThatIsNeverAnsweredTimesOutBesideLaterOnes() throws Exception {
        builder.idleTimeout(ofSeconds(1));
        String silent = server.play(Visit::awaitHangUp);
        String endless = server.play(visit -> {
            visit.stream().headers(false, ":status", "200");
            sendSlowly(visit, 1000);
        });
        withFetcher(http -> {
            var busy = Weft.spawn(() -> {
                Weft.sleep(ofMillis(200));
                return http.get(endless);
            });
            assertThatThrownBy(() -> http.get(silent)).hasMessageContaining("sent nothing");
            assertThat(busy.isAlive()).isTrue();
            busy.kill();
        });
    }

    @Test
    void headOverTheServersLimitGoesOverHttp1AndSparesTheConnection() throws Exception {
        server.greeting = connection -> connection.settings(MAX_HEADER_LIST_SIZE, 2000);
        Request large = Request.of("POST", server.url("/large"))
                .header("X-Large", "x".repeat(3000))
                .body("text/plain", out -> out.write(new byte[1_000_000]));
        withFetcher(http -> {
            http.get(server.url("/before"));
            assertThat(http.send(large).text()).isEqualTo("/large");
            http.get(server.url("/after"));
        });
        assertThat(server.visits).extracting(visit -> visit.peer().number()).containsExactly(1, 2, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 200_000})
    void smallStreamedBodyThatIsRefusedIsSentAgain(int size) throws Exception {
        String url = server.playEarly(visit -> {
            if (server.visits.size() <= 2) {
                visit.stream().reset(REFUSED_STREAM);
            } else {
                visit.send(ok(String.valueOf(visit.drain())));
            }
        });
        Request post = Request.of("POST", url).body("text/plain", new ByteArrayInputStream(new byte[size]));
        withFetcher(http -> assertThat(http.send(post).text()).isEqualTo(String.valueOf(size)));
    }

    @Test
    void largeStreamedBodyThatIsRefusedIsAnError() throws Exception {
        String url = server.playEarly(visit -> visit.stream().reset(REFUSED_STREAM));
        Request post = Request.of("POST", url).body("text/plain", new ByteArrayInputStream(new byte[5_000_000]));
        withFetcher(
                http -> assertThatThrownBy(() -> http.send(post)).hasFieldOrPropertyWithValue("code", Code.CONNECT));
        assertThat(server.visits).hasSize(1);
    }
}
