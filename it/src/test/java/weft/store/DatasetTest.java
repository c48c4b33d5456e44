package weft.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;
import static weft.it.WebSite.typed;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.it.BreakingServer;
import weft.it.CommandFixture;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

/** The job of downloading a list of files: large ones, named ones, and again a week later. */
class DatasetTest extends CommandFixture {
    private static final String MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72";

    @AutoClose
    final WebSite site = new WebSite();

    private String list(String text) throws IOException {
        return Files.writeString(folder.resolve("list.csv"), text.replace("$", site.url("")))
                .toString();
    }

    private List<String> recorded(String pointer) throws IOException {
        return records(Files.readString(folder.resolve("out"))).stream()
                .map(record -> record.at(pointer).asText())
                .toList();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve("data"))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void largeFileGoesOnAfterEachBreakAndIsArchivedWhole() throws Exception {
        try (BreakingServer server = new BreakingServer(5_000_000)) {
            assertThat(fetch(server.url(), "--dir", file("data"), "--warc", file("all.warc"))
                            .status())
                    .isZero();
            assertThat(server.starts).containsExactly(0, 5_000_000, 10_000_000);
            assertThat(files()).singleElement(PATH).hasBinaryContent(server.file);
            assertThat(validated(file("all.warc")).length()).isBetween(12_000_000, 12_010_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void largeFileGoesOnAfterAKillUnlessItHasChanged(boolean changes) throws Exception {
        try (BreakingServer server = new BreakingServer(5_000_000)) {
            String[] args = {
                server.url(),
                "--dir",
                Files.createDirectory(folder.resolve("data")).toString(),
                "-o",
                file("out"),
                "--resume"
            };
            server.stalls = true;
            Process killed = new ProcessBuilder(command(args)).start();
            try {
                CrawlFixture.waitUntil(
                        () -> Stream.of(folder.resolve("data").toFile().listFiles())
                                .anyMatch(part -> part.length() > 4_000_000));
            } finally {
                killed.destroyForcibly().waitFor();
            }
            server.stalls = false;
            server.starts.clear();
            if (changes) {
                server.file[0]++;
                server.version = "2";
            }
            assertThat(fetch(args).status()).isZero();
            assertThat(server.starts.element()).isBetween(changes ? 0 : 4_000_000, changes ? 0 : 5_000_000);
            assertThat(files()).singleElement(PATH).hasBinaryContent(server.file);
            JsonNode record = records(Files.readString(folder.resolve("out"))).getFirst();
            assertStored(record, file("data"));
            assertThat(record.get("content_type").asText()).isEqualTo("application/x-large");
        }
    }

    @Test
    void filesGetTheirNamesOnlyInsideTheFolderAndWithTheRightChecksum() throws Exception {
        site.otherwise = _ -> typed("text/plain", "abc");
        String list = list("""
                url,name,sum
                $/1,sub/a.txt,MD5
                $/2,sub/a.txt,
                $/3,../escape,
                $/4,wrong,00000000000000000000000000000000
                $/5,b,sha1:A9993E364706816ABA3E25717850C26C9CD0D89D
                $/6,c,ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
                $/7,d,n/a
                $/8,,
                """.replace("MD5", MD5_OF_ABC));
        Program program = fetch(
                "-i",
                list,
                "--dir",
                file("data"),
                "--name-column",
                "name",
                "--checksum-column",
                "sum",
                "--limit-rate",
                "1M");
        assertThat(column(program, "/error/code"))
                .containsExactly("", "name", "name", "checksum", "", "", "checksum", "name");
        assertThat(files())
                .map(path -> folder.relativize(path).toString())
                .containsExactlyInAnyOrder("data/sub/a.txt", "data/b", "data/c");
        assertThat(site.takeTargets()).containsExactlyInAnyOrder("/1", "/4", "/5", "/6");
        assertRefused(fetch("-i", list, "--checksum-column", "hash"), 2, "Its columns are url, name, sum");
    }

    @Test
    void tableHasTheListsColumnsRunsNoFormulaAndResumes() throws Exception {
        site.put("/1", typed("text/plain", "=cmd|' /C calc'!A0"));
        String list = list("url,note,status\n$/1,@SUM(A1),-5\n$/2,\"é, \"\"b\"\"\",+x\n");
        assertThat(fetch("-i", list, "-o", file("out.csv"), "--body").status()).isOne();
        Files.writeString(folder.resolve("out.csv"), "as Excel saved it");
        site.put("/3", typed("text/plain", "three")).takeTargets();
        list(Files.readString(Path.of(list)) + "$/3,c,d\n");
        fetch("-i", list, "-o", file("out.csv"), "--body", "--resume");

        assertThat(site.takeTargets()).containsExactly("/3");
        assertThat(Files.readString(folder.resolve("out.csv")).split("\r\n"))
                .satisfiesExactly(
                        header -> assertThat(header)
                                .startsWith("\uFEFFrow,input,note,status (list),url,status,")
                                .endsWith(",body"),
                        row -> assertThat(row)
                                .contains(",'@SUM(A1),-5,", ",200,")
                                .endsWith(",'=cmd|' /C calc'!A0"),
                        row -> assertThat(row).contains(",\"é, \"\"b\"\"\",'+x,", ",404,"),
                        row -> assertThat(row).startsWith("3,").endsWith(",three"));
    }

    @Test
    void refreshSaysWhatIsNewChangedTheSameOrGone() throws Exception {
        Stream.of("/same", "/changed", "/gone", "/new", "/dropped", "/down")
                .forEach(target -> site.put(target, typed("text/plain", target)));
        String[] args = {
            "-i",
            list("$/same\n$/changed\n$/dropped\n$/gone\n$/down"),
            "-o",
            file("out"),
            "--dir",
            file("data"),
            "--retry=0",
            "--refresh"
        };
        assertThat(fetch(args).status()).isZero();

        site.put("/changed", typed("text/plain", "anew"))
                .put("/gone", WebSite.status(404))
                .put("/down", WebSite.status(503))
                .takeTargets();
        list("$/new\n$/same\n$/changed\n$/gone\n$/down");
        assertThat(fetch(args).err())
                .contains("1  new", "1  changed", "1  same", "1  gone", "1 row is no longer in the list");
        assertThat(recorded("/change")).containsExactly("new", "same", "changed", "gone", "");
        assertThat(site.hits)
                .filteredOn(hit -> hit.status() == 304)
                .map(WebSite.Hit::target)
                .containsExactly("/same");
        for (JsonNode record : records(Files.readString(folder.resolve("out"))).subList(0, 3)) {
            assertStored(record, file("data"));
        }
        assertThat(files()).hasSize(6);

        site.put("/down", typed("text/plain", "/down"));
        fetch(args);
        assertThat(recorded("/change")).containsExactly("same", "same", "same", "gone", "same");
    }

    @Test
    void recordsAreAListThemselves() throws Exception {
        site.put("/a", WebSite.redirect("/b")).page("/b");
        fetch("-i", list("url,id\n$/a,7\n"), "-o", file("out"));
        Program again = fetch("-i", file("out"));
        assertThat(column(again, "/input")).containsExactly(site.url("/a"));
        assertThat(column(again, "/columns/id")).containsExactly("7");
    }

    @Test
    void laterRunsVerifyWhatIsOnTheDiskAndFollowAFileToItsNewUrl() throws Exception {
        site.otherwise = target -> typed("text/plain", target.equals("/v2") ? "newer" : "abc");
        List<String> job = List.of(
                "-i",
                list("url,name,md5\n$/a,a,MD5\n$/b,b,MD5\n$/v1,c,\n".replace("MD5", MD5_OF_ABC)),
                "-o",
                file("out"),
                "--dir",
                file("data"),
                "--name-column=name");
        fetch(job.toArray(String[]::new));
        site.takeTargets();
        fetch(Stream.concat(job.stream(), Stream.of("--checksum-column=md5", "--resume"))
                .toArray(String[]::new));
        assertThat(site.takeTargets()).containsExactlyInAnyOrder("/a", "/b");

        site.put("/v1", WebSite.status(404));
        fetch(Stream.concat(job.stream(), Stream.of("--refresh")).toArray(String[]::new));
        site.takeTargets();
        Files.writeString(folder.resolve("data/b"), "rot");
        list(Files.readString(folder.resolve("list.csv")).replace("/v1", "/v2"));
        assertThat(fetch(Stream.concat(job.stream(), Stream.of("--checksum-column=md5", "--refresh"))
                                .toArray(String[]::new))
                        .status())
                .isZero();
        assertThat(site.hits)
                .map(hit -> hit.target() + " " + hit.status())
                .containsExactlyInAnyOrder("/a 304", "/b 200", "/v2 200");
        assertThat(recorded("/change")).containsExactly("same", "same", "changed");
        assertThat(folder.resolve("data/b")).hasContent("abc");
        assertThat(folder.resolve("data/c")).hasContent("newer");
        assertRefused(fetch("-i", file("list.csv"), "--dir", file("data"), "--name-column=url"), 2, "has the URLs");
    }

    @Test
    void changeThatACutOffRefreshFoundIsStillReported() throws Exception {
        String[] args = {"-i", list("$/a"), "-o", file("out"), "--dir", file("data"), "--refresh"};
        site.page("/a").page("/b");
        fetch(args);
        site.page("/a", "/more");
        fetch(args);
        Files.move(folder.resolve("out.previous"), folder.resolve("out.earlier")); // As if it had not ended.
        list("$/b\n$/a");
        fetch(args);
        assertThat(recorded("/change")).containsExactly("new", "changed");
        assertThat(files()).hasSize(2);
    }
}
