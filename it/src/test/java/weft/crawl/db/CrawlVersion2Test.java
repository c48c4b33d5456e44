package weft.crawl.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.it.WebSite.html;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.crawl.CrawlException;
import weft.crawl.CrawlerBuilder;
import weft.crawl.Page;
import weft.crawl.Status;
import weft.it.Backend;
import weft.it.CrawlFixture;
import weft.it.WebSite;

/**
 * Weft wrote both databases when its format was version 2, with {@code --check-links --depth 1} and then {@code --refresh}, by when
 * /gone had gone. Here {@link #site} is the proxy.
 */
class CrawlVersion2Test extends CrawlFixture {
    @BeforeEach
    void restoreVersion2() throws Exception {
        backend.restore(location, "version2");
    }

    @Test
    void everyReportReadsItAsItIs() throws Exception {
        assertThat(pages()).extracting(Page::title).containsExactlyInAnyOrder("home", "kept", "edited", "leaving");
        assertThat(status().changes()).isEmpty();
        assertThat(exported("--changed"))
                .map(page -> page.get("change").asText())
                .hasSize(4)
                .containsOnly("new");
        assertThat(exported("--failed"))
                .map(link -> link.get("found_on").asText() + " "
                        + link.get("link_text").asText())
                .containsExactlyInAnyOrder(
                        "http://site.test/ to /gone", "http://site.test/ to /typo", "http://site.test/kept to /typo");
        assertThat(exported("--untested"))
                .map(link -> link.get("status").asInt())
                .containsExactly(999);
        assertThat(version()).isEqualTo("2");
    }

    @Test
    void itResumesAndRefreshes() throws Exception {
        Map<String, String> before =
                pages().stream().collect(Collectors.toMap(Page::url, page -> new String(page.raw(), UTF_8)));
        before.forEach((url, body) -> site.put(url, html(body)));
        site.put("http://site.test/deep", html("<title>deep</title>"));
        assertThat(run(throughProxy().clear("depth")).pages()).isEqualTo(5);
        assertThat(site.takeTargets()).containsExactly("http://site.test/robots.txt", "http://site.test/deep");
        assertThat(version()).isEqualTo("3");

        site.put("http://site.test/kept", html(before.get("http://site.test/kept") + "<!-- only markup -->"))
                .put("http://site.test/edited", html("<title>edited</title>More"))
                .put("http://site.test/leaving", WebSite.status(410))
                .put("http://site.test/gone", html("Back"));
        assertThat(run(throughProxy().refresh()).changes()).contains(new Status.Changes(1, 1, 1));
    }

    /** The conversion has been made by the time that this seed is refused. */
    @Test
    void conversionThatIsCutOffLeavesVersion2() throws Exception {
        assertThatThrownBy(() -> run(throughProxy().seeds("http://stranger.test/")))
                .hasMessageContaining("addSeeds()");
        assertThat(version()).isEqualTo("2");
        assertThat(run(throughProxy()).pages()).isEqualTo(4);
    }

    /** It has several chunks of pages, with gaps in their ids, and one that is empty. */
    @Test
    void conversionLosesNothingThoughItIsKilled() throws Exception {
        backend.execute(
                location,
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 700)"
                        + " INSERT INTO page (key, url, status, depth, fetched_at, content_type, charset, title, text, raw)"
                        + " SELECT " + (backend == Backend.SQLITE ? "CAST(i AS blob)" : "int4send(i)")
                        + ", url || i, status, depth, fetched_at, content_type, charset, 'copy', text || ' 経糸 ' || i, raw"
                        + " FROM n, page WHERE title = 'kept'");
        backend.execute(location, "DELETE FROM page WHERE title = 'copy' AND id % 7 = 0");
        backend.execute(location, "UPDATE page SET text = '', raw = '' WHERE title = 'leaving'");
        List<String> before = everyRow();
        assertThat(before).hasSizeGreaterThan(600);

        KilledConversion.in(this);
        assertThat(version()).isEqualTo("2");
        assertThat(everyRow()).isEqualTo(before);

        run(throughProxy());
        assertThat(version()).isEqualTo("3");
        assertThat(everyRow()).isEqualTo(before);
    }

    @Test
    void viewOfAnOldColumnStopsTheConversionUntilItIsDropped() throws Exception {
        backend.execute(location, "CREATE VIEW words AS SELECT url, text FROM page");
        assertThatThrownBy(() -> run(throughProxy()))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("text");
        assertThat(version()).isEqualTo("2");
        assertThat(backend.execute(location, "SELECT count(*) FROM words")).isEqualTo("5");
        backend.execute(location, "DROP VIEW words");
        assertThat(run(throughProxy()).pages()).isEqualTo(4);
    }

    @Test
    void mirrorReadsItsPagesAgainForTheFilesThatWerePassedOver() throws Exception {
        backend.execute(location, "INSERT INTO setting (name, value) VALUES ('files', 'pdf$')");
        run(throughProxy().keeper(Page::title));
        assertThat(backend.execute(location, "SELECT count(etag) FROM task")).isEqualTo("0");
    }

    private CrawlerBuilder throughProxy() {
        return crawler().fetcher(http -> http.proxy(site.url("")));
    }

    private String version() throws Exception {
        return backend.execute(
                location, backend == Backend.SQLITE ? "PRAGMA user_version" : "SELECT version FROM weft_schema");
    }
}
