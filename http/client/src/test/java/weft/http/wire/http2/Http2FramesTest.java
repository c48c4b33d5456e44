package weft.http.wire.http2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;
import static weft.http.testing.FrameServer.CONTINUATION;
import static weft.http.testing.FrameServer.DATA;
import static weft.http.testing.FrameServer.END_HEADERS;
import static weft.http.testing.FrameServer.END_STREAM;
import static weft.http.testing.FrameServer.HEADERS;
import static weft.http.testing.ScriptedServer.ok;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Request;
import weft.http.Response;
import weft.http.testing.FetcherFixture;
import weft.http.testing.FrameServer;
import weft.http.testing.ScriptedServer.Script;
import weft.http.testing.Transport;

/** What only HTTP/2 can do. What it shares with HTTP/1 is in {@link ProtocolTest} and {@link ConnectionTest}. */
class Http2FramesTest extends FetcherFixture {
    private static final int NO_ERROR = 0;
    private static final int INTERNAL_ERROR = 2;
    private static final int REFUSED_STREAM = 7;
    private static final int HTTP_1_1_REQUIRED = 13;
    private static final int PADDED = 0x8;
    private static final int PRIORITY = 0x20;
    private static final String STATUS_200 = "\u0088";
    private static final String BODY = "0123456789".repeat(20_000);

    interface Frames {
        void send(FrameServer.Stream stream) throws IOException;
    }

    Http2FramesTest() {
        super(Transport.HTTP2);
    }

    static Stream<Named<Frames>> quirkyButWhole() {
        return Stream.of(
                named("trailers", stream -> {
                    stream.headers(false, ":status", "200");
                    stream.data("weft", false);
                    stream.headers(true, "x-sum", " 1", "content-length", "9");
                }),
                named("padding and a priority", stream -> {
                    stream.send(HEADERS, END_HEADERS | PADDED | PRIORITY, "\2\0\0\0\0\1" + STATUS_200 + "\0\0");
                    stream.send(DATA, PADDED | END_STREAM, "\3weft\0\0\0");
                }),
                named("empty and unknown frames", stream -> {
                    stream.send(0xEE, 0xFF, "what");
                    stream.send(HEADERS, 0, "");
                    stream.send(CONTINUATION, END_HEADERS, STATUS_200);
                    stream.data("", false);
                    stream.data("weft", true);
                }),
                named("a reset without error in place of the end", stream -> {
                    stream.headers(false, ":status", "200", "content-length", "4");
                    stream.data("weft", false);
                    stream.reset(NO_ERROR);
                }),
                named("a goodbye first", stream -> {
                    stream.connection().goAway(Integer.MAX_VALUE, NO_ERROR);
                    stream.connection().goAway(stream.id, NO_ERROR);
                    stream.headers(false, ":status", "200");
                    stream.data("weft", true);
                }));
    }

    static Stream<Arguments> broken() {
        return Stream.of(
                broken(Code.TRUNCATED, "too short", stream -> {
                    stream.headers(false, ":status", "200", "content-length", "5");
                    stream.data("weft", true);
                }),
                broken(Code.TRUNCATED, "a length and no body", stream -> {
                    stream.headers(true, ":status", "200", "content-length", "5");
                }),
                broken(Code.PROTOCOL, "too long", stream -> {
                    stream.headers(false, ":status", "200", "content-length", "3");
                    stream.data("weft", true);
                }),
                broken(Code.TRUNCATED, "no length, and a reset in place of the end", stream -> {
                    stream.headers(false, ":status", "200");
                    stream.data("weft", false);
                    stream.reset(NO_ERROR);
                }),
                broken(Code.TRUNCATED, "a refusal after the head", stream -> {
                    stream.headers(false, ":status", "200");
                    stream.reset(REFUSED_STREAM);
                }),
                broken(Code.CONNECT, "a reset", stream -> stream.reset(INTERNAL_ERROR)),
                broken(Code.CONNECT, "refusals without end", stream -> stream.reset(REFUSED_STREAM)),
                broken(Code.PROTOCOL, "too much padding", stream -> stream.send(HEADERS, PADDED, "\7a")));
    }

    private static Arguments broken(Code code, String name, Frames frames) {
        return Arguments.of(code, named(name, frames));
    }

    static Stream<Named<Script>> goodbyes() {
        return Stream.of(
                named("a close", visit -> visit.socket().close()),
                named("a reset without error", visit -> visit.stream().reset(NO_ERROR)),
                named("a GOAWAY", visit -> visit.stream().connection().goAway(1, NO_ERROR)),
                named(
                        "a GOAWAY with an error",
                        visit -> visit.stream().connection().goAway(0, INTERNAL_ERROR)));
    }

