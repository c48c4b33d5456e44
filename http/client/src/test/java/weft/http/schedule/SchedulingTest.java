package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.on;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.Fetched;
import weft.http.Results;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class SchedulingTest extends FetcherFixture {
    @ParameterizedTest
    @ValueSource(ints = {100, 30_000})
    void stuckHostAtTheTopHoldsUpNoOther(int stuckRows) throws Exception {
        builder.lookAhead(100_000);
        String stuck = on("slow", server.play(ScriptedServer.Visit::awaitHangUp));
        List<String> urls = new ArrayList<>(Collections.nCopies(stuckRows, stuck));
        urls.add(server.url("/last"));
        withFetcher(http -> {
            try (Results<Fetched> results = http.fetchAll(urls)) {
                Fetched first = results.iterator().next();
                assertThat(first.index() + first.response().text()).isEqualTo(stuckRows + "/last");
            }
        });
    }

    @Test
    void hostsTakeTurnsEvenWhenOneCouldFillEverySlot() throws Exception {
        builder.concurrency(2);
        List<String> urls = Stream.of("a", "b", "c")
                .flatMap(host -> Collections.nCopies(100, on(host, server.url("/"))).stream())
                .toList();
        withFetcher(http -> assertThat(http.fetchAll(urls)).hasSize(300));
        assertThat(Set.copyOf(server.header("host").subList(0, 40))).hasSize(3);
    }

    @Test
    void badRowsAreResultsToo() throws Exception {
        withFetcher(http -> assertThat(http.fetchAll(List.of("no url")))
                .map(each -> each.error().orElseThrow().code())
                .containsExactly(Code.INVALID_URL));
    }

    @Test
    void redirectsCountAgainstTheHostThatTheyGoTo() throws Exception {
        builder.perHost(1);
        CyclicBarrier together = new CyclicBarrier(4);
        String target = server.play(visit -> {
            together.await();
            visit.send(ok(""));
        });
        List<String> urls = IntStream.range(0, 4)
                .mapToObj(i -> on("short", server.answer(redirect(on("far" + i, target)))))
                .toList();
        withFetcher(http -> assertThat(http.fetchAll(urls))
                .hasSize(4)
                .allMatch(each -> each.error().isEmpty()));
    }

    @Test
    void retryAfterPausesItsHostAlone() throws Exception {
        builder.concurrency(1);
        withFetcher(http -> {
            assertThat(http.get(server.answer(reply("429 Slow", "", "Retry-After: 200")))
                            .status())
                    .isEqualTo(429);
            Weft.spawnDaemon(() -> http.get(server.url("/paused")));
            Weft.schedule();
            http.get(on("other", server.url("/free")));
        });
        assertThat(server.visits).map(ScriptedServer.Visit::target).containsExactly("/0", "/free");
    }
}
