package weft.crawl.db;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;
import static weft.it.WebSite.typed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.crawl.CrawlDatabase;
import weft.crawl.CrawlException;
import weft.crawl.Crawler;
import weft.crawl.Page;
import weft.crawl.Status;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.WebSite;

class CrawlResumeTest extends CrawlFixture {
    @Test
    void finishedCrawlAsksForNothing() throws Exception {
        site.page("/", "/gone");
        crawl();
        site.hits.clear();
        assertThat(crawl().pages()).isOne();
        assertThat(site.hits).isEmpty();
    }

    @Test
    void killedTaskletLeavesNothingWorking() throws Exception {
        site.tree(500);
        Weft.run(() -> {
            Tasklet<Status> crawler = Weft.spawn(() -> run(crawler("/0")));
            waitUntil(() -> site.hits.size() > 100);
            crawler.kill();
        });
        assertThat(status().working()).isZero();
        assertThat(run(crawler()).pages()).isEqualTo(500);
    }

    @Test
    void refreshAsksConditionallyAndFetchesOnlyWhatIsNew() throws Exception {
        site.put("/", redirect("/home"))
                .page("/home", "/list")
                .page("/list", "/story/1")
                .page("/story/1")
                .page("/story/2");
        run(crawler("/").listPattern("list").pagePattern("story"));
        site.page("/list", "/story/1", "/story/2").hits.clear();
        run(crawler().refresh());
        assertThat(site.hits)
                .filteredOn(hit -> hit.status() == 200)
                .extracting(WebSite.Hit::target)
                .containsExactly("/list", "/story/2");
        assertThat(site.takeTargets()).doesNotContain("/story/1");
        assertThat(stored()).containsExactly("/story/1", "/story/2");
    }

    @Test
    void refreshReplacesChangedPageAndKeepsOneThatFails() throws Exception {
        site.page("/", "/a", "/b").page("/a").page("/b");
        run(crawler("/").maxPages(3));
        site.put("/a", html("New")).put("/b", WebSite.status(500));
        assertThat(run(crawler().refresh()).failed()).isOne();
        assertThat(pages()).extracting(Page::text).containsExactlyInAnyOrder("This is /", "New", "This is /b");
    }

    @Test
    void refreshFetchesArticleWhoseDateInTheSitemapMoved() throws Exception {
        String map =
                "<urlset><url><loc>%s</loc><lastmod>%s</lastmod></url><url><loc>%s</loc><lastmod>2020-01-01</lastmod></url></urlset>";
        site.put("/map", typed("text/xml", map.formatted(site.url("/1"), "2020-01-01", site.url("/2"))))
                .page("/1")
                .page("/2");
        run(crawler("/map").listPattern("map"));
        site.put("/map", typed("text/xml", map.formatted(site.url("/1"), "2020-01-02", site.url("/2"))))
                .hits
                .clear();
        run(crawler().refresh());
        assertThat(site.takeTargets()).containsExactly("/map", "/1");
    }

    @Test
    void retryFailedTakesErrorsAndRetryableStatusesOnly() throws Exception {
        site.page("/", "/busy", "/loop", "/gone")
                .put("/busy", WebSite.status(503))
                .put("/loop", redirect("/loop"));
        assertThat(counts(crawl().errors())).containsOnlyKeys("503", "404", "too_many_redirects");
        site.page("/busy").page("/loop").hits.clear();
        assertThat(run(crawler("/").retryFailed()).failed()).isOne();
        assertThat(site.takeTargets()).containsExactlyInAnyOrder("/busy", "/loop");
    }

    @Test
    void seedOfAnotherSiteIsRefusedUnlessItIsAdded() throws Exception {
        try (WebSite other = new WebSite().page("/").page("/linked")) {
            site.page("/", other.url("/linked"));
            crawl();
            assertThatThrownBy(() -> run(crawler().seeds(other.url("/"))))
                    .isInstanceOf(CrawlException.class)
                    .hasMessageContaining("addSeeds()");
            assertThat(other.hits).isEmpty();
            assertThat(run(crawler().seeds(other.url("/")).addSeeds()).pages()).isEqualTo(3);
        }
    }

