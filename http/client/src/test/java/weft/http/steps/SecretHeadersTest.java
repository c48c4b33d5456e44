package weft.http.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.redirect;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.internal.InternalSettings;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class SecretHeadersTest extends FetcherFixture {
    @AutoClose
    final ScriptedServer other = new ScriptedServer("127.0.0.2");

    SecretHeadersTest() {
        builder.header("X-Key", "k");
    }

    @Test
    void listIsRefusedUntilTheHostsAreNamed() {
        try (Fetcher http = builder.build()) {
            assertThatThrownBy(() -> http.fetchAll(List.of(server.url("/")))).hasMessageContaining("headerHosts");
            assertThatThrownBy(() -> http.map(List.of(server.url("/")), url -> url, http::get))
                    .hasMessageContaining("headerHosts");
        }
        assertThat(server.visits).isEmpty();
    }

    @Test
    void impliedOriginHasItsPort() throws Exception {
        try (ScriptedServer neighbour = new ScriptedServer()) {
            withFetcher(http -> {
                http.get(server.url("/"));
                assertThatThrownBy(() -> http.get(neighbour.url("/")))
                        .hasFieldOrPropertyWithValue("code", Code.BLOCKED);
            });
            assertThat(neighbour.visits).isEmpty();
        }
    }

    @Test
    void namedHostGetsThemAtARedirect() throws Exception {
        String url = server.answer(redirect(other.url("/")));
        builder.headerHosts("127.0.0.1", "127.0.0.2");
        assertThat(get(url).secretsWithheldFrom()).isEmpty();
        builder.headerHosts(host -> host.startsWith("127."));
        get(url);
        assertThat(other.header("x-key")).containsExactly("k", "k");
    }

    @Test
    void wildcardNamesNoHostAndTheResponseTellsOfIt() throws Exception {
        String url = server.answer(redirect(other.url("/")));
        builder.headerHosts("*");
        assertThat(get(url).secretsWithheldFrom()).contains(other.url(""));
        builder.headerHosts(_ -> true);
        get(url);
        assertThat(other.header("x-key")).containsExactly("-", "-");
    }

    @Test
    void secretForHttpsNeverGoesOverHttp() throws Exception {
        builder.headerHosts("https://127.0.0.1:" + server.port());
        assertThat(failure(server.url("/")).code()).isEqualTo(Code.BLOCKED);

        builder.headerHosts("127.0.0.1");
        withFetcher(http -> {
            assertThatThrownBy(() -> http.get("https://127.0.0.1:" + other.port()))
                    .hasFieldOrPropertyWithValue("code", Code.CONNECT);
            assertThatThrownBy(() -> http.get(server.url("/"))).hasMessageContaining("clear text");
        });
        assertThat(server.visits).isEmpty();
    }

    @Test
    void clearTextCrossesTheInternetOnlyWhereItsOriginIsNamed() throws Exception {
        InternalSettings.of(builder).isPublic = _ -> true;
        builder.headerHosts("127.0.0.1");
        assertThat(failure(server.url("/"))).hasMessageContaining("name " + server.url(""));
        builder.headerHosts(server.url(""), "127.0.0.2");
        get(server.answer(redirect(other.url("/"))));
        assertThat(server.header("x-key")).containsExactly("k");
        assertThat(other.header("x-key")).containsExactly("-");
    }

    @Test
    void conditionalAndHarmlessHeadersFollowAnyRedirect() throws Exception {
        builder.header("X-Trace", "t").harmlessHeader("x-TRACE").harmlessHeader("X-Own");
        Request request = Request.get(server.answer(redirect(other.url("/"))))
                .header("Range", "bytes=5-")
                .header("If-Range", "v1")
                .header("If-None-Match", "v0")
                .header("X-Own", "o");
        withFetcher(http -> http.send(request));
        assertThat(other.visits.getFirst().headers())
                .containsKeys("range", "if-range", "if-none-match", "x-trace", "x-own")
                .doesNotContainKey("x-key");
    }
}
