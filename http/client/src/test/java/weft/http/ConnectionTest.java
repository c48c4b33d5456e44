package weft.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.ScriptedServer.ok;

import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Channel;
import weft.DeadlockException;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException.Code;

class ConnectionTest extends FetcherFixture {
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
    void keptConnectionFoundClosedCostsNoAttempt() throws Exception {
        String url = server.play(visit -> {
            if (visit.nthOnConnection() == 1) {
                visit.send(ok("fresh"));
            } else {
                visit.socket().close();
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
                http.get("http://host" + host + ".test:" + server.port());
            }
            server.hangUps.acquire(8);
        });
        assertThat(server.connections).hasValue(10);
    }

    @Test
    void endOfTheHubClosesTheConnectionsAndTheFetcherMovesOn() throws Exception {
        Fetcher http = builder.build();
        for (int run = 0; run < 2; run++) {
            assertThat(Weft.run(() -> http.get(server.url("/a"))).text()).isEqualTo("/a");
            server.hangUps.acquire();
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
    void deadAddressIsPassedOverForTheNext() throws Exception {
        assertThat(get("http://two.test:" + server.port() + "/a").text()).isEqualTo("/a");
    }

    @Test
    void refusedConnectionAndUnknownNameHaveTheirCodes() {
        assertThat(failure("http://127.0.0.9:" + server.port()).code()).isEqualTo(Code.CONNECT);
        assertThat(failure("http://nowhere.invalid/").code()).isEqualTo(Code.DNS);
    }

    @Test
    void stuckLookUpTimesOutAndHoldsUpNoOther() throws Exception {
        try {
            withFetcher(http -> {
                Tasklet<?> stuck = Weft.spawnDaemon(() -> http.get("http://stuck1.test/"));
                Weft.schedule();
                assertThat(http.get("http://quick.test:" + server.port()).status())
                        .isEqualTo(200);
                assertThat(stuck.isAlive()).isTrue();
            });
            builder.connectTimeout(ofMillis(50));
            assertThat(failure("http://stuck2.test/").code()).isEqualTo(Code.TIMEOUT);
        } finally {
            StandInResolver.STUCK_NAMES.release(2);
        }
    }

    @Test
    void silentServerTimesOut() {
        builder.idleTimeout(ofMillis(100));
        assertThat(failure(server.play(ScriptedServer.Visit::awaitHangUp)).code())
                .isEqualTo(Code.TIMEOUT);
    }

    @Test
    void silentHandshakeCountsAgainstTheConnectTimeout() throws Exception {
        builder.connectTimeout(ofMillis(200)).idleTimeout(ofHours(1));
        try (ServerSocket mute = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            assertThat(failure("https://127.0.0.1:" + mute.getLocalPort()).code())
                    .isEqualTo(Code.TIMEOUT);
        }
    }

    @Test
    void drippingBodyTimesOut() {
        builder.timeout(ofMillis(200));
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\n\r\n");
            for (int i = 0; i < 3000; i++) {
                visit.send(".");
                Thread.sleep(10);
            }
        });
        assertThat(failure(url).code()).isEqualTo(Code.TIMEOUT);
    }

    @Test
    void slowReaderHoldsTheServerBackAndIsNotTakenForAnIdleServer() throws Exception {
        builder.idleTimeout(ofSeconds(1));
        AtomicBoolean allSent = new AtomicBoolean();
        String megabyte = "x".repeat(1_000_000);
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 100000000\r\n\r\n");
            for (int i = 0; i < 100; i++) {
                visit.send(megabyte);
            }
            allSent.set(true);
        });
        withFetcher(http -> {
            long size = http.stream(url, (_, body) -> {
                Weft.sleep(ofMillis(2200));
                assertThat(allSent).isFalse();
                return body.transferTo(OutputStream.nullOutputStream());
            });
            assertThat(size).isEqualTo(100_000_000);
        });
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
    void silentAddressCostsNoTimeout() throws Exception {
        builder.connectTimeout(Duration.ofHours(1));
        List<SocketChannel> fillers = new ArrayList<>();
        try (ServerSocket full = new ServerSocket(server.port(), 1, InetAddress.ofLiteral("127.0.0.9"))) {
            for (int i = 0; i < 4; i++) {
                fillers.add(SocketChannel.open());
                fillers.getLast().configureBlocking(false);
                fillers.getLast().connect(full.getLocalSocketAddress());
            }
            assertThat(get(ScriptedServer.on("two", server.url("/a"))).text()).isEqualTo("/a");
        } finally {
            for (SocketChannel filler : fillers) {
                filler.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 200 OK\r\nX-Drip: ", "HTTP/1.1 200 OK\r\n\r\n"})
    void transferThatIsTooSlowTimesOut(String start) {
        builder.leastSpeed(1000, ofMillis(200));
        FetchException failure = failure(server.play(visit -> {
            for (visit.send(start); ; visit.send(".")) {
                Thread.sleep(10);
            }
        }));
        assertThat(failure.code() + " " + failure.getMessage()).isEqualTo("timeout The server sends too slowly");
    }

    @Test
    void timeThatTheReaderTakesDoesNotCount() throws Exception {
        builder.timeout(Duration.ofSeconds(1));
        String url = server.answer(ScriptedServer.ok("x".repeat(500_000)));
        withFetcher(http -> assertThat(http.<byte[]>stream(url, (_, body) -> {
                    Weft.sleep(ofMillis(1100));
                    return body.readAllBytes();
                }))
                .hasSize(500_000));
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
