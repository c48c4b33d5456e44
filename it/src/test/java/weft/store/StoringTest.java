package weft.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Fault;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.it.CommandFixture;
import weft.it.Program;

class StoringTest extends CommandFixture {
    @Test
    void folderGetsTheWholeSuccessfulBodiesAndNothingElse() throws Exception {
        String small = SITE.serve(WireMock.okForContentType("text/html", "small"));
        String large = SITE.serve(WireMock.ok("x".repeat(3_000_000)));
        String tooLarge = SITE.serve(WireMock.ok("x".repeat(5_000_000)));
        String changing = SITE.serve(WireMock.ok("{{randomValue type='UUID'}}").withTransformers("response-template"));
        String missing = SITE.serve(WireMock.notFound().withBody("no"));
        List<JsonNode> records = records(fetch(
                        "--dir",
                        file("d"),
                        "--max-filesize=4M",
                        small,
                        small,
                        small + "?A",
                        large,
                        changing,
                        changing,
                        tooLarge,
                        missing)
                .out());
        for (JsonNode record : records.subList(0, 6)) {
            assertStored(record, file("d"));
        }
        assertThat(records.subList(6, 8)).allMatch(record -> record.get("file").isNull());
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).hasSize(5);
        }
    }

    @Test
    void earlierBodyIsReplacedOnlyOnRequest() throws Exception {
        String url = SITE.serve(WireMock.ok("old"));
        Path first = Path.of(
                file("d"), column(fetch("--dir", file("d"), url), "/file").getFirst());
        SITE.change(url, WireMock.ok("new"));
        assertStored(records(fetch("--dir", file("d"), url).out()).getFirst(), file("d"));
        assertThat(first).hasContent("old");
        assertThat(fetch("--dir", file("d"), "--overwrite", url).status()).isZero();
        assertThat(first).hasContent("new");
    }

    @Test
    void linkInTheFolderLeadsNoFileOut() throws Exception {
        String url = SITE.serve(WireMock.ok("x"));
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("d"))
                        .resolve("127.0.0.1~http~" + URI.create(url).getPort()),
                outside);
        Program program = fetch("--dir", file("d"), url);
        assertThat(column(program, "/error/code")).containsExactly("write");
        assertThat(program.status()).isEqualTo(3);
        assertThat(outside).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.warc", "a.warc.gz"})
    void archiveIsValidAndHasEveryHopAndNoSecret(String name) throws Exception {
        String end = SITE.serve(WireMock.ok("the end ".repeat(100)));
        String hop = SITE.serve(WireMock.temporaryRedirect(end + "?key=hunter2hunter2")
                .withHeader("Set-Cookie", "id=hunter2")
                .withBody("moved"));
        Program program = fetch(
                "-k",
                "--warc",
                file(name),
                "-H",
                "X-Key: hunter2hunter2",
                "--header-host=*",
                "--retry=1",
                hop.replace("//", "//u:hunter2@") + "?a=%C3%A9",
                SITE.secure(end),
                SITE.serve(WireMock.ok("x".repeat(1_000_000)).withHeader("Content-Encoding", "identity")),
                SITE.serve(WireMock.serviceUnavailable()),
                SITE.serve(WireMock.aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK)));
        assertThat(column(program, "/status")).containsExactly("200", "200", "200", "503", "null");
        assertThat(program.out()).doesNotContain("hunter2");
        String archive = validated(file(name));
        assertThat(archive)
                .contains("moved", "cookie: ***", "x-key: ***", "WARC-Protocol: h2", "content-encoding: gzip")
                .doesNotContain("hunter2");
        assertThat(archive.lines().filter(line -> line.matches("WARC-Type: (request|response)")))
                .hasSize(2 * 6);
    }

    @Test
    void headRequestsArchiveButStoreNoBody() throws Exception {
        Program program = fetch(
                "-I",
                "--dir",
                file("d"),
                "--warc",
                file("a.warc"),
                SITE.serve(WireMock.ok("abc").withHeader("Content-Length", "3")));
        assertThat(program.out()).contains("\"bytes\":0,", "\"file\":null");
        assertThat(validated(file("a.warc"))).contains("HEAD /");
    }

    @Test
    void secretThatSpansMostOfAUrlDoesNotBreakTheArchive() throws Exception {
        String url = SITE.serve(WireMock.ok());
        assertThat(fetch("--warc", file("a.warc"), "-H", "X-Source: " + url.substring("http:".length()), url)
                        .status())
                .isZero();
        assertThat(validated(file("a.warc"))).contains("GET /", "x-source: ***");
    }

    @ParameterizedTest
    @CsvSource({"384, --quiet", "224, --concurrency=64"})
    void listFitsItselfToTheLimitOnOpenFiles(int limit, String option) throws Exception {
        String url = SITE.serve(WireMock.ok("x".repeat(600_000))
                .withHeader("Content-Encoding", "identity")
                .withChunkedDribbleDelay(4, 400));
        Path list = Files.write(
                folder.resolve("urls.txt"),
                IntStream.range(0, 120).mapToObj(row -> url + "?" + row).toList());
        List<String> command = command(
                "-i", list.toString(), option, "--per-host=120", "--dir", file("d"), "--warc", file("a.warc.gz"));
        command.addAll(0, List.of("bash", "-c", "ulimit -n " + limit + " && exec \"$@\"", "bash"));
        Program program = Program.run(command, new byte[0]);
        assertThat(program.status()).as(program.err()).isZero();
        assertThat(column(program, "/status")).hasSize(120).containsOnly("200");
        assertThat(Files.size(folder.resolve("a.warc.gz")))
                .as("compressed, whatever the label")
                .isLessThan(1_000_000);
    }
}
