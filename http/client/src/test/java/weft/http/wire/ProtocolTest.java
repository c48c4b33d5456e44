package weft.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Request;
import weft.http.Response;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Transport;

@ParameterizedClass
@EnumSource(Transport.class)
class ProtocolTest extends FetcherFixture {
    private static final String OK = "HTTP/1.1 200 OK\r\n";

    ProtocolTest(Transport transport) {
        super(transport);
    }

    static Stream<String> quirkyButWhole() {
        return Stream.of(
                ok("weft"),
                OK + "Transfer-Encoding: chunked\r\n\r\n2\r\nwe\r\n2\r\nft\r\n0\r\n\r\n",
                OK + "Connection: close\r\n\r\nweft",
                "HTTP/1.0 200 OK\n\nweft",
                reply("200", "weft"),
                ok("weft", "Content-Length: 4"),
                OK + "Content-Length: 4, 4\r\n\r\nweft",
                OK + "Content-Length: many\r\n\r\nweft",
                OK
                        + "Content-Length: 99\r\nTransfer-Encoding: Chunked\r\nTransfer-Encoding: chunked\r\n\r\n4;a=b\r\nweft\r\n0\r\nX: y\r\n\r\n",
                OK + "Transfer-Encoding: chunked\r\n\r\n4 \r\nweft\r\n0\r\n\r\n",
                OK + "Transfer-Encoding: chunked\n\n4\nweft\n0\n\n",
                ok("weft", "Transfer-Encoding: identity"),
                ok("weft", "Bad Name: x", "no colon", ": no name", "Spaced : x", "X-Bell: \007\0", "Host: a b"),
                OK + "Transfer-Encoding: chunked\r\n\r\n4\r\nweft\r\n0\r\nbare\r\n\r\n",
                ok("weft") + "and more",
                ok("weft", "X-Padded:   both ends \t", "X-Empty:", "Keep-Alive: timeout=5", "Upgrade: h2,h2c"),
                OK + "Content-Length:  4 \r\n\r\nweft",
                "\r\n" + ok("weft").replace("HTTP/1.1 ", "http/1.7   "),
                ok("weft", "X-Note: one\r\n two"),
                ok("weft", "X-Long: " + "a".repeat(100_000)),
                "HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + ok("weft"),
                "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 199 Odd\r\n\r\n" + ok("weft"));
    }

