package weft.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.it.CommandFixture.assertRefused;
import static weft.it.NotingServer.reply;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import weft.it.CommandFixture;
import weft.it.NotingServer;
import weft.it.Program;

/** What is not the file never takes its name, and what did not happen is no success. */
class FalseSuccessTest extends CommandFixture {
    private static final String FORM = "<!DOCTYPE html><title>Welcome</title><form><input type=password></form>";

    private volatile HttpHandler answer = exchange -> reply(exchange, 200);

    static Stream<Arguments> standIns() {
        return Stream.of(
                standIn("a redirect to sign in", "sign_in", exchange -> reply(exchange, 302, "Location", "/login")),
                standIn("a form in place", "sign_in", exchange -> page(exchange, FORM)),
                standIn(
                        "an error page",
                        "wrong_content",
                        exchange -> page(exchange, "<html><h1>Down for maintenance</h1>")),
                standIn("a promise", "not_ready", exchange -> exchange.sendResponseHeaders(202, -1)),
                standIn("a challenge", "not_ready", exchange -> reply(exchange, 200, "cf-mitigated", "challenge")));
    }

    @ParameterizedTest
    @MethodSource("standIns")
    void standInIsNeitherStoredNorPutInAFilesPlace(HttpHandler standIn, String code) throws Exception {
        try (NotingServer site = site()) {
            Files.writeString(folder.resolve("list.csv"), "url,name\n" + site.url() + "/old,old\n");
            assertThat(dataset("--resume").status()).isZero();

            answer = standIn;
            Files.writeString(
                    folder.resolve("list.csv"),
                    "url,name\n" + site.url() + "/old,old\n" + site.url() + "/new,new.parquet\n");
            assertRefused(dataset("--refresh"), 1, "2  error " + code);
            assertThat(folder.resolve("data/old")).hasContent("/old");
            assertThat(folder.resolve("data/new.parquet")).doesNotExist();

            answer = exchange -> reply(exchange, 200);
            assertThat(dataset("--retry-failed").status()).isZero();
            assertThat(folder.resolve("data/new.parquet")).hasContent("/new");
        }
    }

    @Test
    void pageThatWasAskedForIsStoredThoughItHasAPasswordField() throws Exception {
        answer = exchange -> page(exchange, FORM);
        try (NotingServer site = site()) {
            assertThat(fetch("--dir", file("d"), "-b", "session=1", site.url() + "/login", site.url() + "/account")
                            .status())
                    .isZero();
            assertThat(fetch("--dir", file("d"), site.url() + "/a.pdf").status())
                    .isOne();
            assertThat(fetch("--dir", file("d"), "--accept-any", site.url() + "/a.pdf")
                            .status())
                    .isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"301, /other, moved", "302, /users/, moved", "302, /users/7, ''", "303, /users/, ''", "308, /users/, ''"
    })
    void postFailsOnlyAtARedirectThatLosesIt(int status, String location, String code) throws Exception {
        answer = exchange -> reply(
                exchange, exchange.getRequestURI().getPath().equals("/users") ? status : 200, "Location", location);
        try (NotingServer site = site()) {
            assertThat(column(fetch("--json", "{}", site.url() + "/users"), "/error/code"))
                    .containsExactly(code);
        }
    }

    @ParameterizedTest
    @CsvSource({"/receipt, 429", "/receipt, 503", "/login, 200", "/session/new, 200"})
    void postThatWasRedirectedIsNeverSentAgainUnasked(String location, int status) throws Exception {
        answer = exchange ->
                reply(exchange, exchange.getRequestMethod().equals("POST") ? 303 : status, "Location", location);
        try (NotingServer site = site()) {
            for (String mode : List.of("--resume", "--retry-failed")) {
                assertRefused(
                        fetch("--json", "{}", "-b", "s=1", site.url() + "/order", "-o", file("records"), mode),
                        1,
                        "error unknown");
            }
            assertThat(site.targets).containsExactly("/order", location);
        }
    }

    @Test
    void pageThatHasTheListsChecksumIsTheFile() throws Exception {
        answer = exchange -> page(exchange, FORM);
        try (NotingServer site = site()) {
            String sum =
                    HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(FORM.getBytes(UTF_8)));
            Files.writeString(folder.resolve("list.csv"), "url,md5\n" + site.url() + "/export.xls," + sum + "\n");
            assertThat(fetch("-i", file("list.csv"), "--checksum-column=md5", "--dir", file("d"))
                            .status())
                    .isZero();
        }
    }

    @Test
    void acceptedPostIsASuccess() throws Exception {
        answer = exchange -> exchange.sendResponseHeaders(202, -1);
        try (NotingServer site = site()) {
            assertThat(fetch("--json", "{}", site.url() + "/jobs").status()).isZero();
        }
    }

    @Test
    void keysAreHiddenInRecordsNamesAndArchives() throws Exception {
        try (NotingServer site = site()) {
            Program program = fetch(
                    "--hide-parameter=licence",
                    "--dir",
                    file("d"),
                    "--warc",
                    file("a.warc"),
                    site.url() + "/w?appid=first1&Licence=second2&q=shown");
            assertThat(site.targets).containsExactly("/w?appid=first1&Licence=second2&q=shown");
            assertThat(program.out() + validated(file("a.warc")))
                    .contains("q=shown")
                    .doesNotContain("first1", "second2");
        }
    }

    private Program dataset(String mode) throws Exception {
        return fetch(
                "-i",
                file("list.csv"),
                "--name-column=name",
                "--dir",
                file("data"),
                "-o",
                file("records"),
                "-b",
                "session=1",
                mode);
    }

    private NotingServer site() throws IOException {
        return new NotingServer(exchange -> {
            if (List.of("/login", "/session/new")
                    .contains(exchange.getRequestURI().getPath())) {
                page(exchange, FORM);
            } else {
                answer.handle(exchange);
            }
        });
    }

    private static Arguments standIn(String name, String code, HttpHandler handler) {
        return Arguments.of(Named.of(name, handler), code);
    }

    private static void page(HttpExchange exchange, String html) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", "text/html");
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(html.getBytes(UTF_8));
    }
}
