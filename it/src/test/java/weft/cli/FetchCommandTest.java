package weft.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.WireMock;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.it.CommandFixture;
import weft.it.Program;
import weft.it.TestCertificate;

class FetchCommandTest extends CommandFixture {
    @Test
    void recordHasEveryField() throws Exception {
        String target =
                SITE.serve(WireMock.okForContentType("image/x-test", "abc").withHeader("ETag", "v1"));
        String first = SITE.serve(WireMock.temporaryRedirect(target));
        Program program = fetch(first);
        JsonNode record = records(program.out()).getFirst();
        assertThat(program.out())
                .startsWith("{\"row\":1,\"input\":\"" + first + "\",\"url\":\"" + target
                        + "\",\"status\":200,\"error\":null,"
                        + "\"bytes\":3,\"sha256\":\"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\","
                        + "\"content_type\":\"image/x-test\",")
                .contains("\"etag\":[\"v1", "\"redirects\":[\"" + first + "\"],\"attempts\":1,")
                .endsWith("\"file\":null,\"columns\":{}}\n");
        assertThat(Instant.parse(record.get("fetched_at").asText())).isBefore(Instant.now());
        assertThat(record.get("elapsed_ms").isIntegralNumber()).isTrue();
        assertThat(program.status()).isZero();
        assertThat(program.err()).contains("1 row", "bodies were not kept");
    }

    @Test
    void badRowsGetErrorRecordsAndTheRestGoOn() throws Exception {
        String good = SITE.serve(WireMock.ok());
        String dead = good.replace("127.0.0.1", "127.0.0.9");
        Program program = fetch("-q", "--retry", "0", "no url", dead, SITE.serve(WireMock.notFound()), "3.14", good);
        assertThat(column(program, "/error/code")).containsExactly("invalid_url", "connect", "", "invalid_url", "");
        assertThat(column(program, "/status")).containsExactly("null", "null", "404", "null", "200");
        assertThat(program.status()).isEqualTo(1);
        assertThat(program.err()).isEmpty();
    }

    @Test
    void listIsFetchedAtOnce() throws Exception {
        List<String> urls = SITE.crowd(200);
        Path list = Files.write(folder.resolve("urls.txt"), urls);
        Path output = folder.resolve("records.jsonl");
        List<String> command = command("-i", list.toString(), "-o", output.toString(), "--per-host=200");
        command.add(1, "-Xmx1g"); // The default concurrency follows the heap.
        Program program = Program.run(command, new byte[0]);
        assertThat(program.status()).isZero();
        assertThat(program.out()).isEmpty();
        assertThat(records(Files.readString(output)))
                .map(record -> record.get("url").asText())
                .isEqualTo(urls);
    }

