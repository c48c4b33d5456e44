package weft.http.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.reply;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Results;
import weft.http.ServerEvent;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Transport;

@ParameterizedClass
@EnumSource(names = {"PLAIN", "HTTP2"})
class EventsTest extends FetcherFixture {
    private static final String HEAD =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\nTransfer-Encoding: chunked\r\n\r\n";
    private static final String END = "0\r\n\r\n";
    private static final String NO_MORE = "HTTP/1.1 204 No Content\r\nContent-Length: 0\r\n\r\n";

    EventsTest(Transport transport) {
        super(transport);
    }

    private static String chunk(String text) {
        String bytes = new String(text.getBytes(UTF_8), ISO_8859_1);
        return Integer.toHexString(bytes.length()) + "\r\n" + bytes + "\r\n";
    }

    /** Each is the answer to one request, and a stream without its end breaks off. */
    private String inTurn(String... answers) {
        return server.play(visit -> {
            String answer = answers[Math.min(server.visits.size(), answers.length) - 1];
            visit.send(answer);
            if (answer.startsWith(HEAD) && !answer.endsWith(END)) {
                visit.hangUp();
            }
        });
    }

    private String endless() {
        return server.play(visit -> {
            visit.send(HEAD + chunk("data: one\n\n"));
            visit.awaitHangUp();
        });
    }

    private List<ServerEvent> all(Request request) throws Exception {
        List<ServerEvent> events = new ArrayList<>();
        withFetcher(http -> http.events(request).forEach(events::add));
        return events;
    }

    @Test
    void eventsAreReadByTheStandardsRules() throws Exception {
        String stream =
                "\uFEFFdata:é\r\ndata\rdata:  two\n\n: note\nevent: lost\n\nid: 7\nevent: tick\nodd: x\ndata: a:b\n\nid: \0\ndata:\n\ndata: unfinished\n";
        assertThat(all(Request.of("POST", inTurn(HEAD + chunk(stream) + END))))
                .containsExactly(
                        new ServerEvent("message", "é\n\n two", "", false),
                        new ServerEvent("tick", "a:b", "7", false),
                        new ServerEvent("message", "", "7", false));
        assertThat(server.header("accept")).containsExactly("text/event-stream");
    }

    @Test
    void nothingOnTheWayIsAskedToHoldEventsBack() throws Exception {
        all(Request.get(inTurn(NO_MORE)));
        all(Request.get(inTurn(NO_MORE)).header("Accept-Encoding", "gzip").header("Cache-Control", "no-store"));
        assertThat(server.header("accept-encoding")).containsExactly("identity", "gzip");
        assertThat(server.header("cache-control")).containsExactly("no-cache", "no-store");
    }

    @Test
    void idMayHaveATabAndARetryThatIsCutOffDoesNotCount() throws Exception {
        String first = HEAD + chunk("retry: 1\nid: a\tb\ndata: one\n\nretry: 999999999") + END;
        assertThat(all(Request.get(inTurn(first, NO_MORE)))).hasSize(1);
        assertThat(server.header("last-event-id")).containsExactly("-", "a\tb");
    }

    @Test
    void reconnectsFromTheLastWholeEventAndSaysSo() throws Exception {
        String url = inTurn(
                HEAD + chunk("retry: 1\nid: 1\ndata: a\n\nid: 2\ndata: cut"),
                reply("503 Busy", ""),
                HEAD + chunk("id: 2\ndata: b\n\ndata: c\n\n") + END,
                NO_MORE);
        assertThat(all(Request.get(url)))
                .containsExactly(
                        new ServerEvent("message", "a", "1", false),
                        new ServerEvent("message", "b", "2", true),
                        new ServerEvent("message", "c", "2", false));
        assertThat(server.header("last-event-id")).containsExactly("-", "1", "1", "2");
    }

    @Test
    void refusalEndsTheLoopWithItsStatus() {
        String url = inTurn(HEAD + chunk("retry: 1\n\n") + END, reply("401 Who", ""));
        assertThatThrownBy(() -> all(Request.get(url)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("status 401");
    }

    @Test
    void pageThatIsNoEventStreamIsAnError() {
        assertThatThrownBy(() -> all(Request.get(server.url("/")))).hasFieldOrPropertyWithValue("code", Code.PROTOCOL);
    }

    @Test
    void brokenPostIsAnErrorAndIsNotSentAgain() {
        assertThatThrownBy(() -> all(Request.of("POST", inTurn(HEAD + chunk("data: a\n\n")))))
                .cause()
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED);
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void handlerNeverSeesAnEventStreamTwice() throws Exception {
        builder.retries(2);
        String url = inTurn(HEAD + chunk("data: a\n\n"));
        withFetcher(http -> assertThatThrownBy(() -> http.stream(url, (_, body) -> body.readAllBytes()))
                .hasFieldOrPropertyWithValue("code", Code.TRUNCATED));
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void eventThatNeverEndsIsRefused() {
        String url = inTurn(HEAD + chunk("data: " + "x".repeat(17 << 20)));
        assertThatThrownBy(() -> all(Request.get(url))).cause().hasFieldOrPropertyWithValue("code", Code.TOO_LARGE);
    }

    @Test
    void streamsTakeNoSlotAndAnyThreadEndsTheirLoop() throws Exception {
        String url = endless();
        try (Fetcher http = builder.perHost(1).build();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Results<ServerEvent> events = http.events(url);
            assertThat(events.iterator().next().data()).isEqualTo("one");
            Future<Boolean> more = threads.submit(events.iterator()::hasNext);
            assertThat(threads.submit(() -> http.get(server.url("/other")).text())
                            .get())
                    .isEqualTo("/other");
            events.close();
            assertThat(more.get()).isFalse();
        }
    }

    @Test
    void abortSignalOutlivesAReconnection() throws Exception {
        String url = inTurn(HEAD + chunk("retry: 1\ndata: a\n\n") + END);
        CompletableFuture<Boolean> signal = new CompletableFuture<>();
        withFetcher(http -> {
            Iterator<ServerEvent> events =
                    http.events(Request.get(url).abortOn(signal)).iterator();
            assertThat(List.of(events.next(), events.next()))
                    .map(ServerEvent::data)
                    .containsExactly("a", "a");
            signal.complete(true);
            assertThatThrownBy(events::next).isInstanceOf(CancellationException.class);
        });
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void callersLastEventIdIsWhereTheStreamStands() throws Exception {
        Request request = Request.get(inTurn(HEAD + chunk("retry: 1\ndata: a\n\n") + END, NO_MORE));
        assertThat(all(request.header("Last-Event-ID", "7")))
                .map(ServerEvent::id)
                .containsExactly("7");
        assertThat(server.header("last-event-id")).containsExactly("7", "7");
    }
}
