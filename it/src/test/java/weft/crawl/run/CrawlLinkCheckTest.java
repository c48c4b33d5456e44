package weft.crawl.run;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.typed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

/** The job of finding a site's broken links. */
class CrawlLinkCheckTest extends CrawlFixture {
    @AutoClose
    final WebSite other = new WebSite("127.0.0.2");

    private List<String> broken() throws Exception {
        return listed("--failed");
    }

    private List<String> listed(String option) throws Exception {
        return exported(option).stream()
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

    @Test
    void whatOnlyARobotCannotReachIsUntestedAndNotBroken() throws Exception {
        try (WebSite failing = new WebSite("127.0.0.3")) {
            failing.put("/robots.txt", WebSite.status(500));
            other.robots("User-agent: *\nDisallow: /barred");
            Stream.of(999, 401, 403, 429, 503).forEach(status -> other.put("/" + status, WebSite.status(status)));
            site.page(
                    "/",
                    other.url("/999"),
                    other.url("/401"),
                    other.url("/403"),
                    other.url("/429"),
                    other.url("/503"),
                    other.url("/barred"),
                    failing.url("/a"),
                    "/cdn-cgi/l/email-protection#1a2b",
                    "ftp://files.test/a",
                    "tel:1");
            Program crawl = weft("crawl", site.url("/"), "--check-links", "--delay=0", "--retry=0");
            assertThat(crawl.status()).isZero();
            assertThat(crawl.err()).contains("0  broken", "9  could not be tested: weft export --untested --db");
            assertThat(broken()).isEmpty();
            assertThat(listed("--untested"))
                    .containsExactly(
                            "other:/999 999 status /",
                            "other:/401 401 status /",
                            "other:/403 403 status /",
                            "other:/429 429 status /",
                            "other:/503 503 status /",
                            "other:/barred null robots /",
                            failing.url("/a") + " null robots /",
                            "/cdn-cgi/l/email-protection null masked_mail /",
                            "ftp://files.test/a null scheme /");
        }
    }

    @Test
    void challengeIsToldFromARefusalAndADeadHostFromAFailingOne() throws Exception {
        String dead = other.url("/dead");
        other.close();
        site.page("/", "/header", "/body", "/denied", dead, "htp://a.test/", "htps://a.test/", "file:///C:/a.doc")
                .put("/header", WebSite.status(405).with("x-amzn-waf-action", "captcha"))
                .put(
                        "/body",
                        new WebSite.Answer(403, Map.of("Content-Type", "text/html"), "<title>Just a moment...</title>"))
                .put("/denied", new WebSite.Answer(403, Map.of("Content-Type", "text/html"), "Forbidden"));
        run(crawler("/").checkLinks());
        assertThat(listed("--untested")).containsExactly("/header 405 challenge /", "/body 403 challenge /");
        assertThat(broken())
                .containsExactly(
                        "/denied 403 status /",
                        "other:/dead null robots /",
                        "htp://a.test/ null invalid_url /",
                        "htps://a.test/ null invalid_url /",
                        "file:///C:/a.doc null invalid_url /");
    }

    @Test
    void refererIsSentAsABrowserSendsIt() throws Exception {
        site.put(
                        "/p?key=1",
                        html(
                                "<link rel=stylesheet href=a.css><img src=/moved><img src=" + other.url("/far.png")
                                        + ">",
                                "/a.pdf"))
                .put("/a.css", typed("text/css", "p { background: url(ground.png) }"))
                .put("/moved", WebSite.redirect(other.url("/moved.png")));
        run(crawler("/p?key=1").checkLinks());
        assertThat(Stream.concat(site.hits.stream(), other.hits.stream()))
                .filteredOn(hit -> hit.headers().containsKey("Referer"))
                .map(hit ->
                        hit.target() + " " + hit.headers().getFirst("Referer").replace(site.url(""), ""))
                .containsExactlyInAnyOrder(
                        "/a.css /p?key=1",
                        "/moved /p?key=1",
                        "/a.pdf /p?key=1",
                        "/ground.png /a.css",
                        "/far.png /",
                        "/moved.png /");
    }

    @Test
    void everyLinkingPageIsListedWithTheLinksText() throws Exception {
        site.put("/", html("<a href=/gone></a><a href=/gone#x>Our <b>old</b>\n prices</a>", "/a", "/b"))
                .put("/a", html("<a href=gone><img src=lost.png alt='A chart'></a>"))
                .put("/b", html("<base href=/sub/><a href=../gone>=1+1</a>"));
        run(crawler("/").checkLinks());
        assertThat(exported("--failed"))
                .map(link -> (link.get("url").asText() + " "
                                + link.get("found_on").asText() + " "
                                + link.get("link_text").asText())
                        .replace(site.url(""), ""))
                .containsExactlyInAnyOrder(
                        "/gone / Our old prices", "/gone /a A chart", "/lost.png /a A chart", "/gone /b =1+1");
        Path table = folder.resolve("links.CSV");
        assertThat(exported("--failed", "-o", table.toString())).isEmpty();
        assertThat(Files.readAllLines(table))
                .hasSize(5)
                .startsWith("\uFEFFurl,status,error,message,found_on,link_text")
                .contains(site.url("/gone") + ",404,status,The server answered 404," + site.url("/b") + ",'=1+1");
    }

    @Test
    void anchorsAreTestedWhereverTheLinkLeads() throws Exception {
        other.put("/doc", html("<p id=there><p id=user-content-readme>")).page("/bare");
        site.put(
                        "/",
                        html(
                                "<p id=here>",
                                "#here",
                                "#lost",
                                "#",
                                "#top",
                                "#/route",
                                "#:~:text=a",
                                "/t#caf%C3%A9",
                                "/t#named",
                                "/t#Named",
                                "/moved#named",
                                "/moved#lost",
                                "/hidden#there",
                                "/hidden#lost",
                                "/a.pdf#nameddest",
                                "/gone#x",
                                other.url("/doc#there"),
                                other.url("/doc#readme"),
                                other.url("/doc#lost"),
                                other.url("/bare#lost")))
                .put("/t", html("<p id=caf&eacute;><a name=named></a>"))
                .put("/moved", WebSite.redirect("/t"))
                .put("/hidden", html("<meta name=robots content=noindex><p id=there>"))
                .put("/a.pdf", typed("application/pdf", "%PDF"));
        run(crawler("/").checkLinks());
        assertThat(broken()).containsExactly("/gone 404 status /");
        assertThat(weft("crawl", "--check-anchors").err()).contains("7  broken");
        assertThat(broken())
                .filteredOn(line -> line.endsWith(" null missing_anchor /"))
                .map(line -> line.split(" ", 2)[0])
                .containsExactlyInAnyOrder(
                        "/#lost", "/t#Named", "/moved#lost", "/hidden#lost", "other:/doc#lost", "other:/bare#lost");

        site.page("/", "/t#named").put("/t", html("The anchor has gone"));
        assertThat(weft("crawl", "--refresh").status()).isOne();
        assertThat(broken()).containsExactly("/t#named null missing_anchor /");
    }
}
