package weft.http.call;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.http.Response;
import weft.http.testing.Transport;
import weft.sim.HttpHandler;
import weft.sim.ServerExchange;
import weft.sim.Simulation;
import weft.sim.SimulationResult;
import weft.sim.SimulationTest;

/** The fetcher's time-outs and pauses, at their default lengths, in virtual time. */
@ParameterizedClass
@EnumSource
class TimeTest {
    private static final Duration SLACK = ofMillis(200);

    private final Transport transport;

    @AutoClose
    private final Fetcher http = Fetcher.create();

    TimeTest(Transport transport) {
        this.transport = transport;
    }

    private String url() {
        return transport == Transport.PLAIN ? "http://api.test/" : "https://api.test/";
    }

    private Request request() {
        return transport == Transport.HTTP2
                ? Request.get(url())
                : Request.get(url()).http1();
    }

    private static HttpHandler dripping(String type, int size, Duration gap, int times) {
        return exchange -> {
            OutputStream out = exchange.replyHeader("Content-Type", type).stream(200, ServerExchange.UNKNOWN_LENGTH);
            for (int i = 0; i < times; i++) {
                out.write(new byte[size]);
                Weft.sleep(gap);
            }
        };
    }

    private void assertTimesOut(Request request, String message, Duration after) {
        assertThatThrownBy(() -> http.send(request))
                .hasFieldOrPropertyWithValue("code", Code.TIMEOUT)
                .hasMessageContaining(message);
        assertThat(Weft.elapsed()).isCloseTo(after, SLACK);
    }

    @SimulationTest
    void eachTransportIsSpoken(Simulation sim) throws Exception {
        sim.httpHost("api.test", exchange -> exchange.reply(200, exchange.protocol() + " " + exchange.isSecure()));
        assertThat(http.send(request()).text())
                .isEqualTo(
                        switch (transport) {
                            case PLAIN -> "HTTP/1.1 false";
                            case HTTP2 -> "HTTP/2 true";
                            default -> "HTTP/1.1 true";
                        });
    }

    @SimulationTest
    void partitionEndsInTheConnectTimeout(Simulation sim) {
        sim.httpHost("api.test", exchange -> exchange.reply(200, ""));
        sim.partition("api.test");
        assertTimesOut(request().retries(0), "connecting to api.test", ofSeconds(10));
    }

    @SimulationTest
    void slowLookUpEndsInTheConnectTimeout(Simulation sim) {
        sim.httpHost("api.test", exchange -> exchange.reply(200, ""));
        sim.slowDns("api.test", ofHours(1));
        assertTimesOut(request().retries(0), "resolving api.test", ofSeconds(10));
    }

    @SimulationTest
    void silentServerEndsInTheIdleTimeout(Simulation sim) {
        sim.httpHost("api.test", _ -> Weft.sleep(ofHours(1)));
        assertTimesOut(request().retries(0), "sent nothing for too long", ofSeconds(30));
    }

    @SimulationTest
    void requestsOwnTimeoutCoversItsRetries(Simulation sim) {
        sim.httpHost("api.test", _ -> Weft.sleep(ofHours(1)));
        assertTimesOut(request().timeout(ofSeconds(45)), "45000 ms", ofSeconds(45));
    }

    @SimulationTest
    void bodyThatIsTooSlowTimesOut(Simulation sim) {
        sim.httpHost("api.test", dripping("text/plain", 1, ofSeconds(1), 1000));
        assertTimesOut(request().retries(0), "The server sends too slowly", ofMinutes(1));
    }

    @SimulationTest
    void headThatIsTooSlowTimesOut(Simulation sim) {
        sim.httpHost("api.test", exchange -> {
            exchange.sendRaw("HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\nX-Drip: ".getBytes(UTF_8));
            while (true) {
                Weft.sleep(ofSeconds(1));
                exchange.sendRaw(new byte[] {'.'});
            }
        });
        assertThatThrownBy(() -> http.send(request().http1().retries(0))).hasMessage("The server sends too slowly");
        assertThat(Weft.elapsed()).isBetween(ofMinutes(1), ofSeconds(70));
    }

