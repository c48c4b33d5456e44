package weft.crawl.run;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.typed;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** The job of finding a site's broken links. */
class CrawlLinkCheckTest extends CrawlFixture {
    @AutoClose
    final WebSite other = new WebSite("127.0.0.2");

    private List<String> broken() throws Exception {
        return exported("--failed").stream()
                .map(url -> url.get("url").asText() + " " + url.get("status") + " "
                        + url.at("/error/code").asText() + " "
                        + url.get("found_on").asText())
                .map(line -> line.replace(site.url(""), "").replace(other.url(""), "other:"))
                .toList();
    }

    @Test
    void assetsAndOutsideLinksAreTestedAndNotCrawled() throws Exception {
        other.page("/fine", "/further");
        site.put("/", html("<link rel=stylesheet href=a.css><img src=lost.png>", "/page", "/gone", "/out"))
                .put("/a.css", typed("text/css", "p { background: url(ground.png) }"))
                .put("/page", html("<a rel=nofollow href=" + other.url("/dead") + "></a>", other.url("/fine"), "/loop"))
                .put("/loop", WebSite.redirect("/loop"))
                .put("/out", WebSite.redirect(other.url("/nowhere")));
        crawl();
        assertThat(broken()).containsExactlyInAnyOrder("/gone 404 status /", "/loop null too_many_redirects /page");
        assertThat(other.hits).isEmpty();

        assertThat(weft("crawl", "--check-links").status()).isOne();
        assertThat(broken())
                .containsExactlyInAnyOrder(
                        "/gone 404 status /",
                        "/loop null too_many_redirects /page",
                        "/lost.png 404 status /",
                        "/ground.png 404 status /a.css",
                        "other:/dead 404 status /page",
                        "/out 404 status /");
        assertThat(other.takeTargets()).containsExactlyInAnyOrder("/fine", "/dead", "/nowhere");
        assertThat(stored()).containsExactly("/", "/page");
    }

    @Test
    void linksThatAreNoUrlsAreListed() throws Exception {
        site.put("/", html("<img src=http://:80/a.png>", "http://localhost:PORT/", "mailto:a@b.test", "javascript:x("));
        run(crawler("/").checkLinks());
        assertThat(broken())
                .containsExactly("http://:80/a.png null invalid_url /", "http://localhost:PORT/ null invalid_url /");
    }

    @Test
    void refreshShowsWhatHasBeenMendedAndWhatHasBroken() throws Exception {
        other.page("/aging");
        site.page("/", "/a", "/typo", "/twice", "/late", other.url("/aging")).page("/a", "/twice");
        run(crawler("/").checkLinks());
        site.page("/", "/a", "/late", other.url("/aging")).page("/late");
        other.put("/aging", WebSite.status(410));
        run(crawler().refresh());
        assertThat(broken()).containsExactlyInAnyOrder("/twice 404 status /a", "other:/aging 410 status /");
    }

    @Test
    void siteThatWasOnlyTestedIsCrawledOnceItIsASeed() throws Exception {
        other.page("/").page("/fine", "/further").page("/further");
        site.page("/", other.url("/fine"));
        run(crawler("/").checkLinks());
        assertThat(run(crawler().seeds(other.url("/")).addSeeds()).pages()).isEqualTo(4);
    }

    @Test
    void checkPassesOnceEveryBrokenLinkIsTakenOut() throws Exception {
        site.put("/", html("<link rel=stylesheet href=a.css>", "/typo", other.url("/dead")))
                .put("/a.css", typed("text/css", "p { background: url(lost.png) }"));
        assertThat(run(crawler("/").checkLinks()).failed()).isEqualTo(3);
        site.put("/", html("<link rel=stylesheet href=a.css>")).put("/a.css", typed("text/css", "p {}"));
        assertThat(run(crawler().refresh()).failed()).isZero();
    }
}
