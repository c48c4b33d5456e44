package weft.http.jdk.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What only our URL handler can be tested for: the JDK's has no fetcher, and reads some of its properties only once. */
class UrlHandlerTest extends FetcherFixture {
    private static final String DIGEST = "Digest realm=r, nonce=n, algorithm=SHA-256";

    private static String read(String url) throws IOException {
        return UrlHandlerFixture.text(UrlHandlerFixture.open(url));
    }

    @AfterEach
    void restoreDefaults() {
        Authenticator.setDefault(null);
        System.clearProperty("http.keepAlive");
    }

    @ParameterizedTest
    @EnumSource(Transport.class)
    void withoutKeepAliveEachRequestHasItsOwnConnection(Transport spoken) throws Exception {
        System.setProperty("http.keepAlive", "false");
        try (ScriptedServer site = new ScriptedServer("127.0.0.1", 0, spoken);
                Fetcher http = builder.sslContext(Pki.client()).build()) {
            http.installAsUrlHandler();
            assertThat(read(site.url("/a")) + read(site.url("/b"))).isEqualTo("/a/b");
            assertThat(site.header("connection")).containsExactly("close", "close");
            assertThat(site.connections).hasValue(2);
        }
    }

    @Test
    void restOfAClosedBodyIsNotAwaitedForEverAndHoldsNoSlot() throws Exception {
        try (Fetcher http = builder.perHost(1).build()) {
            http.installAsUrlHandler();
            String url = server.answer("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nx");
            UrlHandlerFixture.open(url).getInputStream().close();
            assertThat(read(server.url("/next"))).isEqualTo("/next");
            assertThat(server.hangUps.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void unknownZoneIsAnUnknownHost() {
        try (Fetcher http = builder.build()) {
            http.installAsUrlHandler();
            assertThatThrownBy(() -> read("http://[::1%nosuch]:" + server.port() + "/"))
                    .isInstanceOf(UnknownHostException.class);
        }
    }

    @Test
    void folderStaysWithTheFetcherIfTheJdkIsRefusedToo() throws Exception {
        Authenticator.setDefault(new Authenticator() {});
        try (Fetcher http = builder.build()) {
            http.installAsUrlHandler();
            String guarded = server.answer(reply("401 Who", "", "WWW-Authenticate: " + DIGEST));
            assertThat(UrlHandlerFixture.open(guarded).getResponseCode()).isEqualTo(401);
            read(server.url("/next"));
            assertThat(server.header("user-agent").getLast()).startsWith("Weft");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "connect", "stream"})
    void authenticatorAnswersTheFetchersProxyForATunnel(String way) throws Exception {
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return new PasswordAuthentication("ann", "pw".toCharArray());
            }
        });
        server.playAt(
                "far.test:443",
                visit -> visit.send(
                        visit.headers().containsKey("proxy-authorization")
                                ? reply("403 Signed in", "")
                                : reply("407 Who", "", "Proxy-Authenticate: " + DIGEST)));
        try (Fetcher http = builder.proxy(server.url("")).build()) {
            http.installAsUrlHandler();
            HttpURLConnection connection = UrlHandlerFixture.open("https://far.test/");
            assertThatThrownBy(() -> {
                        switch (way) {
                            case "read" -> connection.getInputStream();
                            case "connect" -> connection.connect();
                            default -> {
                                connection.setDoOutput(true);
                                connection.setChunkedStreamingMode(0);
                                connection.getOutputStream();
                            }
                        }
                    })
                    .hasMessageContaining("403 Signed in");
            assertThat(server.header("proxy-authorization").getLast()).startsWith("Digest username=\"ann\"");
        }
    }
}
