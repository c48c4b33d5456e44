package weft.crawl.db;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;
import static weft.it.WebSite.typed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlDatabase;
import weft.crawl.Page;
import weft.crawl.Status;
import weft.it.CrawlFixture;
import weft.it.WebSite;

class CrawlLaterRunsTest extends CrawlFixture {
    final List<String> notices = new ArrayList<>();

    @Test
    void runKeepsWhatItDoesNotChangeAndSaysWhatItDoes() throws Exception {
        site.page("/", "/a", "/logout").page("/a");
        run(crawler("/").exclude("logout").depth(3).perHost(1).onNotice(notices::add));
        run(crawler("/").refresh().onNotice(notices::add));
        assertThat(site.takeTargets()).doesNotContain("/logout");
        assertThat(notices).isEmpty();

        run(crawler("/").depth(4).maxPages(9).clear("exclude").onNotice(notices::add));
        assertThat(site.takeTargets()).containsExactly("/logout");
        assertThat(notices)
                .containsExactly(
                        "changed the setting 'depth' from '3' to '4'",
                        "cleared the setting 'exclude' ('logout')",
                        "set the setting 'max-pages' to '9'");
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            assertThat(database.settings()).contains(entry("per-host", List.of("1")));
        }
    }

    @Test
    void excludesAddUpUnlessTheyAreCleared() throws Exception {
        site.page("/", "/logout", "/pdf").page("/logout").page("/pdf");
        run(crawler("/").exclude("logout"));
        site.hits.clear();
        run(crawler().refresh().exclude("pdf"));
        assertThat(site.takeTargets()).containsExactly("/");
        run(crawler().clear("exclude").exclude("pdf"));
        assertThat(site.takeTargets()).containsExactly("/logout");
    }

    @Test
    void runWithoutAnEarlierSecretAsksForItBeforeAnyRequest() throws Exception {
        site.page("/");
        String withPassword = site.url("/").replace("//", "//me:hunter2@");
        run(crawler().seeds(withPassword).fetcher(http -> http.header("Cookie", "id=hunter3")));
        site.hits.clear();
        assertThatThrownBy(() -> run(crawler().seeds(withPassword).refresh()))
                .hasMessageContainingAll("secret headers", "clear(\"secrets\")");
        assertThatThrownBy(() -> run(crawler("/").refresh().fetcher(http -> http.header("Cookie", "id=4"))))
                .hasMessageContaining("the password in the seed on " + site.url(""));
        assertThat(site.hits).isEmpty();
        assertThat(backend.execute(location, "SELECT count(*) FROM setting WHERE value LIKE '%hunter%'"))
                .isEqualTo("0");
        run(crawler().clear("secrets"));
        assertThat(run(crawler().refresh()).pages()).isOne();
    }

    @Test
    void pageThatHasGoneIsNotCurrentUntilItReturns() throws Exception {
        List<String> leaving = List.of("/404", "/410", "/noindex", "/pdf", "/feed", "/moved", "/away");
        site.page("/", leaving.toArray(String[]::new));
        leaving.forEach(site::page);
        assertThat(crawl().pages()).isEqualTo(8);
        site.put("/404", WebSite.status(404))
                .put("/410", WebSite.status(410))
                .put("/noindex", html("<meta name=robots content=noindex>"))
                .put("/pdf", typed("application/pdf", "%PDF"))
                .put("/feed", typed("text/xml", "<rss></rss>"))
                .put("/moved", redirect("/"))
                .put("/away", redirect("http://127.0.0.2:1/"));
        for (int i = 0; i < 3; i++) {
            assertThat(run(crawler().refresh()).pages()).isOne();
            assertThat(stored()).containsExactly("/");
        }
        assertThat(backend.execute(location, "SELECT gone FROM page WHERE url LIKE '%/410'"))
                .isEqualTo("410");
        assertThat(everyRow()).anyMatch(row -> row.contains("text=This is /410,"));
        leaving.forEach(site::page);
        assertThat(run(crawler().refresh()).pages()).isEqualTo(8);
        assertThat(stored()).hasSize(8);
    }

    @Test
    void keeperThatComesLaterGetsTheStoredPagesAndSoDoesAnotherFolder() throws Exception {
        site.page("/", "/a").page("/a");
        crawl();
        site.hits.clear();
        run(crawler().keeper(folder.resolve("one"), _ -> "first"));
        run(crawler().keeper(folder.resolve("one"), _ -> "never"));
        assertThat(pages()).extracting(Page::file).containsExactly("first", "first");
        run(crawler().keeper(folder.resolve("two"), _ -> "second"));
        assertThat(pages()).extracting(Page::file).containsExactly("second", "second");
        assertThat(site.hits).isEmpty();
    }

    @Test
    void longRetryAfterDefersOnlyThatHostAndOnlyForTheRun() throws Exception {
        try (WebSite other = new WebSite("127.0.0.2").tree(20)) {
            site.page("/", IntStream.range(0, 30).mapToObj(i -> "/" + i).toArray(String[]::new)).otherwise =
                    _ -> WebSite.status(429).with("Retry-After", "3600");
            Status status = run(crawler("/").seeds(other.url("/0")).perHost(1).fetcher(http -> http.retries(2)));
            assertThat(site.takeTargets()).hasSize(2);
            assertThat(status.pages()).isEqualTo(21);
            assertThat(counts(status.errors())).containsOnly(entry("deferred", 30L));
            assertThat(backend.execute(location, "SELECT count(*) FROM task WHERE message LIKE '%alone until 2%'"))
                    .isEqualTo("30");
            site.otherwise = _ -> html("back");
            assertThat(run(crawler()).pages()).isEqualTo(51);
        }
    }

    /** The test would time out if they waited. */
    @Test
    void longRetryAfterOnRobotsTxtDefersTasksWithoutTheirDelay() throws Exception {
        site.put("/robots.txt", WebSite.status(503).with("Retry-After", "3600"));
        Status status = run(crawler("/", "/a", "/b", "/c").delay(Duration.ofHours(1)));
        assertThat(counts(status.errors())).containsOnly(entry("deferred", 4L));
        assertThat(site.hits).hasSize(1);
    }

    @Test
    void whateverOnePageThrowsIsItsOwnError() throws Exception {
        site.page("/", "/step", "/keeper", "/fine")
                .page("/step")
                .page("/keeper")
                .page("/fine");
        Status status = run(crawler("/")
                .fetcher(http -> http.step((call, rest) -> {
                    if (call.url().endsWith("/step")) {
                        throw new StackOverflowError();
                    }
                    return rest.send(call);
                }))
                .keeper(page -> {
                    if (page.url().endsWith("/keeper")) {
                        throw new AssertionError();
                    }
                    return "copy";
                }));
        assertThat(counts(status.errors())).containsOnly(entry("internal", 2L));
        assertThat(stored()).containsExactly("/", "/fine");
    }
}
