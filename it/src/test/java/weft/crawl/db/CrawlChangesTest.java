package weft.crawl.db;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;

import java.util.List;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlDatabase;
import weft.crawl.Status;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/** The job of keeping a search index in step with a site. */
class CrawlChangesTest extends CrawlFixture {
    private List<String> changes() {
        try (CrawlDatabase database = CrawlDatabase.open(location)) {
            return database.changes()
                    .map(each -> each.change() + " " + each.page().url().replace(site.url(""), ""))
                    .toList();
        }
    }

    @Test
    void eachRefreshTellsWhatIsNewChangedAndGone() throws Exception {
        List<String> first = List.of("/same", "/text", "/title", "/image", "/404", "/noindex", "/moved", "/500");
        first.forEach(site::page);
        site.page("/", first.toArray(String[]::new));
        assertThat(crawl().changes()).isEmpty();
        assertThat(changes()).hasSize(9).allMatch(change -> change.startsWith("new "));

        site.put("/text", html("Other words", "/added"))
                .page("/added")
                .put("/title", html("<title>New</title>This is /title"))
                .put("/image", html("This is /image<img src=a.png>"))
                .put("/404", WebSite.status(404))
                .put("/noindex", html("<meta name=robots content=noindex>"))
                .put("/moved", WebSite.redirect("/same"))
                .put("/500", WebSite.status(500));
        assertThat(weft("crawl", "--refresh", "--retry=0").err()).contains("1 new, 3 changed and 3 gone");
        assertThat(exported("--changed"))
                .map(page -> page.get("change").asText() + " "
                        + page.get("url").asText().replace(site.url(""), "") + " "
                        + page.get("text").isNull())
                .containsExactlyInAnyOrder(
                        "new /added false",
                        "changed /text false",
                        "changed /title false",
                        "changed /image false",
                        "gone /404 true",
                        "gone /noindex true",
                        "gone /moved true");

        site.page("/404");
        assertThat(run(crawler().refreshAll()).changes()).contains(new Status.Changes(1, 0, 0));
        assertThat(changes()).containsExactly("new /404");
        run(crawler().refresh());
        assertThat(changes()).isEmpty();
    }

    @Test
    void markupAndTimingsAreNoChangeButAFigureOrALinkIs() throws Exception {
        site.page("/", "/nonce", "/timed", "/price", "/link").page("/a").page("/b");
        for (int run = 1; run <= 2; run++) {
            site.put("/nonce", html("<script nonce=" + run + "></script>Words"))
                    .put("/timed", html("Words<p>Page generated in 0.0" + run + " s"))
                    .put("/price", html("Words<footer>Call 555 010" + run + "</footer>"))
                    .put("/link", html("Words", run == 1 ? "/price" : "/timed"));
            run(crawler("/").refresh());
        }
        assertThat(changes()).containsExactlyInAnyOrder("changed /price", "changed /link");
    }

    @Test
    void refreshThatWasCutOffKeepsWhatItHadFound() throws Exception {
        site.page("/", "/a", "/b").page("/a").page("/b");
        crawl();
        site.put("/a", html("Other words"));
        run(crawler().refresh());
        backend.execute(location, "UPDATE task SET state = 'new' WHERE url LIKE '%/b'");
        site.put("/b", html("More words"));
        run(crawler().refresh());
        assertThat(changes()).containsExactlyInAnyOrder("changed /a", "changed /b");
    }
}