    @ParameterizedTest
    @MethodSource("quirkyButWhole")
    void putsUpWithWhatBrowsersDo(Frames frames) throws Exception {
        Response response = get(server.play(visit -> frames.send(visit.stream())));
        assertThat(response.status() + " " + response.text()).isEqualTo("200 weft");
    }

    @ParameterizedTest
    @MethodSource("broken")
    void brokenAnswerIsNeverASuccess(Code code, Frames frames) throws Exception {
        Request post = Request.of("POST", server.play(visit -> frames.send(visit.stream())));
        withFetcher(http -> assertThatThrownBy(() -> http.send(post)).hasFieldOrPropertyWithValue("code", code));
    }

    @ParameterizedTest
    @CsvSource(
            ignoreLeadingAndTrailingWhitespace = false,
            value = {
                "X-Upper,a,a header's name",
                "x-padded,secret ,a header's value",
                "connection,close,a Connection header",
                "content-length,many,Content-Length is not one number",
                ":odd,a,a header",
                "te,gzip,a header"
            })
    void headThatJettyRefusesIsFetchedOverHttp1OrExplained(String name, String value, String why) throws Exception {
        String url = server.play(visit -> {
            if (visit.stream() == null) {
                visit.send(ok("weft"));
            } else {
                visit.stream().headers(true, ":status", "200", name, value);
            }
        });
        withFetcher(http -> {
            assertThatThrownBy(() -> http.send(Request.of("POST", url)))
                    .hasFieldOrPropertyWithValue("code", Code.PROTOCOL)
                    .hasMessageContainingAll(why, "not safe to send again")
                    .hasMessageNotContaining("secret");
            assertThat(http.send(Request.of("POST", url)).text()).isEqualTo("weft");
        });
        Response response = get(url);
        assertThat(response.text() + " " + response.trail().attempts()).isEqualTo("weft 1");
        assertThat(server.visits).extracting(visit -> visit.stream() != null).containsExactly(true, false, true, false);
    }

    @Test
    void serverWithNoHttp1IsBlamedForItsHeadAndKeepsHttp2() throws Exception {
        server.tuning = tls ->
                tls.setHandshakeApplicationProtocolSelector((_, offered) -> offered.contains("h2") ? "h2" : null);
        String url = server.play(visit -> visit.stream().headers(true, ":status", "200", "X-Upper", "a"));
        withFetcher(http -> {
            assertThatThrownBy(() -> http.get(url)).hasMessageContaining("a header's name");
            assertThat(http.get(server.url("/next")).text()).isEqualTo("/next");
        });
    }

    @ParameterizedTest
    @MethodSource("goodbyes")
    void bodyThatHasArrivedOutlivesItsStreamAndConnection(Script goodbye) throws Exception {
        String url = server.play(visit -> {
            visit.stream().headers(false, ":status", "200");
            visit.stream().data(BODY, true);
            goodbye.answer(visit);
            visit.socket().shutdownOutput();
        });
        withFetcher(http -> assertThat(http.<byte[]>stream(url, (_, body) -> {
                    server.hangUps.acquireUninterruptibly();
                    return body.readAllBytes();
                }))
                .asString(ISO_8859_1)
                .isEqualTo(BODY));
    }

    @Test
    void brokenStreamSparesItsNeighbours() throws Exception {
        String broken = server.play(visit -> visit.stream().headers(true, ":status", "42"));
        withFetcher(http -> {
            byte[] whole = http.stream(server.answer(ok(BODY.repeat(5))), (_, body) -> {
                assertThatThrownBy(() -> http.send(Request.of("POST", broken))).hasMessageContaining("no status");
                return body.readAllBytes();
            });
            assertThat(whole).hasSize(1_000_000);
        });
        assertThat(server.connections).hasValue(1);
    }

    @Test
    void refusedPostIsSentAgain() throws Exception {
        String url = server.play(visit -> {
            if (server.visits.size() <= 3) {
                visit.stream().reset(REFUSED_STREAM);
            } else {
                visit.send(ok(visit.body()));
            }
        });
        withFetcher(http -> {
            Response response = http.send(Request.of("POST", url).body("text/plain", "weft"));
            assertThat(response.text() + " " + response.trail().attempts()).isEqualTo("weft 1");
        });
    }

