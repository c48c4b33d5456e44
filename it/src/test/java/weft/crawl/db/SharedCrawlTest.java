package weft.crawl.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlDatabase;
import weft.crawl.CrawlException;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Status;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** Several crawlers on one PostgreSQL database. Each has a hub and connections of its own, as a process would. */
class SharedCrawlTest {
    @AutoClose
    final WebSite site = new WebSite();

    @AutoClose("shutdownNow")
    final ExecutorService threads = Executors.newCachedThreadPool();

    String location;

    @BeforeEach
    void makeLocation() throws SQLException {
        location = Backend.POSTGRESQL.newLocation(Path.of(""));
    }

    @Test
    void crawlersShareTheWorkAndTheLimitOnEachHost() throws Exception {
        WebSite.Pages tree = site.tree(300).otherwise;
        site.otherwise = target -> {
            Thread.sleep(10);
            return tree.answer(target);
        };
        List<Crawler> crawlers = three(builder -> builder.perHost(4));
        assertThat(runAll(crawlers)).allMatch(status -> status.pages() == 300);
        assertThat(crawlers).allMatch(crawler -> crawler.progress().done() > 0);
        assertThat(site.takeTargets()).hasSize(300);
        assertThat(site.mostAtOnce).hasValueLessThanOrEqualTo(4);
    }

    @Test
    void delayHoldsAcrossCrawlers() throws Exception {
        site.tree(15);
        long start = System.nanoTime();
        runAll(three(builder -> builder.delay(Duration.ofMillis(200))));
        assertThat(Duration.ofNanos(System.nanoTime() - start))
                .isGreaterThan(Duration.ofMillis(200).multipliedBy(site.hits.size() - 1));
    }

    @Test
    void maxPagesHoldsAcrossCrawlers() throws Exception {
        site.tree(500);
        assertThat(runAll(three(builder -> builder.perHost(30).maxPages(77)))).allMatch(status -> status.pages() == 77);
    }

    @Test
    void lostConnectionsLoseNoPage() throws Exception {
        WebSite.Pages tree = site.tree(600).otherwise;
        site.otherwise = target -> {
            if (target.matches("/[1-5]00")) {
                Backend.POSTGRESQL.execute(
                        location,
                        "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE application_name = current_schema() AND pid <> pg_backend_pid()");
            }
            return tree.answer(target);
        };
        assertThat(runAll(three(builder -> builder.perHost(8))))
                .allMatch(status -> status.pages() == 600 && status.failed() == 0);
        assertThat(Backend.POSTGRESQL.execute(location, "SELECT count(DISTINCT url) || ' ' || count(*) FROM page"))
                .isEqualTo("600 600");
    }

    @Test
    void idleCrawlerAsksNothingBetweenRenewals() throws Exception {
        site.tree(1);
        Crawler crawler = builder().follow().lease(Duration.ofHours(1)).build();
        var _ = threads.submit(() -> crawler.run());
        String quiet =
                "SELECT max(query_start) < now() - interval '1.5 s' FROM pg_stat_activity WHERE application_name = current_schema() AND pid <> pg_backend_pid()";
        CrawlFixture.waitUntil(() -> "t".equals(Backend.POSTGRESQL.execute(location, quiet)));
        assertThat(crawler.progress().done()).isOne();
    }

    @Test
    void passwordIsInNoMessage() {
        for (String address : List.of(
                location.replace("//", "//me:hunter@2/#@").replace("/postgres?", "/none?"),
                location.replace("/postgres?", "/none?password=hunter@2&"),
                "postgresql://me:hunter@127.0.0.1:99999/x",
                "mysql://me:hunter@127.0.0.1/x")) {
            assertThatThrownBy(() -> CrawlDatabase.open(address))
                    .isInstanceOf(CrawlException.class)
                    .message()
                    .containsAnyOf("\"none\" does not exist", "a database is a file, or")
                    .doesNotContain("hunter");
        }
    }

    private CrawlerBuilder builder() {
        return Crawler.builder()
                .database(location)
                .seeds(site.url("/0"))
                .delay(Duration.ZERO)
                .fetcher(http -> http.proxy(""));
    }

    private List<Crawler> three(UnaryOperator<CrawlerBuilder> setUp) {
        return Stream.generate(() -> setUp.apply(builder()).build()).limit(3).toList();
    }

    /** None begins before all have joined. */
    private List<Status> runAll(List<Crawler> crawlers) throws Exception {
        CyclicBarrier joined = new CyclicBarrier(crawlers.size());
        List<Status> results = new ArrayList<>();
        for (Future<Status> each : crawlers.stream()
                .map(crawler -> threads.submit(() -> crawler.run(joined::await)))
                .toList()) {
            results.add(each.get());
        }
        return results;
    }
}
