package weft.crawl.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.redirect;
import static weft.it.WebSite.typed;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import weft.crawl.Page;
import weft.crawl.Skip;
import weft.crawl.Status;
import weft.http.internal.InternalSettings;
import weft.it.CrawlFixture;
import weft.it.WebSite;

class CrawlScopeTest extends CrawlFixture {
    @Test
    void everyHtmlPageOfTheSiteIsFetchedOnceAndStored() throws Exception {
        try (WebSite other = new WebSite()) {
            site.page("/", "a", "/b#top", "/b", "/gone", "/logo.png", "mailto:x@example.com", other.url("/"))
                    .page("/a", "/", "b?y=2&x=1", "b?x=1&y=2&utm_source=z")
                    .page("/b")
                    .page("/b?y=2&x=1")
                    .put("/logo.png", typed("image/png", "PNG"));
            Status status = crawl();
            assertThat(stored()).containsExactlyInAnyOrder("/", "/a", "/b", "/b?y=2&x=1");
            assertThat(site.takeTargets()).doesNotHaveDuplicates().hasSize(6);
            assertThat(other.hits).isEmpty();
            assertThat(counts(status.errors())).containsOnly(entry("404", 1L));
            assertThat(counts(status.skips())).containsOnly(entry("off_site", 1L), entry("not_html", 1L));
            assertThat(List.of(status.pages(), status.waiting(), status.working(), status.done(), status.failed()))
                    .containsExactly(4L, 0L, 0L, 5L, 1L);
        }
    }

    @Test
    void pageKeepsItsBytesBesideItsText() throws Exception {
        String body =
                "<meta charset=iso-8859-1><title>Caf\u00E9\0</title><base href=/x/><p>\u0080 5&#0;<script>no</script><a href='\u00E9?q=\u00E9'></a>";
        site.put("/", html(body));
        crawl();
        Page page = pages().getFirst();
        assertThat(page.title()).isEqualTo("Caf\u00E9\uFFFD");
        assertThat(page.text()).startsWith("\u20AC 5").doesNotContain("\0", "no");
        assertThat(page.raw()).isEqualTo(body.getBytes(ISO_8859_1));
        assertThat(site.takeTargets()).containsExactly("/", "/x/%C3%A9?q=%E9");
    }

