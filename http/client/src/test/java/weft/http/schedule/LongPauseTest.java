package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.reply;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetched;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class LongPauseTest extends FetcherFixture {
    @AutoClose
    final ScriptedServer other = new ScriptedServer("127.0.0.2");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Retry-After: 3600",
                "Retry-After: 99999999999999999999999",
                "Retry-After: Sat, 01 Jan 2000 01:00:00 GMT\r\nDate: Sat, 01 Jan 2000 00:00:00 GMT"
            })
    void hostIsLeftAloneAndItsOtherUrlsEndAtOnce(String headers) throws Exception {
        builder.retries(2).perHost(1).delay(Duration.ofHours(1));
        List<String> urls = new ArrayList<>(Collections.nCopies(30, server.answer(reply("429 Slow", "", headers))));
        urls.add(other.url("/"));
        List<String> endings = new ArrayList<>();
        withFetcher(http -> {
            for (Fetched each : http.fetchAll(urls)) {
                endings.add(
                        each.error().isPresent()
                                ? each.error().get().code() + " "
                                        + each.error().get().getMessage().matches(".* until 2.*Z.*")
                                : "status " + each.response().status());
            }
        });
        assertThat(endings).hasSize(31).containsOnly("status 429", "status 200", "deferred true");
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void requestThatWaitsOutAShortPauseEndsAtALongOne() throws Exception {
        Semaphore resting = new Semaphore(0);
        String slow = server.play(visit -> {
            resting.acquire();
            visit.send(reply("503 Busy", "", "Retry-After: 3600"));
        });
        String brief = server.answer(reply("503 Busy", "", "Retry-After: 299"));
        withFetcher(http -> {
            Weft.spawn(() -> http.get(slow));
            Weft.schedule();
            http.get(brief);
            resting.release();
            assertThatThrownBy(() -> http.get(brief)).hasFieldOrPropertyWithValue("code", Code.DEFERRED);
        });
        assertThat(server.visits).hasSize(2);
    }
}