    static Stream<Arguments> broken() {
        return Stream.of(
                Arguments.of(Code.CONNECT, ""),
                Arguments.of(Code.PROTOCOL, "220 mail ready\r\nX: y\r\n\r\n"),
                Arguments.of(Code.PROTOCOL, ok("weft", "Content-Length: 3")),
                Arguments.of(Code.PROTOCOL, ok("weft", "Content-Length: 99999999999999999999")),
                Arguments.of(Code.PROTOCOL, ok("weft", "X-Endless: " + "a".repeat(300_000))),
                Arguments.of(Code.PROTOCOL, ok("weft", "a: b\r\n".repeat(5000) + "a: b")),
                Arguments.of(Code.TRUNCATED, OK + "Content-Length: 10\r\n\r\nweft"),
                Arguments.of(Code.TRUNCATED, OK + "Transfer-Encoding: chunked\r\n\r\n4\r\nweft\r\n"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("quirkyButWhole")
    void putsUpWithWhatBrowsersDo(String answer) throws Exception {
        Response response = get(server.answerAndHangUp(answer));
        assertThat(response.status()).isEqualTo(200);
        assertThat(response.text()).isEqualTo("weft");
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("broken")
    void brokenAnswerIsNeverASuccess(Code code, String answer) {
        assertThat(failure(server.answerAndHangUp(answer)).code()).isEqualTo(code);
    }

    @Test
    void resetIsNotTheEndOfABodyThatEndsAtClose() throws Exception {
        CountDownLatch headSeen = new CountDownLatch(1);
        String url = server.play(visit -> {
            visit.send(OK + "\r\nhalf");
            headSeen.await();
            visit.reset();
        });
        withFetcher(http -> assertThatThrownBy(() -> http.stream(url, (_, body) -> {
                    headSeen.countDown();
                    return body.readAllBytes();
                }))
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Encoding", "Content-Type", "Connection", "Retry-After", "Set-Cookie", "Location"})
    void oddValueInAHeaderThatIsParsedSpoilsNothing(String name) throws Exception {
        builder.retries(1).perHost(1).idleTimeout(ofSeconds(5));
        List<String> values = List.of("", "\"x", "a; b = c", "a, \"b", "a, b; c = d", ",", "x; charset=\"", "-1", "ÿ");
        withFetcher(http -> {
            for (String value : values) {
                String status = name.equals("Retry-After") ? "503 Busy" : "200 OK";
                assertThat(http.get(server.answer(reply(status, "weft", name + ": " + value)))
                                .text())
                        .as(value)
                        .isEqualTo("weft");
            }
        });
    }

    @Test
    void handlerMayHaveItsBodyReadOffTheHubButOnlyWhileItRuns() throws Exception {
        String url = server.answer(ok("x".repeat(1_000_000)));
        withFetcher(http -> {
            assertThat(http.<byte[]>stream(url, (_, body) -> Weft.offload(() -> body.readAllBytes())))
                    .hasSize(1_000_000);
            assertThatThrownBy(http.<InputStream>stream(url, (_, body) -> body)::read)
                    .hasMessage("The response is closed");
        });
    }

    @Test
    void headersArriveTidied() throws Exception {
        Response response = get(server.answer(ok("", "X-Padded:  a b \t", "X-Bell: a\007b", "Bad Name: x", "X-É: x")));
        assertThat(response.headers())
                .containsOnly(
                        entry("content-length", List.of("0")),
                        entry("x-padded", List.of("a b")),
                        entry("x-bell", List.of("a b")));
    }

    @ParameterizedTest
    @CsvSource({"HEAD, 200 OK", "GET, 204 No Content", "GET, 304 Not Modified"})
    void lengthOfAResponseThatHasNoBodyIsNotWaitedFor(String method, String status) throws Exception {
        String url = server.play(visit -> {
            visit.send("HTTP/1.1 " + status + "\r\nContent-Length: 99\r\n\r\n");
            if (visit.stream() != null) {
                visit.stream().data("", true);
            }
        });
        withFetcher(http -> {
            assertThat(http.send(Request.of(method, url)).bytes()).isEmpty();
            assertThat(http.get(server.url("/next")).text()).isEqualTo("/next");
        });
        assertThat(server.connections).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 2\r\n\r\nok", "Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n"})
    void reasonInAnotherScriptIsNoFault(String rest) throws Exception {
        String reason = new String("Успешно".getBytes(UTF_8), ISO_8859_1);
        assertThat(get(server.answer("HTTP/1.1 200 " + reason + "\r\n" + rest)).text())
                .isEqualTo("ok");
    }

    @ParameterizedTest
    @ValueSource(ints = {5000, 20_000})
    void largeRequestArrivesWhole(int repeats) throws Exception {
        String body = "0123456789".repeat(100_000);
        String value = "é~".repeat(repeats);
        withFetcher(http -> http.send(
                Request.of("PUT", server.url("/a")).header("X-Large", value).body("text/plain", body)));
        assertThat(server.visits.getFirst().body().equals(body)).isTrue();
        assertThat(server.header("x-large")).containsExactly("Ã©~".repeat(repeats));
        assertThat(server.visits.getFirst().stream() != null)
                .isEqualTo(transport == Transport.HTTP2 && repeats == 5000);
    }

    @Test
    void errorStatusIsAResponse() throws Exception {
        Response response = get(server.answer(reply("401 Unauthorized", "no", "X-A: 1", "x-a: Two")));
        assertThat(response.status()).isEqualTo(401);
        assertThat(response.text()).isEqualTo("no");
        assertThat(response.headers()).containsEntry("x-a", List.of("1", "Two"));
    }

    @Test
    void textIsInTheDeclaredCharset() throws Exception {
        assertThat(get(server.answer(ok("café", "Content-Type: text/plain; charset=ISO-8859-1")))
                        .text())
                .isEqualTo("café");
        assertThat(get(server.answer(ok("cafÃ©", "Content-Type: text/plain; charset=no such")))
                        .text())
                .isEqualTo("café");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/90%+off%20now",
                "/%",
                "/%u12/%E9",
                "/%E9",
                "/a/%2e%2E;/b",
                "/%2F/%5c/|",
                "//a/b",
                "/s?q=a|b&f[]=%",
                "/a;b=c/?"
            })
    void targetGoesOutAsItIs(String target) throws Exception {
        assertThat(get(server.url(target)).text()).isEqualTo(target);
    }

    @Test
    void longestUrlCanBeSent() throws Exception {
        String target = "/" + "a".repeat(65_000);
        assertThat(get(server.url(target)).text()).isEqualTo(target);
    }

    @Test
    void largeBodyArrivesWhole() throws Exception {
        byte[] body = new byte[10_000_000];
        new Random(1).nextBytes(body);
        assertThat(Arrays.mismatch(
                        get(server.answer(ok(new String(body, ISO_8859_1)))).bytes(), body))
                .isEqualTo(-1);
    }

    @Test
    void invalidUrlIsAnErrorWithNoAttempt() {
        FetchException failure = failure("http://user:secret@/");
        assertThat(failure.code()).isEqualTo(Code.INVALID_URL);
        assertThat(failure.trail().attempts()).isZero();
        assertThat(failure).hasMessageNotContaining("secret");
    }

    @Test
    void answerCutAtAnyByteIsTruncated() throws Exception {
        withFetcher(http -> {
            for (String whole : List.of(ok("weft"), OK + "Transfer-Encoding: chunked\r\n\r\n4\r\nweft\r\n0")) {
                for (int length = 1; length < whole.length(); length++) {
                    String url = server.answerAndHangUp(whole.substring(0, length));
                    // Over HTTP/2 a head comes whole or not at all.
                    boolean unanswered = transport == Transport.HTTP2 && length < whole.indexOf("\r\n\r\n") + 4;
                    assertThatThrownBy(() -> http.get(url))
                            .as(whole.substring(0, length))
                            .hasFieldOrPropertyWithValue("code", unanswered ? Code.CONNECT : Code.TRUNCATED);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"Charset=ISO-8859-1", "a=b;CHARSET=\"latin1\""})
    void charsetIsFoundInAnyLetterCase(String parameters) throws Exception {
        assertThat(get(server.answer(ok("é", "Content-Type: text/html; " + parameters)))
                        .text())
                .isEqualTo("é");
    }

    @Test
    void junkLeftOnAKeptConnectionCostsNoAttempt() throws Exception {
        String url = server.play(
                visit -> visit.send(visit.nthOnConnection() == 1 ? ok("weft") : "late junk\r\nX: y\r\n\r\n"));
        withFetcher(
                http -> assertThat(http.get(url).text() + http.get(url).text()).isEqualTo("weftweft"));
    }
}
