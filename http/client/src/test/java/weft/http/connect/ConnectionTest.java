package weft.http.connect;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Channel;
import weft.DeadlockException;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Insides;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Response;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

@ParameterizedClass
@EnumSource(Transport.class)
class ConnectionTest extends FetcherFixture {
    ConnectionTest(Transport transport) {
        super(transport);
    }

    @Test
    void connectionIsKeptAlive() throws Exception {
        withFetcher(http -> {
            for (int i = 0; i < 20; i++) {
                assertThat(http.get(server.url("/page" + i)).text()).isEqualTo("/page" + i);
            }
        });
        assertThat(server.connections).hasValue(1);
    }

    @Test
    void connectionThatTheServerIsAboutToCloseTakesNoRequest() throws Exception {
        Request patient = Request.of("POST", server.answer(ok("", "Keep-Alive: timeout=60, max=100")));
        Request hasty = Request.of("POST", server.answer(ok("", "Keep-Alive: max=100, timeout=1")));
        withFetcher(http -> {
            http.send(patient.http1());
            http.send(hasty.http1());
            Weft.sleep(ofMillis(600));
            http.send(patient.http1());
        });
        assertThat(server.visits).extracting(visit -> visit.peer().number()).containsExactly(1, 1, 2);
    }

    @Test
    void keptConnectionFoundClosedCostsNoAttempt() throws Exception {
        String url = server.play(visit -> {
            if (visit.nthOnConnection() == 1) {
                visit.send(ok("fresh"));
            } else {
                visit.hangUp();
            }
        });
        withFetcher(http -> {
            http.get(url);
            Response second = http.get(url);
            assertThat(second.text()).isEqualTo("fresh");
            assertThat(second.trail().attempts()).isEqualTo(1);
        });
    }

    @Test
    void openConnectionsAreBoundedToTwiceTheConcurrency() throws Exception {
        builder.concurrency(1).idleTimeout(Duration.ofHours(1));
        withFetcher(http -> {
            for (int host = 0; host < 10; host++) {
                http.get(ScriptedServer.on("host" + host, server.url("/")));
            }
            server.hangUps.acquire(8);
        });
        assertThat(server.connections).hasValue(10);
    }

    @Test
    void connectionsOutliveTheirHubUntilTheIdleTimeoutOrAClose() throws Exception {
        try (Fetcher http = builder.build()) {
            Weft.run(() -> http.get(server.url("/a")));
            Weft.run(() -> http.get(server.url("/b")));
            assertThat(server.visits)
                    .map(visit -> visit.peer().number())
                    .containsOnly(server.visits.getFirst().peer().number());
        }
        server.hangUps.acquire();
        try (Fetcher http = builder.idleTimeout(ofSeconds(1)).build()) {
            Weft.run(() -> http.get(server.url("/c")));
            server.hangUps.acquire();
            assertThat(Weft.run(() -> http.get(server.url("/d"))).text()).isEqualTo("/d");
        }
    }

    @Test
    void closedFetcherRefusesWork() throws Exception {
        withFetcher(http -> {
            http.get(server.url("/a"));
            Weft.offload(http::close);
            server.hangUps.acquire();
            assertThatThrownBy(() -> http.get(server.url("/a"))).hasMessageContaining("closed");
        });
    }

    @Test
    void silentServerTimesOut() {
        builder.idleTimeout(ofMillis(100));
        assertThat(failure(server.play(ScriptedServer.Visit::awaitHangUp)).code())
                .isEqualTo(Code.TIMEOUT);
    }

    @Test
    void idleConnectionKeepsNothingOfItsLastExchange() throws Exception {
        List<WeakReference<Object>> parts = new ArrayList<>();
        String url = server.playAt("/first", visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n");
            Thread.sleep(50);
            visit.send("weft");
        });
        builder.wireStep((call, rest) -> {
            Reply reply = rest.send(call);
            if (call.url().contains("first")) {
                Stream.of(
                                Insides.of(call).request(),
                                reply.body(),
                                Insides.of(reply).fields())
                        .forEach(part -> parts.add(new WeakReference<>(part)));
            }
            return reply;
        });
        withFetcher(http -> {
            http.send(Request.of("PUT", url).body("text/plain", "x".repeat(200_000)));
            Weft.sleep(ofMillis(10)); // A body that ends after its head leaves the hub a task, for its next turn.
            System.gc();
            assertThat(parts).hasSize(3).allMatch(part -> part.refersTo(null));
            assertThat(server.hangUps.availablePermits()).isZero();
        });
    }

    @Test
    void errorInJettysTaskletFailsOnlyItsOwnConnection() throws Exception {
        builder.wireStep((call, rest) -> {
            if (call.url().contains("poison")) {
                call.whenSent(() -> {
                    throw new StackOverflowError();
                });
            }
            return rest.send(call);
        });
        withFetcher(http -> {
            http.get(server.url("/before"));
            assertThatThrownBy(() -> http.get(ScriptedServer.on("poison", server.url("/"))))
                    .hasFieldOrPropertyWithValue("code", Code.INTERNAL)
                    .hasCauseInstanceOf(StackOverflowError.class);
            assertThat(http.get(server.url("/after")).text()).isEqualTo("/after");
        });
        assertThat(server.connections).hasValue(2);
    }

    @Test
    void slowReaderGetsAllThatArrivedBeforeTheServerHungUp() throws Exception {
        String body = "0123456789".repeat(20_000);
        String url = server.answerAndHangUp(ok(body));
        withFetcher(http -> assertThat(http.<byte[]>stream(url, (_, in) -> {
                    Weft.sleep(ofMillis(100));
                    return in.readAllBytes();
                }))
                .asString()
                .isEqualTo(body));
    }

    @Test
    void idleFetcherHidesNoDeadlock() {
        assertThatThrownBy(() -> withFetcher(http -> {
                    http.get(server.url("/a"));
                    new Channel<String>().receive();
                }))
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void idleConnectionIsClosedInTime() throws Exception {
        builder.idleTimeout(ofMillis(500));
        withFetcher(http -> {
            assertThat(http.get(server.url("/")).status()).isEqualTo(200);
            server.hangUps.acquire();
        });
    }
}
