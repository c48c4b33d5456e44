package weft.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.it.CommandFixture;
import weft.it.CrawlFixture;
import weft.it.Program;
import weft.it.WebSite;

/** The job of calling an API for each row of a table. */
class ApiCallsTest extends CommandFixture {
    private static final String ROW = "id,name,age\n7/8,\"Al \"\"&\"\" <Bo>\",30\n";

    @AutoClose
    final WebSite site = new WebSite();

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private String header(String name) {
        return site.hits.element().headers().getFirst(name);
    }

    @Test
    void jsonIsFilledInAndTheAnswerRecordedWhateverItsStatus() throws Exception {
        site.otherwise = _ -> new WebSite.Answer(422, Map.of("Content-Type", "text/plain; charset=latin1"), "trop âgé");
        Program program = fetch(
                "-sSL",
                "--compressed",
                "-i",
                write("list", ROW),
                site.url("/users/{id}?n={name}"),
                "-X",
                "PUT",
                "--body",
                "--json",
                "{\"a\": \"Dear {name}\", \"b\": {name}, \"c\": {age}, \"d\": \"{age} {{age}}\"}");

        WebSite.Hit hit = site.hits.element();
        assertThat(hit.method() + " " + hit.target()).isEqualTo("PUT /users/7%2F8?n=Al%20%22%26%22%20%3CBo%3E");
        assertThat(hit.body())
                .isEqualTo(
                        "{\"a\": \"Dear Al \\\"&\\\" <Bo>\", \"b\": \"Al \\\"&\\\" <Bo>\", \"c\": 30, \"d\": \"30 {age}\"}");
        assertThat(List.of(header("Content-Type"), header("Accept"))).containsOnly("application/json");
        assertThat(column(program, "/body")).containsExactly("trop âgé");
        assertThat(program.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            X-None:                | n={name}     | n=Al+%22%26%22+%3CBo%3E
            Content-Type: text/xml | <n>{name}</n> | <n>Al &quot;&amp;&quot; &lt;Bo&gt;</n>
            """)
    void bodyIsEscapedForItsType(String header, String template, String sent) throws Exception {
        fetch("-i", write("list", ROW), site.url("/"), "-H", header, "-d", template);
        assertThat(site.hits).map(hit -> hit.method() + " " + hit.body()).containsExactly("POST " + sent);
    }

    @Test
    void withoutAListBracesAreText() throws Exception {
        fetch(site.url("/"), "-d", "q={a} {{b}}", "-d", "@" + write("more", "r=1\r\n"));
        assertThat(site.hits.element().body()).isEqualTo("q={a} {{b}}&r=1");
    }

    @Test
    void longBodyIsCutAndSaysSo() throws Exception {
        site.put("/", WebSite.typed("text/plain", "x".repeat(2 << 20)));
        JsonNode record = records(fetch(site.url("/"), "--body").out()).getFirst();
        assertThat(record.get("body").asText()).hasSize(1 << 20);
        assertThat(record.get("body_truncated").asBoolean()).isTrue();
        assertThat(record.get("bytes").asInt()).isEqualTo(2 << 20);
    }

    @Test
    void postThatMayHaveBeenSentIsUnknownAndIsNotSentAgainUnasked() throws Exception {
        Queue<String> received = new ConcurrentLinkedQueue<>();
        CountDownLatch crashed = new CountDownLatch(1);
        site.otherwise = target -> {
            received.add(target);
            if (target.equals("/2")) {
                crashed.await();
            }
            return WebSite.status(201);
        };
        String[] job = {
            "-i", write("list", "id\n1\n2\n3\n4\n"), site.url("/{id}"), "-X", "POST", "-o", file("out"), "--per-host=1"
        };
        Process killed = new ProcessBuilder(command(job)).start();
        try {
            CrawlFixture.waitUntil(() ->
                    received.contains("/2") && folder.resolve("out").toFile().length() > 0);
        } finally {
            killed.destroyForcibly().waitFor();
            crashed.countDown();
        }

        write("list", "id\n1\n99\n2\n3\n4\n");
        assertRefused(fetch(with(job, "--resume")), 2, "row 2 may have been sent");
        write("list", "id\n1\n2\n3\n4\n");
        Program resumed = fetch(with(job, "--retry-failed"));
        assertThat(resumed.err()).contains("1  error unknown", "--resend-unknown");
        assertThat(received).containsExactly("/1", "/2", "/3", "/4");
        assertThat(fetch(with(job, "--resend-unknown")).status()).isZero();
        assertThat(received).containsExactly("/1", "/2", "/3", "/4", "/2");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("list", "out");
    }

    @Test
    void passwordIsSentAndNeverShown() throws Exception {
        site.put("/", WebSite.typed("text/plain", "You said open-sesame"));
        Program program = fetch(site.url("/"), "-u", "me:open-sesame", "-b", "a=1", "--body");
        assertThat(List.of(header("Authorization"), header("Cookie")))
                .containsExactly("Basic bWU6b3Blbi1zZXNhbWU=", "a=1");
        assertThat(column(program, "/body")).containsExactly("You said ***");
    }

    @Test
    void netrcAndCookieFileServeEachHostItsOwn() throws Exception {
        try (WebSite other = new WebSite("127.0.0.2")) {
            site.put("/", WebSite.redirect(other.url("/")));
            fetch(
                    site.url("/"),
                    other.url("/direct"),
                    "--warc",
                    file("all.warc"),
                    "--netrc-file",
                    write(
                            "netrc",
                            "machine 127.0.0.1 login me password open-sesame\nmachine pypi.token login x\ndefault login all password x"),
                    "-b",
                    write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tcrumb\n"));
            assertThat(List.of(header("Authorization"), header("Cookie")))
                    .containsExactly("Basic bWU6b3Blbi1zZXNhbWU=", "id=crumb");
            assertThat(other.hits)
                    .hasSize(2)
                    .noneMatch(hit -> hit.headers().containsKey("Authorization")
                            || hit.headers().containsKey("Cookie"));
            assertThat(validated(file("all.warc"))).doesNotContain("bWU6", "crumb");
        }
    }

    @Test
    void versionIsTheBuilds() throws Exception {
        assertThat(Program.run(Program.command("weft.cli.Main", "--version"), new byte[0])
                        .out())
                .matches("weft \\d+\\.\\d+\\S* \\(Java .*\\)\n");
    }

    private static String[] with(String[] args, String more) {
        return Stream.concat(Stream.of(args), Stream.of(more)).toArray(String[]::new);
    }

    @Test
    void postWhoseAnswerNeverCameIsUnknownToo() throws Exception {
        AtomicInteger received = new AtomicInteger();
        site.otherwise = _ -> {
            throw new IOException("No answer to request " + received.incrementAndGet());
        };
        String[] job = {site.url("/"), "-d", "a=1", "-o", file("out"), "--retry-failed"};
        fetch(job);
        assertThat(fetch(job).err()).contains("1  error unknown");
        assertThat(received).hasValue(1);
    }

    @Test
    void recordsOfATrialGetAreNotTakenForPosts() throws Exception {
        fetch(site.url("/"), "-o", file("out"));
        assertRefused(fetch(site.url("/"), "-o", file("out"), "-d", "a=1", "--resume"), 2, "were not POSTs");
    }

    @Test
    void cellsOfJsonLinesKeepTheirTypes() throws Exception {
        fetch(
                "-i",
                write("list", "{\"id\":\"1\",\"tags\":[\"a\"],\"n\":null}"),
                site.url("/"),
                "--json",
                "[{id}, {tags}, {n}, \"{id}\"]");
        assertThat(site.hits.element().body()).isEqualTo("[\"1\", [\"a\"], null, \"1\"]");
    }

    @Test
    void secretCellReachesNoRecord() throws Exception {
        String list = write("list", "password\nopen\\sesame\n");
        site.otherwise = _ -> WebSite.typed("text/plain", "You said open\\sesame, in JSON open\\\\sesame");
        assertRefused(fetch("-i", list, site.url("/{password}")), 2, "is a secret by its name");
        assertThat(fetch("-i", list, site.url("/?token={password}"), "--body").out())
                .contains("You said ***")
                .doesNotContain("sesame");
    }
}
