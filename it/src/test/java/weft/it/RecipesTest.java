package weft.it;

import static com.github.tomakehurst.wiremock.client.WireMock.aMultipart;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.created;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.noContent;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.okForContentType;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.put;
import static com.github.tomakehurst.wiremock.client.WireMock.unauthorized;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.wireMockConfig;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs of docs/recipes.md and docs/drop-in.md as they are printed, against WireMock. */
class RecipesTest {
    private static final String STORE = TestCertificate.KEY_STORE.toString();

    @RegisterExtension
    static final WireMockExtension SERVER = WireMockExtension.newInstance()
            .options(wireMockConfig()
                    .bindAddress("127.0.0.1")
                    .dynamicPort()
                    .dynamicHttpsPort()
                    .gzipDisabled(true)
                    .keystorePath(STORE)
                    .keystoreType("PKCS12")
                    .keystorePassword(TestCertificate.PASSWORD)
                    .keyManagerPassword(TestCertificate.PASSWORD)
                    .needClientAuth(true)
                    .trustStorePath(STORE)
                    .trustStoreType("PKCS12")
                    .trustStorePassword(TestCertificate.PASSWORD))
            .build();

    private final String base = "http://127.0.0.1:" + SERVER.getPort();

    @TempDir
    Path folder;

    private List<String> run(String page, String heading, String... args) throws Exception {
        String text = Files.readString(Path.of("../docs", page));
        int start = text.indexOf("```java\n", text.indexOf("# " + heading + "\n")) + "```java\n".length();
        Path source =
                Files.writeString(folder.resolve("Recipe.java"), text.substring(start, text.indexOf("```", start)));
        List<String> command = Program.command(source.toString(), args);
        command.add(1, "-XX:TieredStopAtLevel=1");
        Program program = Program.run(command, new byte[0]);
        assertThat(program.status()).as(program.err()).isZero();
        return program.lines();
    }

    private List<String> recipe(String heading, String... args) throws Exception {
        return run("recipes.md", heading, args);
    }

    @Test
    void pagination() throws Exception {
        SERVER.stubFor(get("/v1/books?per_page=2")
                .withHeader("Authorization", equalTo("Bearer t"))
                .willReturn(okJson("[{\"title\":\"A\"},{\"title\":\"B\"}]")
                        .withHeader("Link", "</v1/books?page=2>; rel=\"next\"")));
        SERVER.stubFor(get("/v1/books?page=2")
                .withHeader("Authorization", equalTo("Bearer t"))
                .willReturn(okJson("[{\"title\":\"C\"}]")));
        assertThat(recipe("Page through a JSON API", base + "/v1", "t")).containsExactly("A", "B", "C");
    }

    @Test
    void tokenIsRefreshedOnce() throws Exception {
        SERVER.stubFor(get("/me").willReturn(unauthorized()));
        SERVER.stubFor(
                get("/me").withHeader("Authorization", equalTo("Bearer fresh")).willReturn(ok()));
        SERVER.stubFor(post("/token").willReturn(ok("fresh").withFixedDelay(100)));
        assertThat(recipe("Refresh a token once for many callers", base))
                .hasSize(20)
                .containsOnly("200");
        SERVER.verify(1, postRequestedFor(urlEqualTo("/token")));
    }

    @Test
    void upload() throws Exception {
        SERVER.stubFor(put("/files/report").withRequestBody(equalTo("a,b")).willReturn(created()));
        SERVER.stubFor(post("/files")
                .withMultipartRequestBody(aMultipart("title").withBody(equalTo("Report")))
                .withMultipartRequestBody(aMultipart("attachment").withBody(equalTo("a,b")))
                .willReturn(created()));
        assertThat(recipe(
                        "Upload a file",
                        base,
                        Files.writeString(folder.resolve("report.csv"), "a,b").toString()))
                .containsExactly("201", "201");
    }

    @Test
    void download() throws Exception {
        SERVER.stubFor(get("/file").willReturn(ok("whole").withHeader("Content-Length", "5")));
        assertThat(recipe(
                        "Download a file",
                        base + "/file",
                        folder.resolve("file").toString()))
                .endsWith("5 of 5 bytes");
        assertThat(folder.resolve("file")).hasContent("whole");
    }

    @Test
    void events() throws Exception {
        SERVER.stubFor(
                get("/events").willReturn(okForContentType("text/event-stream", "retry: 1\nid: 1\ndata: a\n\n")));
        SERVER.stubFor(get("/events")
                .withHeader("Last-Event-ID", equalTo("1"))
                .willReturn(okForContentType("text/event-stream", "id: 2\nevent: tick\ndata: b\n\n")));
        SERVER.stubFor(get("/events").withHeader("Last-Event-ID", equalTo("2")).willReturn(noContent()));
        assertThat(recipe("Follow events", base + "/events")).containsExactly("message a", "tick b");
    }

    @Test
    void clientCertificate() throws Exception {
        SERVER.stubFor(get("/").willReturn(ok("known")));
        assertThat(recipe(
                        "Show a client certificate",
                        "https://localhost:" + SERVER.getHttpsPort(),
                        STORE,
                        TestCertificate.PASSWORD))
                .containsExactly("known");
    }

    @Test
    void spring() throws Exception {
        SERVER.stubFor(get("/price").willReturn(ok("42")));
        assertThat(recipe("Put Spring on a fetcher", base)).containsExactly("42");
    }

    @Test
    void dropIn() throws Exception {
        SERVER.stubFor(get("/").withHeader("User-Agent", containing("Weft")).willReturn(ok("ours")));
        assertThat(run("drop-in.md", "Under existing code", base + "/")).containsExactly("ours", "ours");
    }
}
