package weft.http.steps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;
import weft.http.url.Url;

class LoginsTest extends FetcherFixture {
    @ParameterizedTest
    @CsvSource({"'', ann:1", "ann@, ann:1", "bob%40mail.test@, bob@mail.test:2", "ann:own@, ann:own", "eve@, eve:"})
    void userInTheUrlPicksTheLogin(String userInfo, String sent) throws Exception {
        builder.login("127.0.0.1", "bob@mail.test", "2").login("127.0.0.1", "ann", "1");
        get(server.url("/").replace("//", "//" + userInfo));
        assertThat(server.header("authorization")).containsExactly(basic(sent));
    }

    @Test
    void passwordWithoutAUserIsForAnyOtherUser() throws Exception {
        builder.login("127.0.0.1", "ann", "1").login("127.0.0.1", "", "any");
        get(server.url("/").replace("//", "//ann@"));
        get(server.url("/").replace("//", "//eve@"));
        assertThat(server.header("authorization")).containsExactly(basic("ann:1"), basic("eve:any"));
    }

    @Test
    void redirectThatNamesTheUserGetsNoPasswordOverPlainHttp() throws Exception {
        try (ScriptedServer other = new ScriptedServer("127.0.0.2")) {
            builder.login("127.0.0.2", "ann", "1");
            get(server.answer(ScriptedServer.redirect(other.url("/").replace("//", "//ann@"))));
            assertThat(other.header("authorization")).hasSize(1).doesNotContain(basic("ann:1"));
        }
    }

    @Test
    void cookieIsSentByteForByte() throws Exception {
        Url from = Url.parse(server.url("/"));
        builder.cookie(from, "a=\u00E9".getBytes(ISO_8859_1)).cookie(from, "b=\u00E9");
        get(server.url("/"));
        assertThat(server.header("cookie")).containsExactly("a=\u00E9; b=\u00C3\u00A9");
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
