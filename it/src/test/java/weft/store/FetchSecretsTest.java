package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.NotingServer.reply;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

class FetchSecretsTest extends CommandFixture {
    private static final String TOKEN = "-HAuthorization: Bearer hunter2hunter2";

    private static void membersOnly(HttpExchange exchange) throws IOException {
        reply(exchange, exchange.getRequestHeaders().containsKey("Authorization") ? 200 : 401);
    }

    @Test
    void originIsImpliedOnlyWhereAllTheInputHasOne() throws Exception {
        try (NotingServer api = new NotingServer(FetchSecretsTest::membersOnly)) {
            String output = Files.writeString(folder.resolve("old"), "precious").toString();
            Files.writeString(folder.resolve("list"), (api.url() + "\n").repeat(3000) + "http://127.0.0.2:9/\n");
            assertRefused(fetch(TOKEN, "-i", file("list"), "-o", output, "--overwrite"), 2, "--header-host");
            assertRefused(fetch(new byte[0], TOKEN, api.url(), "-i", "-"), 2, "--header-host");
            assertThat(api.targets).isEmpty();
            assertThat(Path.of(output)).hasContent("precious");

            assertThat(column(fetch(TOKEN, "no url", api.url()), "/status")).containsExactly("null", "200");
            Program harmless = fetch(api.url().getBytes(UTF_8), TOKEN, "--harmless-header=AUTHORIZATION", "-i", "-");
            assertThat(column(harmless, "/status")).containsExactly("200");
        }
    }

    @Test
    void hostThatIsListedOnHttpsGetsNoSecretOverHttpEvenInAnEarlierRow() throws Exception {
        String clear = SITE.serve(WireMock.ok());
        String secure = SITE.secure(clear).replace("localhost", "127.0.0.1");
        Program program = fetch(TOKEN, "-k", "--concurrency=1", "--header-host=127.0.0.1", clear, secure);
        assertThat(column(program, "/error/code")).containsExactly("blocked", "");
    }

    @Test
    void adviceAfterAWithheldSecretOrABlockedRowWorks() throws Exception {
        try (NotingServer api = new NotingServer(FetchSecretsTest::membersOnly);
                NotingServer front = new NotingServer(exchange -> reply(exchange, 302, "Location", api.url()))) {
            String[] urls = {front.url(), api.url()};
            Program first = fetch(TOKEN, "--header-host", front.url(), "-o", file("out"), urls[0], urls[1]);
            String advice = "--header-host " + front.url() + " --header-host " + api.url();
            assertThat(first.err()).contains("--retry-failed with", advice, "Blocked");
            assertThat(records(Files.readString(folder.resolve("out"))))
                    .map(record -> record.at("/secrets_withheld/origin").asText())
                    .containsExactly(api.url(), "");

            String both = "--header-host=" + String.join(",", urls);
            assertThat(fetch(TOKEN, both, "-o", file("out"), "--resume", urls[0], urls[1])
                            .err())
                    .contains("1  status 200", "1  status 401", advice);
            assertThat(fetch(TOKEN, both, "-o", file("out"), "--retry-failed", urls[0], urls[1])
                            .status())
                    .isZero();
            assertThat(Files.readString(folder.resolve("out"))).doesNotContain("secrets_withheld");
        }
    }

    @Test
    void keyInAQueryIsSentButWrittenNowhere() throws Exception {
        try (NotingServer site = new NotingServer(exchange -> reply(
                exchange,
                exchange.getRequestURI().getPath().equals("/a") ? 302 : 200,
                "Location",
                "/b?X-Amz-Signature=hush2&page=2#access_token=hush3",
                "Link",
                "</c?next=%2Fd%3Ftoken%3Dhush4>; rel=next",
                "Content-Type",
                "text/plain; from=\"http://u:hush5@h.test/\""))) {
            Files.writeString(
                    folder.resolve("t.csv"), "url,note\n" + site.url() + "/a?API%5FKEY=hush1,u:hush6@h.test\n");
            Program program = fetch("-i", file("t.csv"), "--dir", file("d"), "--warc", file("a.warc"));
            assertThat(site.targets).containsExactly("/a?API%5FKEY=hush1", "/b?X-Amz-Signature=hush2&page=2");
            assertThat(program.out() + program.err() + validated(file("a.warc")))
                    .doesNotContain("hush")
                    .contains("Signature=***&page=2", "%3D***>; rel=next");
            assertStored(records(program.out()).getFirst(), file("d"));
        }
    }

    @Test
    void urlsThatDifferOnlyInAKeyStayApartInTheFolderAndTheArchive() throws Exception {
        try (NotingServer site = new NotingServer(exchange -> reply(exchange, 200))) {
            String[] args = {
                "--resume",
                "--per-host=1",
                "-o",
                file("out"),
                "--dir",
                file("d"),
                "--warc",
                file("a.warc"),
                site.url() + "/?key=1",
                site.url() + "/?key=2"
            };
            fetch(args);
            assertThat(records(Files.readString(folder.resolve("out"))))
                    .map(record -> record.get("file").asText())
                    .doesNotHaveDuplicates();
            Path archive = folder.resolve("a.warc");
            String whole = Files.readString(archive);
            Files.writeString(archive, whole.substring(0, whole.length() - 20));
            assertThat(fetch(args).status()).isZero();
            assertThat(site.targets).containsExactly("/?key=1", "/?key=2", "/?key=2");
        }
    }
}
