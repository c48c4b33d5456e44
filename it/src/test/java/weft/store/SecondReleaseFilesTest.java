package weft.store;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.NotingServer.reply;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

/** On what a3b3b5b wrote: a table, bodies, hidden values, a download that broke off, and the send log of a run that was killed. */
class SecondReleaseFilesTest extends CommandFixture {
    private static final int LARGE = 2_000_000;

    private final List<Integer> rangeStarts = new CopyOnWriteArrayList<>();

    @BeforeEach
    void unpack() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/released-fetch-2.zip"))) {
            PathUtils.copyDirectory(zip.getPath("/"), folder);
        }
    }

    @Test
    void downloadsResumeAndRefreshUnderTheirNames() throws Exception {
        List<String> names = stored("results.csv.jsonl", "/file").subList(0, 3);
        try (NotingServer proxy = new NotingServer(this::serve)) {
            Program resumed = download(proxy, "--retry-failed");
            assertThat(resumed.status()).as(resumed.err()).isZero();
            assertThat(proxy.targets).containsExactly("http://site.test/large.bin");
            assertThat(rangeStarts).singleElement().matches(start -> start > 1_000_000);
            assertThat(folder.resolve("bodies/site.test~http/large.bin")).hasBinaryContent(largeFile());

            assertThat(download(proxy, "--refresh").status()).isZero();
        }
        assertThat(stored("results.csv.jsonl", "/change")).containsExactly("changed", "changed", "changed", "same");
        assertThat(stored("results.csv.jsonl", "/file")).startsWith(names.toArray(String[]::new));
        for (JsonNode record : records(Files.readString(folder.resolve("results.csv.jsonl")))) {
            assertStored(record, file("bodies"));
        }
        assertThat(folder.resolve("results.csv")).content().hasLineCount(5).contains("appid=***");
    }

    @Test
    void postThatWasUnderWayIsNotSentAgain() throws Exception {
        try (NotingServer proxy = new NotingServer(exchange -> reply(exchange, 201))) {
            fetch(
                    "-x",
                    proxy.url(),
                    "-i",
                    file("users.csv"),
                    "http://site.test/users/{id}",
                    "--json",
                    "{\"id\": {id}}",
                    "-o",
                    file("posts.jsonl"),
                    "--resume");
            assertThat(proxy.targets).containsExactly("http://site.test/users/3");
        }
        assertThat(stored("posts.jsonl", "/error/code")).containsExactly("", "unknown", "");
    }

    private Program download(NotingServer proxy, String mode) throws Exception {
        return fetch(
                "-x", proxy.url(), "-i", file("files.csv"), "-o", file("results.csv"), "--dir", file("bodies"), mode);
    }

    private List<String> stored(String name, String pointer) throws IOException {
        return records(Files.readString(folder.resolve(name))).stream()
                .map(record -> record.at(pointer).asText())
                .toList();
    }

    /** The small files have changed since, and the large one has not. */
    private void serve(HttpExchange exchange) throws IOException {
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (!exchange.getRequestURI().getPath().equals("/large.bin")) {
            exchange.getResponseHeaders().add("Content-Type", "application/octet-stream");
            exchange.getResponseHeaders().add("Content-Disposition", "attachment; filename=report.pdf");
            exchange.sendResponseHeaders(200, 1);
            exchange.getResponseBody().write('2');
        } else if (range == null) {
            exchange.sendResponseHeaders(304, -1);
        } else {
            int start = Integer.parseInt(range.replaceAll("\\D", ""));
            rangeStarts.add(start);
            exchange.getResponseHeaders().add("ETag", "\"1\"");
            exchange.getResponseHeaders().add("Content-Range", "bytes " + start + "-" + (LARGE - 1) + "/" + LARGE);
            exchange.sendResponseHeaders(206, LARGE - start);
            exchange.getResponseBody().write(largeFile(), start, LARGE - start);
        }
    }

    private static byte[] largeFile() {
        byte[] file = new byte[LARGE];
        for (int i = 0; i < LARGE; i++) {
            file[i] = (byte) (i % 251);
        }
        return file;
    }
}