    @Test
    void listLongerThanTheWindowHasARecordForEveryRow() throws Exception {
        Path list = Files.writeString(folder.resolve("long.txt"), "nothing\n".repeat(25_000));
        assertThat(column(fetch("-i", list.toString()), "/row"))
                .isEqualTo(IntStream.rangeClosed(1, 25_000)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void listAsPeopleSaveItReadsLikeACleanOne(Charset encoding) throws Exception {
        String url = SITE.serve(WireMock.ok());
        String list = "\uFEFF# my list\r\n\r\n  " + url + "\u00A0\r\n,,;\r" + url + "?a,b=é";
        Program program = fetch(list.getBytes(encoding), "-i", "-");
        assertThat(column(program, "/url")).containsExactly(url, url + "?a,b=%C3%A9");
        assertThat(column(program, "/row")).containsExactly("1", "2");
    }

    @Test
    void bytesThatDoNotFitNameTheLineAndTheOption() throws Exception {
        String url = SITE.serve(WireMock.ok());
        byte[] list = (url + "\r\n\r\n" + url + "?é\r\n").getBytes(ISO_8859_1);
        Program program = fetch(list, "-i", "-");
        assertRefused(program, 2, "line 3 of the standard input");
        assertThat(program.err()).contains("--encoding");
        assertThat(column(program, "/url")).containsExactly(url);
        assertThat(column(fetch(list, "-i", "-", "--encoding", "latin1"), "/url"))
                .containsExactly(url, url + "?%C3%A9");
    }

    @Test
    void missingSchemeMeansVerifiedHttps() throws Exception {
        String bare = SITE.secure(SITE.serve(WireMock.ok())).replace("https://", "");
        Path pem = Files.writeString(folder.resolve("ca.pem"), TestCertificate.pem());
        assertThat(column(fetch(bare), "/error/code")).containsExactly("tls");
        assertThat(column(fetch("--cacert", pem.toString(), bare), "/status")).containsExactly("200");
        assertThat(column(fetch("-k", bare.replace("localhost", "127.0.0.1")), "/status"))
                .containsExactly("200");
    }

    @Test
    void secretsAndControlCharactersStayOutOfTheRecords() throws Exception {
        String url = SITE.serve(WireMock.ok()
                .withHeader("Set-Cookie", "id=hunter2; Path=/")
                .withHeader("Link", "<http://u:hunter2@localhost/>")
                .withHeader("X-Note", "a\u009bb"));
        Program program =
                fetch(url.replace("tp://", "\ttp://u:hunter2@"), "http://u:hunter2/#@localhost", "u:hunter2@localhost");
        assertThat(program.out() + program.err())
                .doesNotContain("hunter2", "\u009b")
                .contains("id=***; Path=/");
        assertThat(column(program, "/status")).containsExactly("200", "null", "null");
    }

    @Test
    void existingOutputIsReplacedOnlyOnRequestAndNeverAfterAMistake() throws Exception {
        String url = SITE.serve(WireMock.ok());
        String output =
                Files.writeString(folder.resolve("old.jsonl"), "precious").toString();
        assertRefused(fetch("-o", output, url), 2, "--overwrite");
        assertRefused(fetch("-o", output, "--overwrite", "-i", output), 2, "both the list and the output");
        assertRefused(fetch("-o", output, "--overwrite", "-i", folder + "/missing"), 2, "cannot read");
        assertRefused(
                fetch(new byte[] {'P', 'K', 3, 4, 0}, "-o", output, "--overwrite", "-i", "-"), 2, "damaged workbook");
        assertThat(Path.of(output)).hasContent("precious");
        assertThat(fetch("-o", output, "--overwrite", url).status()).isZero();
        assertThat(records(Files.readString(Path.of(output)))).hasSize(1);
    }

    @Test
    void badUsageAndUnwritableOutputHaveTheirStatuses() throws Exception {
        assertRefused(fetch(), 2, "nothing to fetch");
        assertRefused(fetch("--concurrency", "0", "x"), 2, "--concurrency");
        assertRefused(fetch("-m", "soon", "x"), 2, "500ms");
        assertRefused(fetch("-o", folder + "/no/such/folder", "x"), 3, "cannot write");
    }

    @Test
    void timeAndSizeLimitsTakeUnits() throws Exception {
        assertThat(column(
                        fetch(
                                "-m",
                                "300ms",
                                "--retry=0",
                                SITE.serve(WireMock.ok().withFixedDelay(5000))),
                        "/error/code"))
                .containsExactly("timeout");
        Program program = fetch(
                "--max-filesize",
                "1K",
                SITE.serve(WireMock.ok("x".repeat(1024))),
                SITE.serve(WireMock.ok("x".repeat(1025))));
        assertThat(column(program, "/error/code")).containsExactly("", "too_large");
    }

    @Test
    void tableKeepsItsOtherCellsAsText() throws Exception {
        String url = SITE.serve(WireMock.ok());
        Program program = fetch(("Stock\r\nsku;link\r\n007;" + url + "\r\n008;\r\n").getBytes(UTF_16), "-i", "-");
        assertThat(program.out()).contains("\"columns\":{\"sku\":\"007\"}");
        assertThat(column(program, "/error/code")).containsExactly("", "invalid_url");
        assertThat(program.err()).contains("Line 2 was taken for the header");
    }

    @Test
    void secretHeadersGoOnlyToTheHostsNamed() throws Exception {
        String url = SITE.serve(WireMock.ok()
                .withTransformers("response-template")
                .withHeader("X-Echo", "is {{request.headers.X-Key}}"));
        String named = url.replace("127.0.0.1", "named.invalid");
        String resolve = "--resolve=named.invalid:" + URI.create(url).getPort() + ":127.0.0.1";
        Program program =
                fetch("-H", "X-Key: hunter2hunter2", "--header-host=127.0.0.1", resolve, "no url", url, named);
        assertThat(column(program, "/error/code")).containsExactly("invalid_url", "", "blocked");
        assertThat(program.out()).contains("is ***").doesNotContain("hunter2");
        assertThat(program.err()).contains("--header-host");
        assertThat(column(fetch("-H", "X-Key: k", "--header-host=NAMED.invalid", resolve, url, named), "/error/code"))
                .containsExactly("blocked", "");
        assertRefused(fetch("-H", "hunter2", url), 2, "'Name: value'");
        assertRefused(fetch("-x", "ftp://x", url), 2, "--proxy");
    }

    @Test
    void closedPipeEndsTheRunQuietly() throws Exception {
        List<String> command = new ArrayList<>(List.of("bash", "-c", "yes 'no url' | \"$@\" | head -1", "bash"));
        command.addAll(command("--plain", "-i", "-"));
        Program program = Program.run(command, new byte[0]);
        assertThat(program.lines()).hasSize(1);
        assertThat(program.err()).isEmpty();
    }

    @Test
    void terminalGetsABarThatIsErasedBeforeTheSummary() throws Exception {
        List<String> command = command(SITE.serve(WireMock.ok().withFixedDelay(700)));
        command.add(1, "-Dweft.stderr.terminal=true");
        assertThat(Program.run(command, new byte[0]).err()).contains("\r\033[K[---", "] 0/1", "\r\033[K1 row in");
    }

    @Test
    void completionScriptKnowsTheOptions() throws Exception {
        String script = Program.run(Program.command("weft.cli.Main", "completion"), new byte[0])
                .out();
        assertThat(script).contains("--retry-failed", "example");
        assertThat(Program.run(List.of("bash"), (script + "complete -p weft").getBytes(UTF_8))
                        .out())
                .contains("_complete_weft");
    }
}
