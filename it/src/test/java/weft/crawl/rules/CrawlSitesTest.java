package weft.crawl.rules;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;
import static weft.it.WebSite.typed;

import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.crawl.CrawlDatabase;
import weft.crawl.Crawler;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Skip;
import weft.crawl.Status;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** Which hosts a crawl goes to, and which of them get its secrets. */
class CrawlSitesTest extends CrawlFixture {
    @AutoClose
    final WebSite other = new WebSite("127.0.0.2");

    final List<String> notices = new ArrayList<>();

    @Test
    void bareHostAndWwwAreOneSiteButNotOneOrigin() throws Exception {
        site.page("/", on("www.site.test", "/a"), on("blog.site.test", "/b")).put("/a", WebSite.status(403));
        Status status = run(withToken(named().seeds(on("site.test", "/"))));
        assertThat(site.takeTargets()).containsExactly("/", "/a");
        assertThat(status.errors().getFirst().message()).contains("withheld from " + on("www.site.test", ""));
        assertThat(status.skipped(Skip.OFF_SITE)).isOne();
    }

    @Test
    void redirectBackToTheSeedsOriginBringsTheSecrets() throws Exception {
        site.page("/", on("site.test", "/old"))
                .put("/old", redirect(on("www.site.test", "/members")))
                .page("/members");
        run(withToken(named().seeds(on("www.site.test", "/"))));
        assertThat(site.hits)
                .filteredOn(hit -> hit.headers().containsKey("X-Key"))
                .extracting(WebSite.Hit::target)
                .containsExactly("/robots.txt", "/", "/members");
    }

    @Test
    void onlySeedThatRedirectsToUnrelatedHostIsAnnounced() throws Exception {
        site.put("/1", redirect(on("www.one.test", "/")))
                .put("/2", redirect(other.url("/")))
                .page("/");
        other.page("/");
        run(named().seeds(on("one.test", "/1"), on("two.test", "/2")).onNotice(notices::add));
        assertThat(notices).singleElement().asString().contains("two.test", "redirects to 127.0.0.2");
    }

    @Test
    void siteThatComesLaterGetsTheLinksAndRedirectsThatLedToIt() throws Exception {
        site.page("/", other.url("/linked"), "/out").put("/out", redirect(other.url("/target")));
        other.page("/").page("/linked").page("/target");
        crawl();
        site.put("/moved", redirect(other.url("/")));
        assertThat(run(crawler("/moved")).skips()).isEmpty();
        assertThat(other.takeTargets()).containsExactlyInAnyOrder("/", "/linked", "/target");
    }

    @Test
    void sitemapsOnAnotherHostAreReadWithoutItBecomingASite() throws Exception {
        site.robots("Sitemap: " + other.url("/index.xml") + "\nSitemap: " + other.url("/page.html"))
                .page("/")
                .page("/listed");
        other.put("/index.xml", xml("sitemapindex", "sitemap", other.url("/child.xml"), on("third.test", "/x.xml")))
                .put("/child.xml", xml("urlset", "url", site.url("/listed"), other.url("/theirs")))
                .page("/page.html", "/theirs");
        run(withToken(named().seeds(site.url("/"))));
        run(withToken(named().refresh()));
        assertThat(stored()).containsExactly("/", "/listed");
        assertThat(other.hits).noneMatch(hit -> hit.headers().containsKey("X-Key"));
        assertThat(other.takeTargets()).containsOnly("/index.xml", "/child.xml", "/page.html");
        assertThat(site.takeTargets()).doesNotContain("/x.xml");
    }

    @Test
    void patternsGiveTheRightAnswerWhereTheyOverflowAnOrdinaryStack() throws Exception {
        String deep = "/" + "ab".repeat(3900);
        String recursive = "/(((((a|b)|c)|d)|e)|f)*";
        site.page("/", deep + "x", deep + "y", deep + "z").otherwise = _ -> html("");
        run(crawler("/").exclude(recursive + "x$").include(recursive + "[xy]$").pagePattern(recursive + "y$"));
        assertThat(site.takeTargets()).containsExactly("/", deep + "y");
        assertThat(stored()).containsExactly(deep + "y");
    }