    @Test
    void veryLongUrlsAreStoredUpToTheLimit() throws Exception {
        String noise =
                new Random(1).ints(7900, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
        site.page("/", "/" + noise + "1", "/" + noise + "2", "/" + noise.repeat(3)).otherwise = _ -> html("");
        assertThat(crawl().skipped(Skip.LONG_URL)).isOne();
        assertThat(stored()).containsExactlyInAnyOrder("/", "/" + noise + "1", "/" + noise + "2");
    }

    @Test
    void seedsRedirectMovesTheCrawlButNoOtherDoes() throws Exception {
        try (WebSite moved = new WebSite();
                WebSite other = new WebSite()) {
            site.put("/", redirect(moved.url("/home")));
            moved.page("/home", "/a", "/old", "/out", "/home")
                    .page("/a")
                    .put("/old", redirect("/a"))
                    .put("/out", redirect(other.url("/")));
            assertThat(crawl().skipped(Skip.OFF_SITE)).isOne();
            assertThat(stored()).containsExactly(moved.url("/home"), moved.url("/a"));
            assertThat(moved.takeTargets()).containsOnlyOnce("/home");
            assertThat(other.hits).isEmpty();
        }
    }

    @Test
    void patternsSplitTheRoles() throws Exception {
        site.page("/", "/list/1", "/about")
                .page("/list/1", "/list/2", "/story/1")
                .page("/list/2", "/story/2")
                .page("/story/1", "/story/9")
                .page("/story/2");
        Status status = run(crawler("/").listPattern("/list/").pagePattern("/story/"));
        assertThat(stored()).containsExactlyInAnyOrder("/story/1", "/story/2");
        assertThat(counts(status.skips())).containsOnly(entry("unmatched", 1L));
    }

    @Test
    void excludeBeatsIncludeAndHoldsForRedirects() throws Exception {
        site.page("/", "/docs/a", "/docs/old", "/docs/moved", "/blog")
                .page("/docs/a")
                .put("/docs/moved", redirect("/docs/old"));
        assertThat(run(crawler("/").include("/docs/").exclude("old")).skipped(Skip.EXCLUDED))
                .isEqualTo(3);
        assertThat(site.takeTargets()).containsExactlyInAnyOrder("/", "/docs/a", "/docs/moved");
    }

    @Test
    void widerRulesTakeUpWhatWasLeftOut() throws Exception {
        site.tree(31);
        assertThat(run(crawler("/0").depth(2).pagePattern("/[12]$")).pages()).isEqualTo(2);
        assertThat(run(crawler("/0")).pages()).as("the stored rules hold").isEqualTo(2);
        assertThat(run(crawler("/0").depth(3).clear("page-pattern")).pages()).isEqualTo(15);
        Status whole = run(crawler("/0").clear("depth"));
        assertThat(whole.pages()).isEqualTo(31);
        assertThat(whole.skips()).isEmpty();
    }

    @Test
    void depthIsThatOfTheShortestWayEvenIfItIsFoundLast() throws Exception {
        site.page("/", "/slow", "/a")
                .page("/a", "/b")
                .page("/b", "/c")
                .page("/c", "/d")
                .page("/d");
        site.otherwise = _ -> {
            waitUntil(() -> stored().contains("/c"));
            return html("", "/c");
        };
        run(crawler("/").depth(3));
        assertThat(stored()).contains("/d");
    }

    @Test
    void maxPagesIsExactAndCanBeRaised() throws Exception {
        site.tree(200);
        assertThat(run(crawler("/0").maxPages(37).perHost(16)).pages()).isEqualTo(37);
        assertThat(site.takeTargets()).hasSize(37);
        assertThat(run(crawler("/0").maxPages(50)).pages()).isEqualTo(50);
        assertThat(stored()).hasSize(50).doesNotHaveDuplicates();
    }

    @Test
    void sitemapsAndFeedsAreListPages() throws Exception {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(("<urlset><url><loc>" + site.url("/story/1?a=1&b=2") + "</loc></url></urlset>").getBytes(UTF_8));
        }
        site.robots("Sitemap: " + site.url("/index.xml") + "\nSitemap: " + site.url("/map.txt"))
                        .put(
                                "/",
                                html(
                                        "<link rel=alternate type=application/rss+xml href=/rss><link type=application/atom+xml href=/atom>"))
                        .put(
                                "/index.xml",
                                typed(
                                        "text/xml",
                                        "<sitemapindex><sitemap><loc>" + site.url("/map.xml.gz")
                                                + "</loc></sitemap></sitemapindex>"))
                        .put("/map.xml.gz", typed("application/gzip", zipped.toString(ISO_8859_1)))
                        .put("/map.txt", typed("text/plain", site.url("/story/2") + "\r\n"))
                        .put(
                                "/rss",
                                typed(
                                        "text/html",
                                        "<?xml version='1.0'?><rss><channel><item><link>" + site.url("/story/3")
                                                + "</link><pubDate>soon</pubDate></item></channel></rss>"))
                        .put(
                                "/atom",
                                typed(
                                        "application/atom+xml",
                                        "<feed><entry><link href='story/4'/><updated>2026-02-31T25:00</updated></entry></feed>"))
                        .otherwise =
                _ -> html("story");
        run(crawler("/").listPattern("none").pagePattern("story"));
        assertThat(stored()).containsExactlyInAnyOrder("/story/1?a=1&b=2", "/story/2", "/story/3", "/story/4");
    }

    @Test
    void secretsStayWithinTheSeedsOrigin() throws Exception {
        try (WebSite moved = new WebSite("127.0.0.2")) {
            site.page("/", "/a").page("/a").put("/go", redirect(moved.url("/")));
            moved.page("/", "/b").page("/b");
            run(crawler("/go")
                    .seeds(site.url("/").replace("//", "//me:hunter2@"))
                    .headerHosts(site.url(""))
                    .fetcher(http -> http.header("X-Key", "k")));
            assertThat(site.hits)
                    .hasSize(4)
                    .allMatch(hit ->
                            hit.headers().containsKey("X-Key") && hit.headers().containsKey("Authorization"));
            assertThat(moved.hits)
                    .hasSize(3)
                    .noneMatch(hit ->
                            hit.headers().containsKey("X-Key") || hit.headers().containsKey("Authorization"));
            assertThat(backend.execute(location, "SELECT count(*) FROM task WHERE url LIKE '%hunter2%'"))
                    .isEqualTo("0");
        }
    }

    @Test
    void linkFromPublicServerNeverLeadsToPrivateOne() throws Exception {
        try (WebSite outside = new WebSite("127.0.0.2")) {
            outside.page("/", site.url("/admin"));
            site.page("/").page("/admin");
            Status status = run(crawler("/")
                    .seeds(outside.url("/"))
                    .fetcher(http -> InternalSettings.of(http).isPublic = InetAddress.ofLiteral("127.0.0.2")::equals));
            assertThat(site.takeTargets()).containsExactly("/");
            assertThat(counts(status.errors())).containsOnly(entry("blocked", 1L));
        }
    }
}
