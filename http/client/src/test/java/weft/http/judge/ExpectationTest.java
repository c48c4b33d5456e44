package weft.http.judge;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.http.url.Url;

class ExpectationTest {
    private static String verdict(
            String asked, String reached, boolean signedIn, BodyKind earlier, String type, byte[] body)
            throws Exception {
        Url site = Url.parse("https://site.test/");
        PageStart start = new PageStart(type);
        start.add(body, 0, body.length);
        return start.judgedBy(
                        new Expectation(site.resolve(asked), asked, signedIn, () -> earlier), site.resolve(reached))
                .map(objection -> objection.kind().toString())
                .orElse("fine");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
wrong_content | BINARY  | text/plain       | ``
wrong_content | BINARY  | text/html        | Please sign in
wrong_content | TEXT    | application/json | {"error": "not signed in"}
wrong_content | TEXT    | text/html        | <br /><b>Warning</b>
wrong_content | TEXT    | text/html        | Expired. <a href="/login">Sign in</a>
wrong_content | NOTHING | text/html        | Notice: x <html><p>Sorry
sign_in       | FILE    | text/plain       | <!doctype html><input type=password>
sign_in       | NOTHING | text/html        | <style></style><input type='password'>
fine          | NOTHING | text/html        | id,note,<br>
fine          | NOTHING | text/csv         | ``
fine          | JSON    | application/json | {"rows": []}
fine          | PAGE    | text/html        | <html><table>
""")
    void inPlaceOfAFile(String expected, BodyKind earlier, String type, String body) throws Exception {
        assertThat(verdict("/a.csv", "/a.csv", false, earlier, type, body.getBytes(UTF_8)))
                .isEqualTo(expected);
    }

    @Test
    void pageIsKnownInUtf16AndBehindALongComment() throws Exception {
        byte[] page = ("<!--" + "x".repeat(5000) + "--><p>Sorry").getBytes(UTF_16);
        assertThat(verdict("/a.pdf", "/a.pdf", false, BodyKind.NOTHING, "text/html", page))
                .isEqualTo("wrong_content");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
sign_in | false | /login                 | <form><input type=password>
sign_in | false | /start?next=/forum     | <title>Sign in to Acme</title><form>
sign_in | true  | /auth?client_id=app    | <div id=app>
sign_in | true  | /forum                 | <title>Acme - Sign in</title><form>
sign_in | true  | /forum                 | <form><input name="SAMLRequest">
sign_in | true  | /forum                 | <script>location = "/login"</script>
sign_in | true  | /forum                 | <meta http-equiv=refresh content="0;url=/login">
fine    | true  | /forum                 | <meta http-equiv=refresh content="1800;url=/login">
fine    | true  | /forum/                | <title>Forum</title><form><input type=password>
fine    | true  | /new?redirected_from=/forum | <p>Welcome
fine    | true  | /cli/docker-login/     | <title>docker login</title>
sign_in | true  | /users/sign_in         | <div id=app>
fine    | false | /docs/single-sign-on/  | <title>Single sign-on</title><form>
fine    | false | /blog/fix-a-slow-login | <title>Fix a slow login</title><form>
""")
    void inPlaceOfAPage(String expected, boolean signedIn, String reached, String html) throws Exception {
        assertThat(verdict("/forum", reached, signedIn, BodyKind.NOTHING, "text/html", html.getBytes(UTF_8)))
                .isEqualTo(expected);
    }

    @Test
    void fewWordsThatAreCalledHtmlAreAPageUnlessTheirNameIsAFiles() {
        byte[] words = "No news".getBytes(UTF_8);
        assertThat(BodyKind.ofCopy(words, "news", "text/html")).isEqualTo(BodyKind.PAGE);
        assertThat(BodyKind.ofCopy(words, "news.csv", "text/html")).isEqualTo(BodyKind.TEXT);
    }
}
