package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.WireMock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.it.CommandFixture;
import weft.it.Program;

class ResumeTest extends CommandFixture {
    private static final int ROWS = 300;

    private Path list;
    private Path output;

    @BeforeEach
    void name() {
        list = folder.resolve("list.csv");
        output = folder.resolve("records.jsonl");
    }

    private void writeList(Stream<String> urls) throws IOException {
        Files.writeString(list, urls.map(url -> "007," + url + "\n").collect(Collectors.joining("", "sku,url\n", "")));
    }

    private List<String> everything(String... more) {
        List<String> command = command(
                "-i", list.toString(), "-o", output.toString(), "--dir", file("d"), "--warc", file("a.warc.gz"));
        command.addAll(List.of(more));
        return command;
    }

    private Program run(String... more) throws Exception {
        return Program.run(everything(more), new byte[0]);
    }

    private void assertAllAccountedFor(int rows) throws Exception {
        List<JsonNode> records = records(Files.readString(output));
        assertThat(records)
                .map(record -> record.get("row").asInt())
                .isEqualTo(IntStream.rangeClosed(1, rows).boxed().toList());
        String archive = validated(file("a.warc.gz"));
        for (JsonNode record : records) {
            assertStored(record, file("d"));
            assertThat(archive).contains("WARC-Target-URI: " + record.get("url").asText() + "\r");
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).hasSize(rows + 3);
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "KILL, 137"})
    void runThatIsCutOffGoesOnWhereItWas(String signal, int status) throws Exception {
        String quick = SITE.serve(WireMock.ok("quick"));
        String slow = SITE.serve(WireMock.ok("slow").withFixedDelay(30_000));
        writeList(IntStream.range(0, ROWS).mapToObj(i -> (i % 30 == 29 ? slow : quick) + "?" + i));
        // A job in a shell's background, as a build may be, inherits an ignored SIGINT.
        List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT"));
        command.addAll(everything("-q"));
        Process first = new ProcessBuilder(command).start();
        try {
            while (first.isAlive()
                    && !(Files.exists(output) && Files.readAllLines(output).size() > 100)) {
                Thread.sleep(10);
            }
            assertRefused(run("--resume"), 2, "another run");
            Program.run(List.of("sh", "-c", "kill -" + signal + " " + first.pid()), new byte[0]);
            assertThat(first.waitFor()).isEqualTo(status);
        } finally {
            first.destroyForcibly();
        }
        List<String> before = Files.readAllLines(output);
        SITE.change(slow, WireMock.ok("slow"));
        assertThat(run("--resume").status()).isZero();
        assertAllAccountedFor(ROWS);
        assertThat(Files.readAllLines(output)).containsAll(before);
    }

    @Test
    void fullDiskStopsTheRunAndLosesNoRow() throws Exception {
        String small = SITE.serve(WireMock.ok("small"));
        String large = SITE.serve(WireMock.ok("x".repeat(600_000)).withHeader("Content-Encoding", "identity"));
        writeList(IntStream.range(0, ROWS).mapToObj(i -> (i == 0 ? large : small) + "?" + i));
        List<String> command = new ArrayList<>(List.of("bash", "-c", "ulimit -f 100; exec \"$@\"", "bash"));
        command.addAll(everything());
        assertRefused(Program.run(command, new byte[0]), 3, "cannot write");
        assertThat(run("--resume").status()).isZero();
        assertAllAccountedFor(ROWS);
    }

    @Test
    void tornEndsAndMissingBodiesAreMadeGood() throws Exception {
        String url = SITE.serve(WireMock.ok("x"));
        writeList(IntStream.range(0, 9).mapToObj(i -> url + "?" + i));
        assertThat(run("--resume").status()).isZero();
        Files.delete(Path.of(
                file("d"),
                records(Files.readString(output)).getFirst().get("file").asText()));
        for (Path torn : List.of(output, folder.resolve("a.warc.gz"))) {
            Files.write(torn, Arrays.copyOf(Files.readAllBytes(torn), (int) Files.size(torn) - 700));
        }
        assertThat(run("--resume").status()).isZero();
        assertAllAccountedFor(9);
    }

    @Test
    void retryFailedReplacesOnlyTheRowsThatMayPass() throws Exception {
        String busy = SITE.serve(WireMock.serviceUnavailable());
        String gone = SITE.serve(WireMock.notFound());
        byte[] piped = (busy + "\n" + gone + "\nu:p@no url\n").getBytes(UTF_8);
        assertThat(fetch(piped, "-i", "-", "-o", output.toString(), "--retry=0").status())
                .isEqualTo(1);
        SITE.change(busy, WireMock.ok());
        SITE.change(gone, WireMock.ok());
        String before = Files.readString(output);
        assertThat(fetch(piped, "-i", "-", "-o", output.toString(), "--resume").status())
                .isEqualTo(1);
        assertThat(output).hasContent(before);
        assertThat(fetch(piped, "-i", "-", "-o", output.toString(), "--retry-failed")
                        .err())
                .contains("3 rows", "2 failed");
        assertThat(records(Files.readString(output)))
                .map(record -> record.get("status").asText())
                .containsExactly("200", "404", "null");
        assertThat(folder.toFile().list()).containsExactly("records.jsonl");
    }

    @Test
    void changedListOrForeignFileIsRefusedUntouched() throws Exception {
        String url = SITE.serve(WireMock.ok());
        writeList(Stream.of(url + "?Aa", url));
        assertThat(run().status()).isZero();
        String before = Files.readString(Files.writeString(output, Files.readString(output) + "{\"row\":3,"));
        for (List<String> changed :
                List.of(List.of(url + "?BB", url), List.of(url, url + "?Aa"), List.of(url + "?Aa"))) {
            writeList(changed.stream());
            assertRefused(run("--resume"), 2, "the list has changed");
        }
        assertThat(output).hasContent(before);
        Files.writeString(output, "precious");
        assertRefused(run("--resume"), 2, "is not a record");
        assertThat(output).hasContent("precious");
        assertRefused(fetch("--resume", url), 2, "-o FILE");
    }

    @Test
    void bodiesThatWereNotKeptAreFetchedOnceTheyAreWanted() throws Exception {
        writeList(Stream.of(SITE.serve(WireMock.ok("x"))));
        assertThat(fetch("-i", list.toString(), "-o", output.toString(), "--warc", file("a.warc.gz"))
                        .status())
                .isZero();
        assertThat(run("--resume").status()).isZero();
        assertAllAccountedFor(1);
    }
}
