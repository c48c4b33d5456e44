package weft.crawl.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import weft.crawl.Page;
import weft.it.CrawlFixture;
import weft.it.WebSite;
import weft.it.WebSite.Answer;

class CrawlReadingTest extends CrawlFixture {
    @Test
    void refreshHeaderIsALink() throws Exception {
        site.put("/", new Answer(200, Map.of("Content-Type", "text/html", "Refresh", "0; url=/next"), "<p>wait"))
                .page("/next");
        crawl();
        assertThat(stored()).containsExactlyInAnyOrder("/", "/next");
    }

    @Test
    void sitemapIsReadWhateverItsType() throws Exception {
        site.robots("Sitemap: /map")
                .page("/")
                .put("/map", WebSite.typed("binary/octet-stream", "<urlset><url><loc>/listed</loc></url></urlset>"))
                .page("/listed");
        crawl();
        assertThat(stored()).containsExactlyInAnyOrder("/", "/listed");
    }

    @Test
    void robotInsideABrowsersUserAgentObeysItsOwnRules() throws Exception {
        site.robots("User-agent: Mozilla\nDisallow: /\nUser-agent: ExampleBot\nDisallow: /tag/*/$")
                .page("/", "/tag/a/b/", "/tag/a/b")
                .page("/tag/a/b/")
                .page("/tag/a/b");
        run(crawler("/")
                .fetcher(http -> http.proxy("").header("User-Agent", "Mozilla/5.0 (compatible; ExampleBot/0.1)")));
        assertThat(stored()).containsExactlyInAnyOrder("/", "/tag/a/b");
    }

    @Test
    void encodingThatJavaLacksIsStoredUnderTheNearestName() throws Exception {
        site.put("/", WebSite.typed("text/html", "<meta charset=iso-8859-14><title>Croeso</title>"));
        crawl();
        assertThat(pages()).extracting(Page::charset).map(Object::toString).containsExactly("ISO-8859-15");
    }
}
