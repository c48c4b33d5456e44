package weft.crawl.run;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;

import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.crawl.Crawler;
import weft.crawl.Skip;
import weft.it.CrawlFixture;
import weft.it.WebSite;

class CrawlPolitenessTest extends CrawlFixture {
    @Test
    void robotsTxtIsReadOnceAndObeyedAsTheRfcSays() throws Exception {
        site.robots(
                                "User-agent: *\nDisallow: /\n\nUser-agent: WEFT\nDisallow: /private\nAllow: /private/open\nDisallow: /*.pdf$\nDisallow: /index.html\nDisallow: /odd")
                        .page(
                                "/",
                                "/private/a",
                                "/private/open",
                                "/a.pdf",
                                "/a.pdf.html",
                                "/index.html",
                                "/odd|one",
                                "/via")
                        .put("/via", redirect("/private/b"))
                        .otherwise =
                _ -> html("");
        assertThat(crawl().skipped(Skip.ROBOTS)).isEqualTo(5);
        assertThat(site.hits)
                .extracting(WebSite.Hit::target)
                .containsExactlyInAnyOrder("/robots.txt", "/", "/private/open", "/a.pdf.html", "/via");
        assertThat(site.hits)
                .allMatch(hit -> hit.headers().getFirst("User-Agent").startsWith("Weft/"));
    }

    @Test
    void robotsTxtGroupOfOurOwnUserAgentHolds() throws Exception {
        site.robots("User-agent: examplebot\nDisallow: /a").page("/", "/a");
        assertThat(run(crawler("/").fetcher(http -> http.header("User-Agent", "ExampleBot/2 (+https://example.com)")))
                        .skipped(Skip.ROBOTS))
                .isOne();
    }

    @Test
    void unreachableRobotsTxtForbidsAllUntilTheNextRun() throws Exception {
        site.put("/robots.txt", WebSite.status(503)).page("/");
        assertThat(crawl().errors())
                .singleElement()
                .satisfies(error -> assertThat(error.message()).contains("robots.txt is unreachable", "503"));
        assertThat(site.takeTargets()).isEmpty();
        site.put("/robots.txt", WebSite.status(403));
        assertThat(crawl().pages()).isOne();
    }

    @Test
    void nofollowAndNoindexHoldInLinksMetaTagsAndHeaders() throws Exception {
        site.put(
                        "/",
                        html(
                                "<a rel='ugc NoFollow' href=/1></a><a rel=nofollow href=/both></a>",
                                "/meta",
                                "/header",
                                "/hidden",
                                "/theirs"))
                .put("/meta", html("<meta name=ROBOTS content='index, nofollow'>", "/2"))
                .put("/header", html("", "/3").with("X-Robots-Tag", "weft: none"))
                .put("/hidden", html("<meta name=weft content=noindex>", "/both"))
                .put("/theirs", html("").with("X-Robots-Tag", "otherbot: noindex, nofollow"))
                .page("/both");
        assertThat(counts(crawl().skips())).containsOnly(entry("nofollow", 3L), entry("noindex", 2L));
        assertThat(stored()).containsExactlyInAnyOrder("/", "/meta", "/theirs", "/both");
    }

    @Test
    void twoRequestsAreInFlightByDefault() throws Exception {
        CyclicBarrier pair = new CyclicBarrier(2);
        site.page("/", "/1", "/2", "/3", "/4", "/5", "/6").otherwise = _ -> {
            pair.await();
            Thread.sleep(20);
            return html("");
        };
        assertThat(crawl().pages()).isEqualTo(7);
        assertThat(site.mostAtOnce).hasValue(2);
    }

    /** A lower bound on the whole, which no slow machine can break. */
    @Test
    void crawlDelayBeatsShorterDelayAndSpacesRedirectsToo() throws Exception {
        site.robots("User-agent: *\nCrawl-delay: 0.3")
                .page("/", "/a", "/b")
                .page("/a")
                .put("/b", redirect("/c"))
                .page("/c");
        run(crawler("/").delay(Duration.ofMillis(1)));
        LongSummaryStatistics times =
                site.hits.stream().mapToLong(WebSite.Hit::nanos).summaryStatistics();
        assertThat(times.getCount()).isEqualTo(5);
        assertThat(Duration.ofNanos(times.getMax() - times.getMin())).isGreaterThan(Duration.ofMillis(3 * 300));
    }

    @Test
    void slowHostHoldsUpNoOther() throws Exception {
        try (WebSite quick = new WebSite("127.0.0.2").tree(50)) {
            site.page("/", IntStream.range(0, 20).mapToObj(i -> "/" + i).toArray(String[]::new)).otherwise = _ -> {
                waitUntil(() -> quick.hits.size() > 50);
                return html("");
            };
            assertThat(run(crawler("/").seeds(quick.url("/0")).concurrency(4)).pages())
                    .isEqualTo(71);
        }
    }

    /** The test's own time-out is shorter than their delay, so a worker or a slot that waited for one would fail it. */
    @Test
    void hostsThatRestHoldUpNoOther() throws Exception {
        try (WebSite quick = new WebSite("127.0.0.2").tree(200)) {
            int port = URI.create(site.url("/")).getPort();
            site.robots("User-agent: *\nCrawl-delay: 250");
            Crawler crawler = crawler()
                    .seeds(IntStream.range(0, 1200)
                            .mapToObj(i -> "http://a" + i + ".test:" + port)
                            .toArray(String[]::new))
                    .seeds(quick.url("/0").replace("127.0.0.2", "z.test"))
                    .fetcher(http -> http.resolve("*", port, InetAddress.ofLiteral("127.0.0.1"))
                            .resolve(
                                    "z.test", URI.create(quick.url("/")).getPort(), InetAddress.ofLiteral("127.0.0.2")))
                    .build();
            Weft.run(() -> {
                Weft.spawnDaemon(() -> crawler.run());
                waitUntil(() -> crawler.progress().done() == 200);
            });
            assertThat(site.takeTargets()).isEmpty();
        }
    }
}
