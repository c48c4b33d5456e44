package weft.crawl.db;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlDatabase;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Page;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/**
 * Weft wrote both databases when its format was version 1, with {@code --exclude logout --depth 1 --follow-repeats}
 * and then {@code --refresh}. By then each page had become what its name says. Here {@link #site} is the proxy.
 */
class CrawlMigrationTest extends CrawlFixture {
    @BeforeEach
    void restoreVersion1() throws Exception {
        backend.restore(location, "version1");
        site.otherwise = target -> target.endsWith("/robots.txt") ? WebSite.status(404) : html("<title>new</title>");
    }

    @Test
    void statusAndExportLeaveOutWhatHasGoneAndChangeNothing() throws Exception {
        String before = contents();
        assertThat(pages()).extracting(Page::title).containsExactlyInAnyOrder("home", "kept", "down");
        assertThat(status().pages()).isEqualTo(3);
        assertThat(counts(status().errors())).containsOnlyKeys("404", "410", "500");
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void statusReadsTheLogOfAKilledCrawlAndLeavesIt() throws Exception {
        String change = "UPDATE page SET title = 'last' WHERE title = 'kept'";
        if (backend == Backend.SQLITE) {
            String live = location;
            location = live + ".killed";
            try (Connection crawler = DriverManager.getConnection(
                            "jdbc:sqlite:" + Path.of(live).toUri());
                    Statement statement = crawler.createStatement()) {
                statement.execute(change);
                for (String suffix : List.of("", "-wal", "-shm")) {
                    Files.copy(Path.of(live + suffix), Path.of(location + suffix));
                }
            }
        } else {
            backend.execute(location, change);
        }
        String before = contents();
        for (int i = 0; i < 2; i++) {
            assertThat(pages()).extracting(Page::title).containsExactlyInAnyOrder("home", "last", "down");
        }
        assertThat(contents().equals(before)).isTrue();
    }

    @Test
    void conversionThatIsKilledLeavesVersion1() throws Exception {
        List<String> before = everyRow();
        KilledConversion.in(this);
        assertThat(backend.execute(location, "SELECT count(*) FROM rule")).isEqualTo("4");
        assertThat(pages()).extracting(Page::title).containsExactlyInAnyOrder("home", "kept", "down");
        assertThat(everyRow()).isEqualTo(before);
        assertThat(run(throughProxy()).pages()).isEqualTo(4);
        assertThat(everyRow()).containsAll(before);
    }

    @Test
    void nextRunKeepsPagesAndRulesAndFetchesOnlyTheWwwLink() throws Exception {
        assertThat(run(throughProxy()).pages()).isEqualTo(4);
        assertThat(site.takeTargets()).containsExactly("http://www.site.test/robots.txt", "http://www.site.test/w");
        assertThat(pages()).extracting(Page::title).containsExactlyInAnyOrder("home", "kept", "down", "new");
        assertThat(backend.execute(location, "SELECT count(*) FROM page WHERE gone IS NOT NULL AND bytes > 0"))
                .isEqualTo("5");
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            assertThat(database.settings())
                    .contains(
                            entry("exclude", List.of("logout")),
                            entry("depth", List.of("1")),
                            entry("follow-repeats", List.of("true")));
        }
    }

    @Test
    void whatVersion1LeftOutOrLostIsTakenUp() throws Exception {
        run(throughProxy()
                .seeds("http://other.test/x")
                .addSeeds()
                .clear("depth")
                .refresh());
        assertThat(stored())
                .contains(
                        "http://other.test/", "http://site.test/deep", "http://site.test/410", "http://site.test/moved")
                .doesNotContain("http://site.test/logout")
                .hasSize((int) status().pages());
    }

    /** The conversion has been made by the time that this seed is refused. */
    @Test
    void conversionThatIsCutOffLeavesVersion1() throws Exception {
        String before = contents();
        assertThatThrownBy(() -> run(throughProxy().seeds("http://stranger.test/")))
                .hasMessageContaining("addSeeds()");
        assertThat(contents()).isEqualTo(before);
        assertThat(run(throughProxy()).pages()).isEqualTo(4);
    }

    @Test
    void nothingIsConvertedBesideAnOlderCrawler() throws Exception {
        if (backend == Backend.SQLITE) {
            try (Connection crawler = DriverManager.getConnection(
                            "jdbc:sqlite:" + Path.of(location + "-lock").toUri());
                    Statement lock = crawler.createStatement()) {
                lock.execute("BEGIN EXCLUSIVE");
                assertThatThrownBy(() -> run(throughProxy())).hasMessageContaining("another crawl is running");
                assertThatThrownBy(this::addSeed).hasMessageContaining("an older Weft is crawling");
            }
        } else {
            backend.execute(location, "INSERT INTO crawler VALUES (1, now() + interval '15s', '15s')");
            CompletableFuture<Void> attempt = CompletableFuture.runAsync(this::addSeed);
            waitUntil(() -> {
                backend.execute(location, "UPDATE crawler SET expires = now() + lease");
                return attempt.isDone();
            });
            assertThatThrownBy(attempt::join).hasMessageContaining("an older Weft is crawling");
        }
        assertThat(backend.execute(location, "SELECT count(*) FROM rule")).isEqualTo("4");
    }

    @Test
    void crawlerThatWasKilledHoldsNothingUp() throws Exception {
        backend.execute(location, "UPDATE task SET state = 'working', round = 5 WHERE url LIKE '%/down'");
        if (backend == Backend.POSTGRESQL) {
            backend.execute(location, "INSERT INTO crawler VALUES (1, now() + interval '1s', '1s')");
        }
        assertThat(counts(run(throughProxy()).errors())).containsOnlyKeys("404", "410");
    }

    private void addSeed() {
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            database.addSeeds("http://site.test/more");
        }
    }

    private CrawlerBuilder throughProxy() {
        return crawler().fetcher(http -> http.proxy(site.url("")));
    }

    private String contents() throws Exception {
        return backend == Backend.SQLITE
                ? Files.readString(Path.of(location), ISO_8859_1)
                : backend.execute(location, "SELECT schema_to_xml(current_schema(), true, false, '')");
    }

    @Test
    void failuresAreListedWithTheirPagesAndChangeNothing() throws Exception {
        String before = contents();
        assertThat(exported("--failed"))
                .map(url -> url.get("status") + " " + url.get("found_on").asText())
                .containsExactlyInAnyOrder("404 http://site.test/", "410 http://site.test/", "500 http://site.test/");
        assertThat(contents()).isEqualTo(before);
    }
}
