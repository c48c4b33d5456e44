package weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.typed;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

class SnapshotTest {
    @AutoClose
    final WebSite site = new WebSite();

    @TempDir
    Path folder;

    @Test
    void pagesAreSavedWithTheirAssetsAndListedInOrder() throws Exception {
        Path dir = folder.resolve("out");
        site.put("/a.png", typed("image/png", "PNG"))
                .put("/s.css", typed("text/css", "b{}"))
                .page("/quick");
        site.otherwise = target -> {
            CrawlFixture.waitUntil(() -> Files.exists(dir.resolve("3/index.html")));
            return target.equals("/slow")
                    ? typed(
                            "text/html; charset=latin1",
                            "<link rel=stylesheet href=s.css><img src=a.png><img src=/a.png><img src=lost>\u00E9")
                    : WebSite.status(404);
        };
        Program program = Program.example(
                "snapshot", "--dir", dir.toString(), site.url("/slow"), site.url("/gone"), site.url("/quick"));
        assertThat(program.status()).isOne();
        assertThat(program.err().lines())
                .containsExactlyInAnyOrder(
                        "Cannot save " + site.url("/gone") + ": status 404",
                        "Cannot save " + site.url("/lost") + ": status 404");
        assertThat(Files.readAllLines(dir.resolve("manifest.tsv")))
                .containsExactly(
                        site.url("/slow\t1/index.html\t2\t3"),
                        site.url("/gone\t\t0\t0"),
                        site.url("/quick\t3/index.html\t0\t0"));
        String page = Files.readString(dir.resolve("1/index.html"));
        assertThat(page).contains("\u00E9", site.url("/lost"));
        assertThat(dir.resolve("1/" + page.replaceAll(".*src=\"(\\d\\.png).*", "$1")))
                .hasContent("PNG");
        assertThat(dir.resolve("1/" + page.replaceAll(".*href=\"(\\d\\.css).*", "$1")))
                .hasContent("b{}");
        assertThat(Program.example("snapshot", "--dir", dir.toString(), site.url("/quick"))
                        .err())
                .contains("exists");
    }

    @Test
    void savedPageNeedsNothingFromItsOldFolder() throws Exception {
        site.put("/a.svg", typed("image/svg+xml", "SVG")).put("/", typed("text/html", """
  <picture><source srcset=b.webp><img src=a.svg#one crossorigin integrity=x></picture><img src=a.svg#two>
  <img src=""><script src=j.js></script><form action=f></form><a href=#top></a>"""));
        Path dir = folder.resolve("out");
        assertThat(Program.example("snapshot", "--dir", dir.toString(), site.url("/"))
                        .out())
                .endsWith("\t1\t1\n");
        assertThat(dir.resolve("1/index.html"))
                .content()
                .contains(
                        "<picture><img src=\"1.svg#one\"></picture><img src=\"1.svg#two\">",
                        "<img src=\"\">",
                        site.url("/j.js"),
                        site.url("/f"),
                        "\"#top\"");
    }
}