    @SimulationTest
    void endlessBodyEndsWithItsAttempt(Simulation sim) {
        sim.httpHost("api.test", dripping("text/plain", 30_000, ofSeconds(20), 1000));
        assertTimesOut(request().retries(0), "Not finished", ofHours(1));
    }

    @SimulationTest
    void slowEventStreamLivesWhereAPageDoesNot(Simulation sim) throws Exception {
        sim.httpHost("api.test", dripping("text/event-stream", 1, ofMinutes(4), 40));
        try (OpenResponse response = http.open(request())) {
            assertThat(response.body().readAllBytes()).hasSize(40);
        }
    }

    @SimulationTest
    void slowReaderHoldsTheServerBackAndItsTimeDoesNotCount(Simulation sim) throws Exception {
        AtomicBoolean allSent = new AtomicBoolean();
        sim.httpHost("api.test", exchange -> {
            exchange.reply(200, new byte[3 << 20]);
            allSent.set(true);
        });
        long size = http.stream(request().retries(0), (_, body) -> {
            Weft.sleep(ofHours(2));
            assertThat(allSent).isFalse();
            return body.transferTo(OutputStream.nullOutputStream());
        });
        assertThat(size).isEqualTo(3 << 20);
    }

    @SimulationTest
    void timeIsBookedToItsPhaseAndTheQueueIsNoTimeout(Simulation sim) throws Exception {
        sim.httpHost("api.test", exchange -> {
            Weft.sleep(ofSeconds(20));
            exchange.reply(200, "");
        });
        try (Fetcher narrow =
                Fetcher.builder().perHost(1).timeout(ofSeconds(25)).retries(0).build()) {
            Tasklet<Response> first = Weft.spawn(() -> narrow.send(request()));
            Tasklet<Response> second = Weft.spawn(() -> narrow.send(request()));
            assertThat(first.join().trail().phases().firstByte()).isCloseTo(ofSeconds(20), SLACK);
            assertThat(second.join().trail().phases().queue()).isCloseTo(ofSeconds(20), SLACK);
        }
    }

    @SimulationTest
    void hourOfRetryAftersIsWaitedFor(Simulation sim) throws Exception {
        sim.httpHost(
                "api.test",
                exchange -> exchange.replyHeader("Retry-After", "300")
                        .reply(Weft.elapsed().toHours() < 1 ? 429 : 200, ""));
        Response response = http.send(request().retries(20));
        assertThat(response.status()).isEqualTo(200);
        assertThat(response.trail().attempts()).isEqualTo(13);
        assertThat(response.trail().elapsed()).isCloseTo(ofHours(1), ofSeconds(2));
    }

    @SimulationTest
    void delaySpacesOneHostsRequests(Simulation sim) throws Exception {
        List<Duration> times = new ArrayList<>();
        sim.httpHost("api.test", exchange -> {
            times.add(Weft.elapsed());
            exchange.reply(200, "");
        });
        try (Fetcher polite = Fetcher.builder().delay(ofMinutes(1)).build()) {
            assertThat(polite.fetchAll(Collections.nCopies(4, url()))).hasSize(4);
            polite.send(request());
        }
        assertThat(times).map(Duration::toSeconds).containsExactly(0L, 60L, 120L, 180L, 240L);
    }

    /** One fetcher serves every run here, as a field of a test often does. */
    @Test
    void seedDecidesTheBackOffWhateverTheFetcherHasBeenThrough() throws Exception {
        Simulation.Script retrying = sim -> {
            sim.httpHost(
                    "api.test",
                    exchange -> exchange.replyHeader(
                                    "Retry-After", Weft.elapsed().toSeconds() < 5 ? "0" : "200")
                            .reply(503, ""));
            http.send(request().retries(6));
        };
        SimulationResult first = Simulation.run(1, retrying);
        assertThat(first.escapes()).isEmpty();
        assertThat(Simulation.run(2, retrying).elapsed()).isNotEqualTo(first.elapsed());
        assertThat(Simulation.run(1, retrying)).isEqualTo(first);
    }
}
