package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.CommandFixture.assertRefused;
import static weft.it.NotingServer.reply;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

/** The next run puts right what went wrong, and asks for nothing else again. */
class MendingTest extends CommandFixture {
    @Test
    void onlyRowsThatFailedMayBeMended() throws Exception {
        try (NotingServer site = new NotingServer(
                exchange -> reply(exchange, exchange.getRequestURI().getPath().equals("/typo") ? 404 : 200))) {
            String url = site.url();
            assertRefused(
                    resume(url + "/a", url + "/typo", "htp://c"),
                    1,
                    "Mend those rows in the list, then run again with --resume");
            site.targets.clear();
            assertRefused(resume(url + "/other", url + "/b", url + "/c"), 2, "its row 1 is not the one");
            assertThat(resume(url + "/a", url + "/b", url + "/c").status()).isZero();
            assertThat(site.targets).containsExactlyInAnyOrder("/b", "/c");
            assertThat(records(Files.readString(folder.resolve("records"))))
                    .map(record -> record.get("input").asText())
                    .containsExactly(url + "/a", url + "/b", url + "/c");
        }
    }

    @Test
    void anotherBodyResumesOnlyWhereRowsFailed() throws Exception {
        List<String> bodies = new CopyOnWriteArrayList<>();
        try (NotingServer api = new NotingServer(exchange -> {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            reply(exchange, bodies.getLast().contains("wrong") ? 400 : 201);
        })) {
            assertThat(post(api, "{\"wrong\":1}").status()).isOne();
            assertThat(post(api, "{\"right\":1}").status()).isZero();
            assertRefused(post(api, "{\"other\":1}"), 2, "another body");
        }
        assertThat(bodies).containsExactly("{\"wrong\":1}", "{\"right\":1}");
    }

    @Test
    void hostThatRefusesMostPostsForAWhileGetsEachRowOnce() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        List<String> handled = new CopyOnWriteArrayList<>();
        try (NotingServer api = new NotingServer(exchange -> {
            boolean refused = requests.incrementAndGet() <= 16 && requests.get() % 4 != 0;
            if (!refused) {
                handled.add(exchange.getRequestURI().getPath());
            }
            reply(exchange, refused ? 429 : 201);
        })) {
            Files.write(
                    folder.resolve("list"),
                    IntStream.range(0, 12)
                            .mapToObj(row -> api.url() + "/" + row)
                            .toList());
            assertThat(column(fetch("-i", file("list"), "--json", "{}"), "/status"))
                    .containsOnly("201");
        }
        assertThat(handled).hasSize(12).doesNotHaveDuplicates();
    }

    private Program resume(String... urls) throws Exception {
        Files.write(folder.resolve("list"), List.of(urls));
        return fetch("-i", file("list"), "-o", file("records"), "--resume");
    }

    private Program post(NotingServer api, String json) throws Exception {
        return fetch("--json", json, api.url(), "-o", file("records"), "--resume");
    }
}
