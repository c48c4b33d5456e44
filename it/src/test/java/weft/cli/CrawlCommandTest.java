package weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.WebSite.html;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.crawl.Crawler;
import weft.crawl.Page;
import weft.it.Backend;
import weft.it.CommandFixture;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

class CrawlCommandTest extends CrawlFixture {
    @Test
    void crawlStatusAndExportAgree() throws Exception {
        site.put("/", html("<title>Ho\u001Bme</title>Hello", "/gone", "/a")).page("/a");
        String dir = folder.resolve("pages").toString();
        String warc = folder.resolve("all.warc.gz").toString();
        Program crawl = weft("crawl", site.url("/"), "--delay=0", "--dir", dir, "--warc", warc);
        assertThat(crawl.status()).isOne();
        assertThat(crawl.err())
                .startsWith("2 pages. Tasks: 0 new, 0 working, 2 done, 1 failed.")
                .contains("status 404: " + site.url("/gone"));
        assertThat(crawl.err()).startsWith(weft("status").out()).contains("export --failed");
        assertThat(new ObjectMapper()
                        .readTree(weft("status", "--json").out())
                        .at("/errors/404")
                        .asInt())
                .isOne();

        JsonNode home =
                new ObjectMapper().readTree(weft("export", "--raw").lines().getFirst());
        assertThat(Stream.of("url", "status", "title", "text")
                        .map(field -> home.get(field).asText()))
                .containsExactly(site.url("/"), "200", "Ho\u001Bme", "Hello");
        assertThat(Path.of(dir, home.get("file").asText()))
                .hasBinaryContent(home.get("raw").binaryValue());
        CommandFixture.assertStored(home, dir);

        site.page("/a", "/b").page("/b").page("/gone");
        assertThat(weft("crawl", "--refresh", "--delay=0", "-q", "--warc", warc))
                .isEqualTo(new Program(1, "", ""));
        assertThat(CommandFixture.validated(warc)).contains("Hello", "This is /b");
    }

    @Test
    void sameCommandResumesAfterKill() throws Exception {
        site.tree(1500);
        for (int hits : List.of(200, 700)) {

            Process process = start("crawl", site.url("/0"), "--delay=0");
            try {
                waitUntil(() -> site.hits.size() > hits);
            } finally {
                process.destroyForcibly().waitFor();
            }
            assertThat(status().pages()).isPositive();
            if (backend == Backend.POSTGRESQL) {
                backend.execute(location, "UPDATE crawler SET expires = now(), lease = '0'");
            }
        }
        assertThat(weft("crawl", site.url("/0"), "--delay=0", "-q")).isEqualTo(new Program(0, "", ""));
        assertThat(stored()).hasSize(1500).doesNotHaveDuplicates();
    }

