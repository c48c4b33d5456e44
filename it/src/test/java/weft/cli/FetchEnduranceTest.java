package weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.NotingServer.reply;

import java.io.ByteArrayOutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import weft.hub.Uninterruptibly;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

/** Runs of {@code weft fetch} with awkward lists and responses. */
class FetchEnduranceTest extends CommandFixture {
    private static Program fetchInHeap(String heap, String... args) throws Exception {
        List<String> command = command(args);
        command.addAll(1, List.of("-Xmx" + heap, "-XX:+UseSerialGC"));
        return Program.run(command, new byte[0]);
    }

    @Test
    void longRowsAndLargeHeadsFitASmallHeapAndResume() throws Exception {
        String hostile = "http:".repeat(40_000) + "/@";
        try (NotingServer site = new NotingServer(exchange -> reply(exchange, 200, "X-Note", hostile))) {
            try (Writer list = Files.newBufferedWriter(folder.resolve("list.csv"))) {
                list.write("url," + "n".repeat(60_000) + "\n");
                for (int row = 0; row < 100; row++) {
                    list.write(site.url() + "/" + row + "," + "x".repeat(900_000) + "\n");
                }
            }
            String[] args = {"-i", file("list.csv"), "-o", file("out"), "--resume"};
            assertThat(fetchInHeap("96m", args).err()).contains("100  status 200");
            assertThat(fetchInHeap("96m", args).err()).contains("100 were done before");
        }
    }

    @Test
    void repeatedAndEmptyHeadersAreRecordedAsTheyCame() throws Exception {
        try (NotingServer site = new NotingServer(exchange -> reply(exchange, 200, "A", "1", "B", "", "A", "22"))) {
            assertThat(fetch(site.url()).out()).contains("\"a\":[\"1\",\"22\"]", "\"b\":[\"\"]");
        }
    }

    @Test
    void crashHasAStatusOfItsOwnAndAShortMessage() throws Exception {
        Path headers = Files.write(folder.resolve("headers"), new byte[15 << 20]);
        Program program = fetchInHeap("32m", "-H", "@" + headers, "no url");
        assertRefused(program, 70, "out of memory");
        assertThat(program.err()).hasLineCount(1);
    }

    @Test
    void gzFileIsSavedAsPublishedAndAnArchiveAsksForCodingsThatItsReadersKnow() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(new byte[5000]);
        }
        List<String> asked = new CopyOnWriteArrayList<>();
        try (NotingServer site = new NotingServer(exchange -> {
            asked.add(exchange.getRequestHeaders().getFirst("Accept-Encoding"));
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(200, packed.size());
            packed.writeTo(exchange.getResponseBody());
        })) {
            String url = site.url() + "/x.tar.gz";
            Program program = fetch("--dir", file("d"), "--warc", file("a.warc"), url);
            assertThat(Path.of(file("d"), column(program, "/file").getFirst())).hasBinaryContent(packed.toByteArray());
            fetch("--warc", file("b.warc"), "-H", "accept-encoding: zstd", url);
            assertThat(asked).containsExactly("gzip, deflate", "zstd");

            asked.clear();
            Program.run(
                    Program.command(
                            "weft.cli.Main", "crawl", "--delay=0", "--db", file("c.db"), "--warc", file("c.warc"), url),
                    new byte[0]);
            assertThat(asked).containsOnly("gzip, deflate");
        }
    }

    @Test
    void partialFilesOfALiveRunStayAndThoseOfAKilledOneAreSwept() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        try (NotingServer site = new NotingServer(exchange -> {
            exchange.sendResponseHeaders(200, 2 << 20);
            exchange.getResponseBody().write(new byte[1 << 20]);
            exchange.getResponseBody().flush();
            Uninterruptibly.run(done::await);
        })) {
            Process live = new ProcessBuilder(command("--dir", file("d"), "-o", file("out"), site.url())).start();
            try {
                while (live.isAlive() && partialFiles().stream().noneMatch(name -> name.endsWith(".part"))) {
                    Thread.sleep(20);
                }
                assertRefused(fetch("-o", file("out"), "--resume", site.url()), 2, "another run");
                fetch("--dir", file("d"), "no url");
                assertThat(partialFiles()).anyMatch(name -> name.endsWith(".part"));
            } finally {
                live.destroyForcibly().waitFor();
                done.countDown();
            }
        }
        Files.createFile(folder.resolve("d/.weft-1-1.part")); // Some process has the id 1 everywhere.
        fetch("--dir", file("d"), "no url");
        assertThat(partialFiles()).isEmpty();
    }

    private List<String> partialFiles() {
        String[] names = folder.resolve("d").toFile().list((_, name) -> name.startsWith(".weft-"));
        return names == null ? List.of() : List.of(names);
    }
}