    @Test
    void followWaitsForSeedsThatAreAddedLater() throws Exception {
        site.page("/").page("/later", "/more").page("/more");
        Crawler crawler = crawler("/").follow().build();
        Weft.run(() -> {
            Weft.spawnDaemon(() -> crawler.run());
            waitUntil(() -> crawler.progress().done() == 1);
            try (CrawlDatabase database = CrawlDatabase.open(location)) {
                database.addSeeds(site.url("/later"));
            }
            waitUntil(() -> crawler.progress().done() == 3);
        });
        assertThat(stored()).containsExactly("/", "/later", "/more");
    }

    @Test
    void pageThatCannotBeKeptIsNotStoredAndComesAgain() throws Exception {
        site.page("/");
        assertThat(counts(run(crawler("/").keeper(_ -> {
                            throw new IOException("full");
                        }))
                        .errors()))
                .containsOnlyKeys("write");
        assertThat(pages()).isEmpty();
        run(crawler("/").keeper(_ -> "copy"));
        assertThat(pages()).extracting(Page::file).containsExactly("copy");
    }

    @Test
    void newerDatabaseIsRefused() throws Exception {
        site.page("/");
        crawl();
        backend.execute(
                location, backend == Backend.SQLITE ? "PRAGMA user_version = 4" : "UPDATE weft_schema SET version = 4");
        assertRefusedUntouched("newer Weft");
    }

    @Test
    void foreignDatabaseIsRefused() throws Exception {
        backend.execute(location, "CREATE TABLE task (chore text)");
        assertRefusedUntouched("not a Weft crawl database");
    }

    private void assertRefusedUntouched(String message) throws Exception {
        String before = contents();
        assertThatThrownBy(this::crawl).hasMessageContaining(message);
        assertThatThrownBy(this::status).hasMessageContaining(message);
        assertThat(contents()).isEqualTo(before);
    }

    private String contents() throws Exception {
        return backend == Backend.SQLITE
                ? List.of(folder.toFile().list()) + Files.readString(Path.of(location), ISO_8859_1)
                : backend.execute(location, "SELECT schema_to_xml(current_schema(), true, false, '')");
    }

    @Test
    void refreshRecoversFromMaintenanceWhichDoesNotWidenTheCrawl() throws Exception {
        try (WebSite other = new WebSite().page("/", "/help").page("/help")) {
            site.page("/", "/a", "/b").page("/a").page("/b");
            crawl();
            site.put("/", redirect(other.url("/")))
                    .put("/a", typed("text/plain", "Down"))
                    .put("/b", redirect(other.url("/")));
            run(crawler().refresh());
            site.page("/", "/a", "/b")
                    .page("/a", "/new")
                    .page("/b")
                    .page("/new")
                    .page("/newer");
            assertThat(counts(run(crawler().refresh()).skips())).containsOnlyKeys("off_site");
            site.page("/b", "/newer");
            run(crawler().refresh());
            assertThat(stored()).contains("/new", "/newer");
            assertThat(other.takeTargets()).doesNotContain("/help");
        }
    }

    @Test
    void retryFailedTakesDenials() throws Exception {
        site.page("/", "/a", "/b").put("/a", WebSite.status(401)).put("/b", WebSite.status(403));
        crawl();
        site.page("/a").page("/b");
        assertThat(run(crawler().retryFailed()).pages()).isEqualTo(3);
    }

    @Test
    void seedThatWasMistypedOrForbiddenHoldsNothingUp() throws Exception {
        try (WebSite other = new WebSite()) {
            assertThat(run(crawler().seeds(other.url("/"))).failed()).isOne();
        }
        site.page("/").robots("User-agent: *\nDisallow: /");
        assertThat(crawl().failed()).isZero();
        site.robots("");
        assertThat(crawl().pages()).isOne();
    }

    @Test
    void seedThatFailsStillBringsItsSitemaps() throws Exception {
        site.robots("Sitemap: " + site.url("/map.txt"))
                .put("/map.txt", typed("text/plain", site.url("/a")))
                .page("/a");
        assertThat(crawl().pages()).isOne();
    }
}