    @Test
    void postThatTheServerMayHaveActedOnIsNotSentAgain() throws Exception {
        String url = server.play(visit -> {
            visit.stream().connection().goAway(visit.stream().id, INTERNAL_ERROR);
            visit.hangUp();
        });
        withFetcher(http -> assertThatThrownBy(() -> http.send(Request.of("POST", url)))
                .hasFieldOrPropertyWithValue("code", Code.CONNECT));
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void postsPastTheLastStreamOfAGoAwayAreSentAgain() throws Exception {
        builder.perHost(30);
        String url = server.play(visit -> {
            if (visit.nthOnConnection() == 1) {
                visit.stream().connection().goAway(1, NO_ERROR);
                visit.send(ok("weft"));
            }
        });
        withFetcher(http -> IntStream.range(0, 30)
                .forEach(_ -> Weft.spawn(() ->
                        assertThat(http.send(Request.of("POST", url)).text()).isEqualTo("weft"))));
        assertThat(server.visits.stream().filter(visit -> visit.nthOnConnection() == 1))
                .hasSize(30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void serverThatDemandsHttp1GetsItFromThenOn(boolean inGoAway) throws Exception {
        String url = server.play(visit -> {
            if (visit.stream() == null) {
                visit.send(ok("old"));
            } else if (inGoAway) {
                visit.stream().connection().goAway(visit.stream().id, HTTP_1_1_REQUIRED);
            } else {
                visit.stream().reset(HTTP_1_1_REQUIRED);
            }
        });
        withFetcher(http -> assertThat(http.send(Request.of("POST", url)).text()
                        + http.get(url).text())
                .isEqualTo("oldold"));
        assertThat(server.visits).extracting(visit -> visit.stream() != null).containsExactly(true, false, false);
    }

    @Test
    void connectionThatHasGoneSilentTakesNoRetry() throws Exception {
        builder.idleTimeout(ofSeconds(1)).retries(1);
        String url = server.play(visit -> visit.send(visit.peer().number() == 1 ? "" : ok("weft")));
        withFetcher(http -> {
            for (int i = 0; i < 4; i++) {
                Weft.spawn(() -> assertThat(http.get(url).status()).isEqualTo(200));
                Weft.sleep(ofMillis(400));
            }
        });
    }

    @Test
    void pingIsAnsweredAndAnAbandonedStreamIsCancelled() throws Exception {
        CountDownLatch cancelled = new CountDownLatch(1);
        String url = server.play(visit -> {
            visit.stream().connection().write(FrameServer.PING, 0, 0, "anybody?".getBytes(ISO_8859_1));
            visit.send("HTTP/1.1 200 OK\r\n\r\n");
            visit.awaitHangUp();
            cancelled.countDown();
        });
        withFetcher(http -> {
            http.stream(url, (head, _) -> head.status());
            cancelled.await();
        });
        assertThat(server.visits.getFirst().stream().connection().pongs).containsExactly("anybody?");
    }

    @Test
    void headersThatOnlyHttp1KnowsAreLeftOut() throws Exception {
        builder.header("Connection", "keep-alive").header("TE", "gzip").header("X-Kept", "Yes");
        get(server.url("/a"));
        assertThat(server.visits.getFirst().headers())
                .doesNotContainKeys("connection", "te")
                .containsEntry("x-kept", "Yes");
    }

    @Test
    void readersThatStallAreSentOnlySoMuchAhead() throws Exception {
        int readers = 64;
        long readFirst = 1 << 20;
        builder.concurrency(readers).perHost(readers);
        AtomicLong sent = new AtomicLong();
        String url = server.play(visit -> {
            visit.stream().headers(false, ":status", "200");
            for (int i = 0; i < 1000; i++) {
                visit.stream().data(BODY, false);
                sent.addAndGet(BODY.length());
            }
        });
        CountDownLatch stalled = new CountDownLatch(readers);
        Semaphore counted = new Semaphore(0);
        withFetcher(http -> {
            for (int i = 0; i < readers; i++) {
                Weft.spawn(() -> http.stream(url, (_, body) -> {
                    body.skipNBytes(readFirst);
                    stalled.countDown();
                    counted.acquireUninterruptibly();
                    return true;
                }));
            }
            stalled.await();
            long before;
            do {
                before = sent.get();
                Weft.sleep(ofMillis(200));
            } while (sent.get() > before);
            counted.release(readers);
            assertThat(before - readers * readFirst).isLessThan(40 << 20);
        });
    }
}
