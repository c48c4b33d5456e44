package weft.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.FetcherBuilder;
import weft.http.Response;
import weft.http.url.Url;
import weft.it.CommandFixture;
import weft.it.WebSite;
import weft.lists.ListException;
import weft.lists.Row;
import weft.lists.Rows;
import weft.lists.UrlList;

/** A program reads a list and stores what it fetches, as the command does. */
class FetchJobTest extends CommandFixture {
    @AutoClose
    final WebSite site = new WebSite().page("/a").page("/b").put("/gone", WebSite.status(403));

    private Path table() throws IOException {
        return Files.writeString(
                folder.resolve("list.csv"),
                "\uFEFFsku;url\r\n007;" + site.url("/a") + "\r\n008;" + site.url("/gone") + "\r\n");
    }

    private FetchJobBuilder job() throws IOException {
        return FetchJob.of(UrlList.of(table()))
                .records(folder.resolve("records.jsonl"))
                .dir(folder.resolve("bodies"))
                .warc(folder.resolve("all.warc.gz"))
                .fetcher(http -> http.proxy("").header("X-Key", "first-secret"));
    }

    private static FetchJob.Totals run(FetchJobBuilder builder) throws Exception {
        try (FetchJob job = builder.open()) {
            return job.run();
        }
    }

    @Test
    void listGivesItsRowsAndThenSaysWhereItIsBroken() throws Exception {
        try (Rows rows = UrlList.of(table()).rows()) {
            assertThat(rows).map(Row::columns).containsExactly(Map.of("sku", "007"), Map.of("sku", "008"));
        }
        byte[] latin1 = "example.com/a\nexample.com/caf\u00E9\n".getBytes(ISO_8859_1);
        List<String> urls = new ArrayList<>();
        try (Rows rows =
                UrlList.of(new ByteArrayInputStream(latin1), "the upload").rows()) {
            assertThatThrownBy(() -> rows.forEach(row -> urls.add(row.url())))
                    .isInstanceOf(ListException.class)
                    .hasMessageContaining("line 2 of the upload");
        }
        assertThat(urls).containsExactly("https://example.com/a");
    }

    @Test
    void jobAndCommandResumeEachOthersFiles() throws Exception {
        assertThat(run(job())).isEqualTo(new FetchJob.Totals(2, 1));
        assertStored(records(Files.readString(folder.resolve("records.jsonl"))).getFirst(), file("bodies"));
        assertThatThrownBy(() -> run(job())).isInstanceOf(StoreException.class).hasMessageContaining("exists");
        assertThat(folder.resolve("bodies")).isDirectoryNotContaining("glob:**/.weft-*");
        site.takeTargets();

        assertThat(fetch("-i", file("list.csv"), "-o", file("records.jsonl"), "--dir", file("bodies"), "--resume")
                        .err())
                .contains("2 were done before");
        site.page("/gone");
        assertThat(Weft.run(() -> run(job().retryFailed()))).isEqualTo(new FetchJob.Totals(2, 0));
        assertThat(site.takeTargets()).containsExactly("/gone");
        assertThat(Files.readAllLines(folder.resolve("records.jsonl"))).hasSize(2);
        assertThat(validated(file("all.warc.gz")))
                .contains("This is /gone", "x-key: ***")
                .doesNotContain("first-secret");
    }

    @Test
    void openJobLocksItsFilesAndARefusedOneDoesNot() throws Exception {
        try (FetchJob _ = job().open()) {
            assertThatThrownBy(() -> job().resume().open()).hasMessageContaining("another run");
            assertRefused(fetch("-i", file("list.csv"), "-o", file("records.jsonl"), "--resume"), 2, "another run");
        }
        Files.writeString(folder.resolve("records.jsonl"), "no record\n");
        assertThatThrownBy(() -> job().resume().open()).hasMessageContaining("is not a record");
        assertThat(run(job().overwrite()).rows()).isEqualTo(2);
    }

    @Test
    void archiveAndFolderServeAFetcherOfYourOwnOnPlainThreads() throws Exception {
        site.put("/moved", WebSite.redirect("/a"));
        FetcherBuilder builder = Fetcher.builder()
                .proxy("")
                .step((call, rest) -> rest.send(call.with(call.request().header("X-Signature", "by-a-step"))));
        try (BodyFolder bodies = new BodyFolder(folder.resolve("bodies"));
                WarcArchive archive = new WarcArchive(folder.resolve("own.warc"));
                Fetcher http = archive.addTo(builder).build()) {
            archive.open(Secrets.of(builder));
            Response page = http.get(site.url("/moved"));
            String name = bodies.keep(Url.parse(page.url()), "text/html", page.bytes());
            assertThat(folder.resolve("bodies").resolve(name)).hasContent("This is /a");
            http.open(site.url("/b")).close();
        }
        assertThat(validated(file("own.warc")))
                .contains("HTTP/1.1 302", "This is /a", "This is /b")
                .doesNotContain("by-a-step");
    }
}
