package weft.http.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.Response;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class RetryTest extends FetcherFixture {
    private String firstThenOk(ScriptedServer.Script first) {
        builder.retries(2);
        return server.play(visit -> {
            if (server.visits.size() == 1) {
                first.answer(visit);
            } else {
                visit.send(ok("second"));
            }
        });
    }

    @Test
    void passingStatusIsTriedAgain() throws Exception {
        Response response = get(firstThenOk(visit -> visit.send(reply("503 Busy", ""))));
        assertThat(response.text()).isEqualTo("second");
        assertThat(response.trail().attempts()).isEqualTo(2);
    }

    @Test
    void bodyThatBreaksOffIsFetchedAfresh() throws Exception {
        String url = firstThenOk(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nfirst");
            visit.socket().close();
        });
        assertThat(get(url).text()).isEqualTo("second");
    }

    @Test
    void longRetryAfterIsRecordedInstead() throws Exception {
        assertThat(get(firstThenOk(visit -> visit.send(reply("429 Slow", "", "Retry-After: 301"))))
                        .status())
                .isEqualTo(429);
    }

    @Test
    void lastAttemptsAnswerIsTheResult() throws Exception {
        builder.retries(1);
        assertThat(get(server.answer(reply("500 Oops", "sorry"))).text()).isEqualTo("sorry");
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void closeEndsThePauseBeforeARetry() throws Exception {
        String url = firstThenOk(visit -> visit.send(reply("503 Busy", "", "Retry-After: 299", "Connection: close")));
        withFetcher(http -> {
            Weft.spawn(() -> assertThatThrownBy(() -> http.get(url)).hasMessage("The fetcher is closed"));
            server.hangUps.acquire();
            http.close();
        });
    }

    @Test
    void lastingErrorIsNotTriedAgain() throws Exception {
        assertThat(get(firstThenOk(visit -> visit.send(reply("404 Gone", "")))).status())
                .isEqualTo(404);
    }
}
