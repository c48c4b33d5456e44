package weft.store;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.NotingServer.reply;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

/** What one run of {@code weft fetch} leaves to the next. Commit 9914aee wrote the files in released-fetch. */
class LaterFetchTest extends CommandFixture {
    private void copyReleasedFiles() throws Exception {
        PathUtils.copyDirectory(Path.of("src/test/resources/released-fetch"), folder);
    }

    @Test
    void outputsThatShowKeysResumeWithoutFetchingAgain() throws Exception {
        copyReleasedFiles();
        String before = Files.readString(folder.resolve("records.jsonl"));
        Files.writeString(folder.resolve("list.csv"), "http://site.test/new,,\n", StandardOpenOption.APPEND);
        try (NotingServer proxy = new NotingServer(exchange -> reply(exchange, 200))) {
            Program program = fetch(
                    "--proxy=" + proxy.url(),
                    "--input=" + file("list.csv"),
                    "--output=" + file("records.jsonl"),
                    "--dir=" + file("bodies"),
                    "--warc=" + file("archive.warc.gz"),
                    "--resume");
            assertThat(program.err()).contains("3 were done before");
            assertThat(proxy.targets).containsExactly("http://site.test/new");
        }
        assertThat(Files.readString(folder.resolve("records.jsonl"))).startsWith(before);
    }

    @Test
    void sharedKeyMayBeRenewedButRowsThatDifferInAHiddenValueMayNotMove() throws Exception {
        try (NotingServer server = new NotingServer(exchange -> reply(exchange, 200))) {
            assertThat(resumeReports(server, "old", 1, 2).status()).isZero();
            assertRefused(resumeReports(server, "old", 0, 1, 2), 2, "the list has changed");
            assertRefused(resumeReports(server, "new", 3, 4), 2, "the list has changed");
            server.targets.clear();
            assertThat(resumeReports(server, "new", 1, 2, 3).status()).isZero();
            assertThat(resumeReports(server, "new", 1, 2, 3).status()).isZero();
            assertThat(server.targets).containsExactly("/d?key=report3&token=new");
        }
    }

    private Program resumeReports(NotingServer server, String token, int... reports) throws Exception {
        Files.write(
                folder.resolve("list"),
                IntStream.of(reports)
                        .mapToObj(report -> server.url() + "/d?key=report" + report + "&token=" + token)
                        .toList());
        return fetch("-i", file("list"), "-o", file("records"), "--resume");
    }

    @Test
    void advisedEncodingResumesRecordsThatTookTheHeaderForARow() throws Exception {
        copyReleasedFiles();
        assertRefused(fetch("-i", file("latin1.csv"), "-o", file("fresh")), 2, "--encoding");
        assertThat(folder.resolve("fresh")).doesNotExist();
        try (NotingServer proxy = new NotingServer(exchange -> reply(exchange, 200))) {
            Program program = fetch(
                    "-x",
                    proxy.url(),
                    "-i",
                    file("latin1.csv"),
                    "-o",
                    file("latin1.jsonl"),
                    "--resume",
                    "--encoding=cp1252");
            assertThat(program.status()).isZero();
        }
        assertThat(records(Files.readString(folder.resolve("latin1.jsonl"))))
                .map(record -> record.at("/columns/name").asText())
                .containsExactly("café");
    }

    @Test
    void deferredRowsAreReportedAndResumed() throws Exception {
        AtomicBoolean busy = new AtomicBoolean(true);
        try (NotingServer site =
                new NotingServer(exchange -> reply(exchange, busy.get() ? 429 : 200, "Retry-After", "3600"))) {
            String[] args = {"--resume", "--per-host=1", "-o", file("out"), site.url() + "/1", site.url() + "/2"};
            assertThat(fetch(args).err())
                    .contains("Deferred", "--resume")
                    .containsPattern("127.0.0.1 .* until \\d{4}-");
            busy.set(false);
            assertThat(fetch(args).err()).contains("1  status 200").doesNotContain("Deferred");
            assertThat(site.targets).containsExactly("/1", "/2");
        }
    }

    @Test
    void manyRowsThatEndAtOnePageAreReported() throws Exception {
        try (NotingServer site = new NotingServer(exchange -> {
            String path = exchange.getRequestURI().getPath();
            reply(exchange, path.equals("/home") ? 200 : 302, "Location", "/home?from=" + path);
        })) {
            Program program = fetch(IntStream.range(0, 12)
                    .mapToObj(row -> site.url() + "/" + row)
                    .toArray(String[]::new));
            assertThat(program.err()).contains("ended at one URL", "12  " + site.url() + "/home");
        }
    }

    @Test
    void fileNamesAreTheSameInEveryLocale() throws Exception {
        try (NotingServer site = new NotingServer(exchange -> reply(exchange, 200))) {
            for (String locale : List.of("C", "C.UTF-8", "C")) {
                List<String> command = new ArrayList<>(List.of("env", "LC_ALL=" + locale));
                command.addAll(
                        command("--resume", "-o", file("out"), "--dir", file("d"), site.url() + "/%C3%A9/%C3%A9"));
                assertThat(Program.run(command, new byte[0]).status()).isZero();
            }
            assertThat(site.targets).hasSize(1);
            assertThat(Files.readString(folder.resolve("out"))).contains("/é/é~");
        }
    }
}
