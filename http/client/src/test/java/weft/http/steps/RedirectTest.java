package weft.http.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.http.FetchException.Code;
import weft.http.Response;
import weft.http.connect.address.Addresses;
import weft.http.internal.InternalSettings;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class RedirectTest extends FetcherFixture {
    @AutoClose
    private final ScriptedServer other = new ScriptedServer("127.0.0.2");

    @Test
    void chainIsFollowedAndRecorded() throws Exception {
        String second =
                server.answer(reply("301 Moved", "spoiled", "Location: deep/../end?x=1", "Content-Encoding: gzip"));
        String first = server.answer(redirect(second));
        Response response = get(first);
        assertThat(response.text()).isEqualTo("/end?x=1");
        assertThat(response.url()).isEqualTo(server.url("/end?x=1"));
        assertThat(response.trail().redirects()).containsExactly(first, second);
    }

    @Test
    void rawBytesInALocationAreEscapedAsTheyAre() throws Exception {
        assertThat(get(server.answer(redirect("/cafÃ© é%2F"))).text()).isEqualTo("/caf%C3%A9%20%E9%2F");
    }

    @Test
    void loopEndsAtTheLimit() {
        builder.maxRedirects(3);
        assertThat(failure(server.play(visit -> visit.send(redirect(visit.target()))))
                        .code())
                .isEqualTo(Code.TOO_MANY_REDIRECTS);
        assertThat(server.visits).hasSize(4);
    }

    @Test
    void otherSchemeIsBlocked() {
        assertThat(failure(server.answer(redirect("file:///no/such/file"))).code())
                .isEqualTo(Code.BLOCKED);
    }

    @Test
    void credentialsStayWithinTheirOriginAndOutOfTheTrail() throws Exception {
        String first = server.answer(redirect(server.answer(redirect(other.url("/end")))));
        Response response = get(first.replace("//", "//user:p%40ss@"));
        assertThat(server.visits)
                .extracting(visit -> visit.headers().get("authorization"))
                .containsExactly("Basic dXNlcjpwQHNz", "Basic dXNlcjpwQHNz");
        assertThat(other.visits.getFirst().headers()).doesNotContainKey("authorization");
        assertThat(response.trail().toString()).doesNotContain("user");
    }

    @Test
    void publicServerCannotRedirectToAPrivateAddressEvenOverAKeptConnection() throws Exception {
        InternalSettings.of(builder).isPublic =
                address -> address.getHostAddress().equals("127.0.0.2");
        withFetcher(http -> {
            assertThat(http.get(server.answer(redirect(other.url("/out")))).text())
                    .isEqualTo("/out");
            for (String inside : List.of(server.url("/secret"), "http://inside.test:" + server.port() + "/secret")) {
                assertThatThrownBy(() -> http.get(other.answer(redirect(inside))))
                        .hasFieldOrPropertyWithValue("code", Code.BLOCKED);
            }
        });
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void addressesAreClassified() {
        assertThat(Stream.of(
                                "127.0.0.1",
                                "0.0.0.0",
                                "0.1.2.3",
                                "10.1.2.3",
                                "172.16.0.1",
                                "192.168.1.1",
                                "169.254.1.1",
                                "100.64.0.1",
                                "::1",
                                "::",
                                "fe80::1",
                                "fd00::1",
                                "::ffff:10.0.0.1")
                        .map(InetAddress::ofLiteral))
                .noneMatch(Addresses::isPublic);
        assertThat(Stream.of("192.0.2.1", "172.32.0.1", "100.128.0.1", "2001:db8::1")
                        .map(InetAddress::ofLiteral))
                .allMatch(Addresses::isPublic);
    }
}