    @Test
    void seedsReachRunningCrawlAndInterruptEndsIt() throws Exception {
        site.page("/").page("/later");
        Process process = start("crawl", site.url("/"), "--delay=0", "--follow");
        try {
            waitUntil(() -> site.hits.size() == 2);
            if (backend == Backend.SQLITE) {
                CommandFixture.assertRefused(weft("crawl"), 2, "another crawl is running");
                CommandFixture.assertRefused(
                        weft("crawl", site.url("/later"), "--add-seeds", "--depth=1"), 2, "no other rules");
            }
            assertThat(weft("crawl", site.url("/later"), "--add-seeds", "--delay=0")
                            .status())
                    .isZero();
            waitUntil(() -> status().pages() == 2);
            process.toHandle().destroy();
            assertThat(process.errorReader().lines()).contains("Interrupted. The same command goes on from here.");
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void crawlThatStoresNothingSaysWhy() throws Exception {
        site.robots("User-agent: *\nDisallow: /");
        CommandFixture.assertRefused(
                weft("crawl", site.url("/"), "-q"),
                1,
                "no page was stored.\n          1  skipped, robots: " + site.url("/"));
    }

    @Test
    void mistakesAreRefusedBeforeAnythingIsMade() throws Exception {
        CommandFixture.assertRefused(
                weft("crawl", site.url("/"), "--include", "*.html"),
                2,
                "--include: '*.html' is not a regular expression");
        CommandFixture.assertRefused(
                weft("crawl", "ftp://me:hunter2@127.0.0.1/"), 2, "cannot crawl 'ftp://***@127.0.0.1/'");
        CommandFixture.assertRefused(weft("crawl"), 2, "there is no crawl in");
        CommandFixture.assertRefused(weft("export"), 2, "there is no crawl in");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void seedsComeFromAListAndAFinishedCrawlMentionsRefresh() throws Exception {
        site.page("/a").page("/b");
        Path list = Files.writeString(
                folder.resolve("seeds.csv"), "name,url\nA," + site.url("/a") + "\nB," + site.url("/b"));
        assertThat(weft("crawl", "-i", list.toString(), "--delay=0").err())
                .startsWith("2 pages")
                .doesNotContain("--refresh");
        assertThat(weft("crawl", "-i", list.toString()).err()).contains("--refresh looks for");
        Files.writeString(list, site.url("/a") + "\nmailto:a@b");
        CommandFixture.assertRefused(weft("crawl", "-i", list.toString()), 2, "row 2");
    }

    @Test
    void exportMakesTextForASearchIndexFromTheStoredBytes() throws Exception {
        String article =
                "<main><h1>On looms</h1><p>A weft runs across <a href=?print>the warp</a> of a loom.</p></main>";
        site.put("/", html("<nav>Home</nav>" + article)).put("/?print", html("<nav>Back</nav>" + article));
        crawl();
        backend.execute(location, "UPDATE page SET text_zstd = raw_zstd");
        assertThat(exported("--unique"))
                .map(page -> page.get("text").asText())
                .containsExactly(
                        "Home\n\nOn looms\n\nA weft runs across the warp of a loom.",
                        "Back\n\nOn looms\n\nA weft runs across the warp of a loom.");
        assertThat(exported("--unique", "--main", "--markdown"))
                .map(page -> page.get("text").asText())
                .containsExactly("# On looms\n\nA weft runs across [the warp](" + site.url("/?print") + ") of a loom.");
    }

    /** Three pages share each text, and the first of them takes longest. */
    @Test
    void exportOnSeveralCoresKeepsTheOrderAndTheFirstOfEachText() throws Exception {
        site.page("/", IntStream.range(0, 90).mapToObj(i -> "/" + i).toArray(String[]::new));
        for (int i = 0; i < 90; i++) {
            site.put("/" + i, html("<p>Text " + i / 3 + "<i></i>".repeat(i % 3 == 0 ? 5000 : 0)));
        }
        run(crawler("/").followRepeats());
        Set<String> texts = new HashSet<>();
        List<String> firsts = pages().stream()
                .filter(page -> texts.add(page.text()))
                .map(Page::url)
                .toList();
        List<String> command = command("export", "--unique", "--markdown");
        command.add(1, "-XX:ActiveProcessorCount=8");
        assertThat(Program.run(command, new byte[0]).out().lines())
                .map(line -> new ObjectMapper().readTree(line).get("url").asText())
                .hasSize(31)
                .isEqualTo(firsts);
    }

    @Test
    void summaryGivesEachKindOfFailureAnExampleAndARemedy() throws Exception {
        site.page("/", "/404", "/429", "/500", "/loop").put("/loop", WebSite.redirect("/loop"));
        site.otherwise = target -> WebSite.status(Integer.parseInt(target.substring(1)));
        crawl();
        assertThat(weft("status").out())
                .containsPattern("status 404: \\S+/404\\s+The server answered 404\\s+.*weft export --failed --db ")
                .containsPattern("status 429: \\S+/429\\s+.+\\s+.*weft crawl --db .* --retry-failed --per-host 1")
                .containsPattern("status 500: \\S+/500\\s+.+\\s+.*weft crawl --db .* --retry-failed")
                .containsPattern("error too_many_redirects: \\S+/loop\\s+.+\\s+.*--max-redirs");
    }

    @Test
    void progressTellsTheQueue() throws Exception {
        site.page("/", "/a", "/b", "/c");
        Crawler crawler = crawler("/").maxPages(1).build();
        crawler.run();
        assertThat(crawler.progress()).isEqualTo(new Crawler.Progress(1, 0, 3));
    }

    /** The last page's row cannot be read, so the export stops when it has written most of them. */
    @ParameterizedTest
    @ValueSource(strings = {"pages.jsonl", "pages.csv"})
    void exportThatBreaksOffLeavesTheFolderAsItWas(String name) throws Exception {
        site.tree(300);
        run(crawler("/0"));
        Path out = Files.createDirectory(folder.resolve("out"));
        Path earlier = out.resolve(name);
        assertThat(exported("-o", earlier.toString())).isEmpty();
        String whole = Files.readString(earlier);
        assertThat(whole).contains(site.url("/299"));
        backend.execute(location, "UPDATE page SET charset = 'none' WHERE id = (SELECT max(id) FROM page)");
        assertThat(weft("export", "-o", earlier.toString(), "--overwrite").status())
                .isNotZero();
        assertThat(weft("export", "-o", out.resolve("new-" + name).toString()).status())
                .isNotZero();
        assertThat(earlier).content(UTF_8).isEqualTo(whole);
        assertThat(out.toFile().list()).containsExactly(name);
    }

    @Test
    void exportThatIsInterruptedLeavesNothing() throws Exception {
        site.page("/");
        crawl();
        backend.execute(
                location,
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)"
                        + " INSERT INTO page (key, url, status, depth, fetched_at, content_type, charset, title, bytes, text_zstd, raw_zstd)"
                        + " SELECT " + (backend == Backend.SQLITE ? "CAST(i AS blob)" : "int4send(i)")
                        + ", url, status, depth, fetched_at, content_type, charset, title, bytes, text_zstd, raw_zstd FROM n, page");
        Path out = Files.createDirectory(folder.resolve("out"));
        Process export = start("export", "-o", out.resolve("pages.jsonl").toString());
        try {
            waitUntil(() -> Stream.of(out.toFile().listFiles()).anyMatch(file -> file.length() > 0));
            export.toHandle().destroy();
            assertThat(export.waitFor()).isNotZero();
        } finally {
            export.destroyForcibly();
        }
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void progressShowsACrawlsQueueAndAnExportsPages() throws Exception {
        CountDownLatch shown = new CountDownLatch(1);
        site.page("/", "/a", "/b", "/c").otherwise = target -> {
            shown.await();
            return WebSite.html((target + " fills the pipe. ").repeat(20_000));
        };
        runUntilShown("\\d+ URLs  [1-3] queued", shown, "crawl", site.url("/"), "--delay=0", "--per-host=1");
        runUntilShown("\\] \\d/4 ", shown, "export");
    }

    /** Its output is left unread until then, which holds up an export. */
    private void runUntilShown(String progress, CountDownLatch shown, String... args) throws Exception {
        List<String> command = command(args);
        command.add(1, "-Dweft.stderr.terminal=true");
        Process process = new ProcessBuilder(command).start();
        try (Scanner err = new Scanner(process.getErrorStream(), StandardCharsets.UTF_8)) {
            assertThat(err.findWithinHorizon(progress, 0)).isNotNull();
            shown.countDown();
            process.getInputStream().transferTo(OutputStream.nullOutputStream());
            assertThat(process.waitFor()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
