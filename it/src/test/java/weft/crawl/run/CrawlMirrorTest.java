package weft.crawl.run;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;
import static weft.it.WebSite.typed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.Page;
import weft.crawl.Skip;
import weft.it.CommandFixture;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

/** The job of keeping a copy of one part of a site, with its files. */
class CrawlMirrorTest extends CrawlFixture {
    private Map<String, String> files() throws IOException {
        Map<String, String> contents = new HashMap<>();
        try (Stream<Path> all = Files.walk(folder.resolve("copy"))) {
            for (Path file : all.filter(Files::isRegularFile)
                    .filter(each -> !each.toString().endsWith(".html"))
                    .toList()) {
                contents.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return contents;
    }

    @Test
    void matchingFilesOfAnyTypeAndHostAreStoredAndKeptCurrent() throws Exception {
        try (WebSite cdn = new WebSite("127.0.0.2")) {
            cdn.otherwise = target -> typed("application/pdf", "far " + target);
            site.put(
                            "/",
                            html(
                                    "<img src=plot.png>",
                                    "a.pdf",
                                    "data.xml",
                                    "other.zip",
                                    "get?id=1",
                                    cdn.url("/b.pdf"),
                                    cdn.url("/page")))
                    .put("/a.pdf", typed("application/pdf", "first"))
                    .put("/data.xml", typed("application/xml", "<data/>"))
                    .put("/plot.png", typed("image/png", "pixels"))
                    .put("/other.zip", typed("application/zip", "no"))
                    .put("/get?id=1", WebSite.redirect(cdn.url("/c.pdf")));
            CommandFixture.assertRefused(
                    weft("crawl", site.url("/"), "--files", "pdf"),
                    2,
                    "--files needs a folder to store them in: --dir DIR");
            assertThat(weft(
                                    "crawl",
                                    site.url("/"),
                                    "--delay=0",
                                    "--files",
                                    "\\.(pdf|xml|png)$",
                                    "--dir",
                                    folder.resolve("copy").toString())
                            .status())
                    .isZero();
            assertThat(files())
                    .isEqualTo(Map.of(
                            "a.pdf",
                            "first",
                            "data.xml",
                            "<data/>",
                            "plot.png",
                            "pixels",
                            "b.pdf",
                            "far /b.pdf",
                            "c.pdf",
                            "far /c.pdf"));
            assertThat(cdn.takeTargets()).containsExactlyInAnyOrder("/b.pdf", "/c.pdf");

            site.put("/a.pdf", typed("application/pdf", "second"));
            try (Stream<Path> all = Files.walk(folder.resolve("copy"))) {
                Files.delete(all.filter(file -> file.endsWith("plot.png"))
                        .findFirst()
                        .orElseThrow());
            }
            assertThat(weft("crawl", "--refresh").status()).isZero();
            assertThat(files()).hasSize(5).containsEntry("a.pdf", "second").containsEntry("plot.png", "pixels");
            assertThat(cdn.hits)
                    .map(WebSite.Hit::status)
                    .containsOnlyOnce(404)
                    .filteredOn(status -> status == 304)
                    .hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a/docs/", "/a/docs", "/a/docs/index", "/latest/"})
    void noParentKeepsToTheFolderThatTheSeedLeadsTo(String seed) throws Exception {
        site.robots("Sitemap: " + site.url("/map.xml"))
                .put("/map.xml", typed("text/plain", site.url("/a/docs/listed") + "\n" + site.url("/blog")))
                .put("/a/docs", WebSite.redirect("/a/docs/"))
                .put("/latest/", WebSite.redirect("/a/docs/"))
                .put("/a/docs/away", WebSite.redirect("/a/"))
                .page("/a/docs/", "index", "deep/er", "..", "../docs-old/", "away")
                .page("/a/docs/index", ".");
        site.otherwise = WebSite::html;
        assertThat(run(crawler(seed).noParent()).skipped(Skip.PARENT)).isEqualTo(4);
        assertThat(stored())
                .containsExactlyInAnyOrder("/a/docs/", "/a/docs/index", "/a/docs/deep/er", "/a/docs/listed");
        run(crawler().clear("no-parent"));
        assertThat(stored()).contains("/a/", "/blog", "/a/docs-old/");
    }

    @Test
    void ownerGoesPastNoindexAndNofollowButNotRobotsTxt() throws Exception {
        site.robots("User-agent: *\nDisallow: /barred")
                .put("/", html("<meta name=robots content=noindex,nofollow>", "/a"))
                .put("/a", html("<a rel=nofollow href=/b></a>", "/barred"))
                .page("/b");
        assertThat(crawl().pages()).isZero();
        run(crawler().ignoreNofollow());
        assertThat(stored()).containsExactly("/a", "/b");
        run(crawler().ignoreNoindex());
        assertThat(stored()).containsExactly("/a", "/b", "/");
        assertThat(site.takeTargets()).doesNotContain("/barred");
    }

    @Test
    void refreshAllAsksForEveryPageConditionally() throws Exception {
        site.page("/", "/story/1", "/story/2").page("/story/1").page("/story/2");
        run(crawler("/").listPattern("/$"));
        site.put("/story/1", html("Corrected")).takeTargets();
        run(crawler().refreshAll());
        assertThat(site.hits)
                .map(hit -> hit.target() + " " + hit.status())
                .contains("/ 304", "/story/1 200", "/story/2 304");
        assertThat(pages()).map(Page::text).contains("Corrected");

        site.takeTargets();
        backend.execute(location, "UPDATE task SET state = 'new' WHERE url LIKE '%/2'");
        run(crawler().refreshAll());
        assertThat(site.takeTargets())
                .as("it goes on with one that was cut off")
                .containsExactly("/story/2");
        run(crawler().refreshAll());
        assertThat(site.takeTargets()).hasSize(3);
    }

    @Test
    void filesAreFoundInAnyCaseWithAnyQueryAndInAnyFolder() throws Exception {
        List<String> wanted = List.of(
                "/reports/Q1.PDF",
                "/reports/data.xlsx?v=2",
                "/reports/a.pdf;v=3",
                "/get?file=b.pdf",
                "/wp-content/uploads/c.pdf");
        wanted.forEach(target -> site.put(target, typed("application/octet-stream", target)));
        site.page(
                "/reports/",
                Stream.concat(wanted.stream(), Stream.of("/about", "/d.pdf.zip"))
                        .toArray(String[]::new));
        Program crawl = weft(
                "crawl",
                site.url("/reports/"),
                "--delay=0",
                "--no-parent",
                "--files",
                "\\.(pdf|xlsx)$",
                "--dir",
                folder.resolve("all").toString());
        assertThat(crawl.status()).isZero();
        assertThat(site.takeTargets()).containsAll(wanted).hasSize(6);
        assertThat(backend.execute(location, "SELECT count(file) FROM task")).isEqualTo("5");
    }

    @ParameterizedTest
    @CsvSource({
        "202, '', not_ready",
        "200, <html><input type=password>, sign_in",
        "200, <html>Down for repairs, wrong_content"
    })
    void standInTakesThePlaceOfNoFileOrPage(int status, String html, String code) throws Exception {
        site.page("/", "/a.pdf", "/page")
                .put("/a.pdf", typed("application/pdf", "first"))
                .page("/page");
        String dir = folder.resolve("mirror").toString();
        assertThat(weft("crawl", site.url("/"), "--delay=0", "--files=pdf$", "--dir", dir)
                        .status())
                .isZero();

        site.put("/a.pdf", new WebSite.Answer(status, Map.of("Content-Type", "text/html"), html));
        site.put("/page", new WebSite.Answer(202, Map.of("Content-Type", "text/html"), "Wait"));
        CommandFixture.assertRefused(weft("crawl", "--refresh"), 1, code);
        assertThat(pages()).map(Page::text).containsExactlyInAnyOrder("This is /", "This is /page");
        assertThat(exported("--failed")).isEmpty();
        try (Stream<Path> files = Files.walk(Path.of(dir))) {
            assertThat(files.filter(file -> file.toString().endsWith(".pdf")))
                    .singleElement(InstanceOfAssertFactories.PATH)
                    .hasContent("first");
        }
    }
}