    @Test
    void seedsOfSeveralOriginsDoNotChooseWhoGetsSecretHeaders() throws Exception {
        site.page("/");
        other.page("/");
        assertThatThrownBy(() -> run(withToken(crawler("/").seeds(other.url("/")))))
                .hasMessageContaining("headerHosts()");
        assertThat(folder).isEmptyDirectory();
        run(withToken(crawler("/")));
        assertThatThrownBy(() -> run(withToken(crawler().seeds(other.url("/")).addSeeds())))
                .hasMessageContaining("headerHosts()");
        assertThat(other.hits).isEmpty();
        Status status = run(withToken(crawler().seeds(other.url("/")).addSeeds().headerHosts(site.url(""))));
        assertThat(status.pages()).isEqualTo(2);
        assertThat(other.hits).noneMatch(hit -> hit.headers().containsKey("X-Key"));
    }

    @Test
    void seedThatIsAddedToRunningCrawlGetsNoSecret() throws Exception {
        site.page("/");
        other.page("/");
        Crawler crawler = withToken(crawler("/").headerHosts("*").follow()).build();
        Weft.run(() -> {
            Weft.spawnDaemon(() -> crawler.run());
            waitUntil(() -> crawler.progress().done() == 1);
            try (CrawlDatabase database = CrawlDatabase.open(location)) {
                database.addSeeds(other.url("/"));
            }
            waitUntil(() -> crawler.progress().done() == 2);
        });
        assertThat(site.hits).allMatch(hit -> hit.headers().containsKey("X-Key"));
        assertThat(other.hits).hasSize(2).noneMatch(hit -> hit.headers().containsKey("X-Key"));
    }

    @Test
    void moreHostsThanLanesAreAllCrawledAndLeaveNoRows() throws Exception {
        int hosts = 1200;
        String[] seeds = IntStream.range(0, hosts)
                .mapToObj(i -> "http://h" + i + ".test/")
                .toArray(String[]::new);
        site.otherwise = target -> target.endsWith(".txt") ? WebSite.status(404) : html(target);
        Status status = run(crawler().seeds(seeds).fetcher(http -> http.proxy(site.url(""))));
        assertThat(List.of(status.pages(), status.waiting())).containsExactly((long) hosts, 0L);
        assertThat(site.hits).hasSize(2 * hosts);
        if (backend == Backend.POSTGRESQL) {
            assertThat(backend.execute(location, "SELECT (SELECT count(*) FROM host) + (SELECT count(*) FROM turn)"))
                    .isEqualTo("0");
        }
    }

    @Test
    void linksOverThePagesLimitAreCounted() throws Exception {
        String[] links = IntStream.range(0, 20_000).mapToObj(Integer::toString).toArray(String[]::new);
        site.put("/", html("<base href='/" + "b".repeat(9000) + "/'>", links));
        Status status = crawl();
        assertThat(status.skipped(Skip.TOO_MANY_LINKS)).isPositive();
        assertThat(counts(status.skips()))
                .contains(entry("long_url", links.length - status.skipped(Skip.TOO_MANY_LINKS)));
    }

    /** Every name leads to {@link #site}. */
    private CrawlerBuilder named() {
        return crawler().fetcher(http -> http.resolve("*", port(), InetAddress.ofLiteral("127.0.0.1")));
    }

    private String on(String host, String target) {
        return "http://" + host + ":" + port() + target;
    }

    private int port() {
        return URI.create(site.url("/")).getPort();
    }

    private static CrawlerBuilder withToken(CrawlerBuilder crawler) {
        return crawler.fetcher(http -> http.header("X-Key", "k"));
    }

    private static WebSite.Answer xml(String root, String entry, String... urls) {
        String entries = Stream.of(urls)
                .map(url -> "<" + entry + "><loc>" + url + "</loc></" + entry + ">")
                .collect(Collectors.joining());
        return typed("text/xml", "<" + root + ">" + entries + "</" + root + ">");
    }
}
