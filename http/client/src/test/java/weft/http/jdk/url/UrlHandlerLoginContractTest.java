package weft.http.jdk.url;

import static org.assertj.core.api.Assertions.assertThat;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.testing.Transport;

/** How {@code HttpURLConnection} answers a challenge from its {@code Authenticator}. */
class UrlHandlerLoginContractTest extends UrlHandlerFixture {
    private static final String ANNS = "Basic YW5uOnB3";
    private static final String DIGEST = "Digest realm=\"r\", nonce=\"n\", algorithm=SHA-256, qop=\"auth\"";

    private final List<String> prompts = new ArrayList<>();

    UrlHandlerLoginContractTest(boolean ours, Transport transport) {
        super(ours, transport);
    }

    /** The JDK would share what its default authenticator has answered among all the tests. */
    private final Authenticator ann = new Authenticator() {
        @Override
        protected PasswordAuthentication getPasswordAuthentication() {
            prompts.add(getRequestingScheme().toLowerCase(Locale.ROOT) + " " + getRequestingPrompt() + " "
                    + getRequestingHost());
            return new PasswordAuthentication("ann", password.toCharArray());
        }
    };

    private String password = "pw";

    private String guarded(String path, String challenge, String start) {
        return server.playAt(
                path,
                visit -> visit.send(
                        visit.headers().getOrDefault("authorization", "").startsWith(start)
                                ? ok("in " + visit.body())
                                : reply("401 Who", "", "WWW-Authenticate: " + challenge)));
    }

    private String postAsAnn(String url) throws IOException {
        HttpURLConnection connection = post(url);
        connection.setAuthenticator(ann);
        connection.getOutputStream().write('x');
        return text(connection);
    }

    @Test
    void authenticatorIsAskedOnceAndItsAnswerIsThenSentUnasked() throws Exception {
        Authenticator.setDefault(ann);
        String url = guarded("/", "Basic realm=\"the vault\"", ANNS);
        HttpURLConnection connection = post(url);
        connection.getOutputStream().write('x');
        assertThat(text(connection) + text(open(url))).isEqualTo("in xin ");
        assertThat(prompts).containsExactly("basic the vault 127.0.0.1");
        assertThat(server.visits).hasSize(3);
    }

    @Test
    void passwordServesItsWholeRealmAndGoesUnaskedToTheFolderThatThatShares() throws Exception {
        for (String path : List.of("/a/b/1", "/a/c/2", "/a/d/3")) {
            assertThat(postAsAnn(guarded(path, "Basic realm=one", ANNS))).isEqualTo("in x");
        }
        postAsAnn(server.url("/ab/outside"));
        assertThat(server.header("authorization")).containsExactly("-", ANNS, "-", ANNS, ANNS, "-");
        assertThat(prompts).hasSize(1);
    }

    @Test
    void twoRealmsInOneFolderKeepTheirOwnPasswords() throws Exception {
        String first = guarded("/a/1", "Basic realm=one", ANNS);
        String second = guarded("/a/2", "Basic realm=two", "Basic YW5uOm5ldw==");
        postAsAnn(first);
        password = "new";
        for (String url : List.of(second, first, second)) {
            assertThat(postAsAnn(url)).isEqualTo("in x");
        }
        assertThat(prompts).containsExactly("basic one 127.0.0.1", "basic two 127.0.0.1");
    }

    @Test
    void passwordThatHasChangedIsAskedForAgain() throws Exception {
        postAsAnn(guarded("/", "Basic realm=one", ANNS));
        password = "new";
        assertThat(postAsAnn(guarded("/", "Basic realm=one", "Basic YW5uOm5ldw==")))
                .isEqualTo("in x");
        assertThat(prompts).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "Basic realm=b, ", "Basic realm=\"b\" ", "Basic realm=b\r\nWWW-Authenticate: ", "Other a=1 "
            })
    void digestIsChosenWhereverItIsOffered(String before) throws Exception {
        assertThat(postAsAnn(guarded("/", before + DIGEST, "Digest username=\"ann\"")))
                .isEqualTo("in x");
        assertThat(prompts).containsExactly("digest r 127.0.0.1");
    }

    @Test
    void eachChallengeHasItsOwnParameters() throws Exception {
        postAsAnn(guarded("/", "Other realm=o, Basic realm=\"b, Digest\" Third realm=t", ANNS));
        assertThat(prompts).containsExactly("basic b, Digest 127.0.0.1");
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void laterDigestCallsSendTheirBodyOnce() throws Exception {
        postAsAnn(guarded("/dav/1.txt", DIGEST, "Digest "));
        server.visits.clear();
        assertThat(postAsAnn(guarded("/dav/2.txt", DIGEST, "Digest "))).isEqualTo("in x");
        assertThat(server.visits).hasSize(1);
    }
}
