package weft.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class RequestTest extends FetcherFixture {
    @AutoClose
    private final ScriptedServer other = new ScriptedServer("127.0.0.2");

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 3_000_000})
    void bodyAndHeadersArrive(int size) throws Exception {
        String body = "x".repeat(size);
        withFetcher(http -> http.send(
                Request.of("patch", server.url("/")).header("Accept", "é").body("text/x", body)));
        ScriptedServer.Visit visit = server.visits.getFirst();
        assertThat(visit.method() + visit.body()).isEqualTo("PATCH" + body);
        assertThat(visit.headers()).containsEntry("content-type", "text/x").containsEntry("accept", "Ã©");
    }

    @ParameterizedTest
    @CsvSource({
        "POST, 301, GET",
        "POST, 302, GET",
        "PUT, 302, PUT",
        "PUT, 303, GET",
        "POST, 307, POST",
        "POST, 308, POST"
    })
    void redirectChangesTheMethodAsInABrowser(String method, String status, String then) throws Exception {
        String url = server.answer(reply(status + " Moved", "", "Location: " + other.url("/")));
        withFetcher(http -> http.send(Request.of(method, url).body("text/x", "egg")));
        ScriptedServer.Visit visit = other.visits.getFirst();
        assertThat(visit.method()).isEqualTo(then);
        assertThat(visit.body() + visit.headers().get("content-type"))
                .isEqualTo(then.equals("GET") ? "null" : "eggtext/x");
    }

    @Test
    void postIsNeverSentTwice() throws Exception {
        builder.retries(2);
        withFetcher(http -> {
            assertThat(http.send(Request.of("POST", server.answer(reply("503 Busy", ""))))
                            .status())
                    .isEqualTo(503);
            assertThatThrownBy(() -> http.send(Request.of("POST", server.answerAndHangUp(""))))
                    .hasFieldOrPropertyWithValue("code", Code.CONNECT);
        });
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void headHasNoBodyWhateverItsHeadersSay() throws Exception {
        builder.maxBodySize(10);
        String url = server.answer("HTTP/1.1 200 OK\r\nContent-Length: 99\r\nContent-Encoding: gzip\r\n\r\n");
        withFetcher(
                http -> assertThat(http.send(Request.of("HEAD", url)).bytes()).isEmpty());
    }

    @Test
    void textCannotBreakOutOfItsHeader() {
        Request request = Request.get("x");
        assertThatThrownBy(() -> request.header("X-Key", "hunter2\r\nX: y")).hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> request.header("X: y", "z")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> request.header("Content-Length", "1")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Request.of("GET / HTTP/1.1", "x")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void secretHeadersStayInTheirOriginAndDoNotComeBack() throws Exception {
        builder.header("X-Key", "k").header("Accept-Language", "da").headerHosts("*");
        String back = other.answer(redirect(server.url("/back")));
        String url = server.answer(redirect(server.answer(redirect(back))));
        withFetcher(http -> http.send(Request.get(url).header("Cookie", "c=1")));
        assertThat(server.header("x-key")).containsExactly("k", "k", "-");
        assertThat(server.header("cookie")).containsExactly("c=1", "c=1", "-");
        assertThat(other.visits.getFirst().headers())
                .containsEntry("accept-language", "da")
                .doesNotContainKeys("x-key", "cookie");
    }

    @Test
    void secretHeaderBlocksEveryHostButTheFirst() throws Exception {
        builder.header("Authorization", "Bearer t");
        withFetcher(http -> {
            assertThat(http.get(server.url("/")).status()).isEqualTo(200);
            assertThatThrownBy(() -> http.get(other.url("/")))
                    .hasFieldOrPropertyWithValue("code", Code.BLOCKED)
                    .hasMessageContaining("as a header host");
        });
        assertThat(other.visits).isEmpty();
    }

    @Test
    void rangeAsksForNoCoding() throws Exception {
        withFetcher(http -> http.send(
                Request.get(server.url("/")).header("Range", "bytes=5-").header("Host", "virtual")));
        assertThat(server.visits.getFirst().headers())
                .containsEntry("accept-encoding", "identity")
                .containsEntry("host", "virtual");
    }

    @Test
    void stepSeesEachAttemptAndAWireStepEachHop() throws Exception {
        List<String> events = new ArrayList<>();
        builder.step((call, rest) -> rest.send(call.with(call.request().header("X-Key", "k"))));
        builder.wireStep((call, rest) -> {
            Reply reply = rest.send(call);
            events.add(reply.status() + " " + call.request().headers().get("x-key"));
            return reply;
        });
        assertThat(get(server.answer(redirect(other.url("/end")))).text()).isEqualTo("/end");
        assertThat(events).containsExactly("302 [k]", "200 null");
    }

    @Test
    void stepCanAnswerByItself() throws Exception {
        builder.step((_, _) -> Reply.of(203, Map.of("X-From", List.of("cache")), "kept".getBytes(UTF_8)));
        Response response = get(server.url("/"));
        assertThat(response.text() + response.status() + response.header("x-from"))
                .isEqualTo("kept203Optional[cache]");
        assertThat(server.visits).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n"})
    void exceptionRaisedInAFetchComesOutAsItIs(String start) throws Exception {
        IOException raised = new IOException();
        String url = server.play(visit -> {
            visit.send(start);
            visit.awaitHangUp();
        });
        withFetcher(http -> {
            Tasklet<Throwable> fetch = Weft.spawn(() -> catchThrowable(() -> http.get(url)));
            Weft.sleep(ofMillis(300));
            fetch.raise(raised);
            assertThat(fetch.join()).isSameAs(raised);
        });
    }

    @Test
    void stepThatIsKilledOrDropsItsReplyKeepsNoSlot() throws Exception {
        builder.perHost(1).step((call, rest) -> {
            rest.send(call);
            if (call.url().endsWith("kill")) {
                Weft.current().kill();
                Weft.schedule();
            }
            return Reply.of(204, Map.of(), new byte[0]);
        });
        withFetcher(http -> {
            Weft.spawn(() -> http.get(server.url("/kill"))).awaitEnd();
            assertThat(List.of(
                            http.get(server.url("/")).status(),
                            http.get(server.url("/")).status()))
                    .containsOnly(204);
        });
    }

    @Test
    void bodyDoesNotWaitForAContinue() throws Exception {
        withFetcher(http -> http.send(Request.of("POST", server.url("/"))
                .header("Expect", "100-continue")
                .body("a/b", "egg")));
        assertThat(server.visits.getFirst().body()).isEqualTo("egg");
    }

    @Test
    void answerThatComesBeforeTheBodyIsSentIsNotLost() throws Exception {
        try (ServerSocket impatient = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                try (Socket client = impatient.accept()) {
                    client.getInputStream().skipNBytes(500_000);
                    client.getOutputStream().write(reply("413 Too Large", "no").getBytes(UTF_8));
                    return null;
                }
            }));
            Request upload = Request.of("POST", "http://127.0.0.1:" + impatient.getLocalPort())
                    .body("a/b", new byte[30 << 20]);
            withFetcher(http -> assertThat(http.send(upload).status()).isEqualTo(413));
        }
    }

    @Test
    void requestWithoutSecretsGoesToAnyHostAndCarriesNone() throws Exception {
        builder.header("X-Key", "secret").header("From", "me@example.com").headerHosts("other.test");
        withFetcher(http -> http.send(Request.get(server.url("/")).withoutSecrets()));
        assertThat(server.header("x-key")).containsExactly("-");
        assertThat(server.header("from")).containsExactly("me@example.com");
    }

    @Test
    void publicOnlyRequestReachesNoLocalServer() throws Exception {
        withFetcher(http -> {
            http.get(server.url("/first"));
            assertThatThrownBy(
                            () -> http.send(Request.get(server.url("/second")).publicOnly()))
                    .hasMessageContaining("local or private");
        });
        assertThat(server.visits).hasSize(1);
    }
}
