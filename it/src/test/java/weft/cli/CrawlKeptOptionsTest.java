package weft.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.CommandFixture.assertRefused;
import static weft.it.WebSite.html;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.it.Program;
import weft.it.WebSite;

class CrawlKeptOptionsTest {
    @AutoClose
    final WebSite site = new WebSite();

    @TempDir
    Path folder;

    @Test
    void optionsAndPathsHoldInAnotherWorkingDirectory() throws Exception {
        site.page("/", "/a.html", "/b.html").put("/a.html", html("old")).put("/b.html", html("old b"));
        crawl(folder, site.url("/"), "--delay=0", "--dir=pages", "--warc=all.warc", "-AMyBot", "-HAccept-Language: de");
        Path copies = folder.resolve("pages/127.0.0.1~http~" + site.url("").replaceAll(".*:", ""));
        Files.writeString(copies.resolve("b.html"), "my notes");
        site.put("/a.html", html("new")).put("/b.html", html("new b")).hits.clear();

        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Program later = crawl(elsewhere, "--refresh", "--retry=1", "-HFrom: me");
        assertThat(later.err()).contains("set the setting 'retry' to '1'", "kept from earlier runs: --delay 0 --dir /");
        assertThat(site.hits).hasSize(4).allSatisfy(hit -> {
            assertThat(hit.headers().get("User-Agent")).containsExactly("MyBot");
            assertThat(hit.headers().get("Accept-Language")).containsExactly("de");
        });
        assertThat(elsewhere).isEmptyDirectory();
        assertThat(copies.resolve("a.html")).hasContent("new");
        assertThat(copies.resolve("b.html")).hasContent("new b");
        assertThat(contentsOf(copies)).contains("my notes");
        assertThat(folder.resolve("all.warc")).content(ISO_8859_1).contains("old b", "new b");

        site.hits.clear();
        assertThat(crawl(elsewhere, "--refresh", "--clear=user-agent,warc").err())
                .contains("cleared the setting 'user-agent' ('MyBot')");
        assertThat(site.hits).noneMatch(hit -> hit.headers().get("User-Agent").contains("MyBot"));
        assertRefused(crawl(elsewhere, "--clear=colour"), 2, "--clear takes one of");
    }

    @Test
    void plainNameGetsTheNewContentAndLostFilesComeBack() throws Exception {
        Path copies = folder.resolve("pages/127.0.0.1~http~" + site.url("").replaceAll(".*:", ""));
        Files.writeString(Files.createDirectories(copies).resolve("a.html"), "first");
        site.put("/a.html", html("second"));
        crawl(folder, site.url("/a.html"), "--delay=0", "--dir=pages");
        site.put("/a.html", html("third"));
        crawl(folder, "--refresh");
        assertThat(copies.resolve("a.html")).hasContent("third");
        assertThat(contentsOf(copies)).containsExactlyInAnyOrder("first", "third");

        PathUtils.deleteDirectory(folder.resolve("pages"));
        site.hits.clear();
        crawl(folder);
        assertThat(copies.resolve("a.html")).hasContent("third");
        assertThat(site.hits).isEmpty();
    }

    @Test
    void secretsAreAskedForByNameAndNeverStored() throws Exception {
        site.otherwise = _ -> html("members");
        String proxy = site.url("").replace("//", "//me:hunter2@");
        crawl(
                folder,
                "http://site.test/",
                "--delay=0",
                "-x",
                proxy,
                "-HCookie: id=hunter3",
                "-HX-Key: hunter4",
                "-HReferer: http://me:hunter5@site.test/");
        site.hits.clear();
        assertRefused(
                crawl(folder, "--refresh", "-HX-Key: hunter4", "--resolve=*:80:127.0.0.1"),
                2,
                "the header cookie and the header referer and the proxy's password.");
        assertThat(site.hits).isEmpty();
        assertThat(folder.resolve("crawl.db")).content(ISO_8859_1).doesNotContain("hunter");
    }

    @Test
    void concurrencyThatWasLoweredToFitIsNotKept() throws Exception {
        site.page("/");
        List<String> command = Program.command(
                "weft.cli.Main", "crawl", "--db=" + folder.resolve("crawl.db"), "--concurrency=100", site.url("/"));
        command.addAll(0, List.of("bash", "-c", "ulimit -n 320 && exec \"$@\"", "bash"));
        assertThat(Program.run(command, new byte[0]).err()).contains("the limit on open files allows");
        assertThat(crawl(folder).err()).contains("kept from earlier runs: --concurrency 100");
    }

    private static List<String> contentsOf(Path directory) throws IOException {
        List<String> contents = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                contents.add(Files.readString(file));
            }
        }
        return contents;
    }

    private Program crawl(Path workingDirectory, String... args) throws Exception {
        List<String> command = Program.command("weft.cli.Main", "crawl", "--db=" + folder.resolve("crawl.db"));
        command.addAll(1, List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(args));
        Process process = new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Program(process.waitFor(), "", output);
        } finally {
            process.destroyForcibly();
        }
    }
}
