package weft.http.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import weft.Tasklet;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What the JDK's clients gain from the fetcher under them. Their contracts have tests of their own. */
class DropInTest extends FetcherFixture {
    private static String read(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private static String send(HttpClient client, String url) throws Exception {
        return client.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
                .body();
    }

    @Test
    void bothShareTheFetchersLimitsAndConnections() throws Exception {
        AtomicInteger inFlight = new AtomicInteger();
        String url = server.play(visit -> {
            int seen = inFlight.incrementAndGet();
            Thread.sleep(10);
            inFlight.decrementAndGet();
            visit.send(ok("" + seen));
        });
        builder.perHost(2);
        List<String> seen = new ArrayList<>();
        withFetcher(http -> {
            http.installAsUrlHandler();
            HttpClient client = http.asHttpClient();
            for (int i = 0; i < 20; i++) {
                Weft.spawn(() -> seen.add(read(url)));
                Weft.spawn(() -> seen.add(send(client, url)));
            }
        });
        assertThat(seen).hasSize(40).isSubsetOf("1", "2");
        assertThat(server.connections).hasValueLessThanOrEqualTo(4);
    }

    @Test
    void secretHeadersGoToTheirHostsAloneAndBlockNoOther() throws Exception {
        builder.header("X-Key", "k");
        withFetcher(http -> {
            assertThatThrownBy(http::asHttpClient).hasMessageContaining("headerHosts");
            assertThatThrownBy(http::installAsUrlHandler).hasMessageContaining("headerHosts");
        });
        builder.baseUrl(server.url("/"));
        try (ScriptedServer other = new ScriptedServer("127.0.0.2")) {
            String away = server.answer(redirect(other.url("/")));
            withFetcher(http -> {
                http.installAsUrlHandler();
                read(away);
                read(other.url("/"));
                send(http.asHttpClient(HttpClient.Redirect.ALWAYS), away);
            });
            assertThat(server.header("x-key")).containsExactly("k", "k");
            assertThat(other.header("x-key")).containsExactly("-", "-", "-");
        }
    }

    @Test
    void handlerLastsUntilItsOwnFetcherCloses() throws Exception {
        URL early;
        try (Fetcher first = builder.header("User-Agent", "first").build()) {
            first.installAsUrlHandler();
            early = URI.create(server.url("/")).toURL();
            read(server.url("/"));
            Fetcher replaced = builder.build();
            replaced.installAsUrlHandler();
            first.installAsUrlHandler();
            replaced.close();
            read(server.url("/"));
        }
        early.openStream().close();
        assertThat(server.header("user-agent"))
                .map(agent -> agent.substring(0, 4))
                .containsExactly("firs", "firs", "Java");
    }

    @Test
    void webSocketIsRefusedInWords() throws Exception {
        withFetcher(http -> assertThatThrownBy(http.asHttpClient()::newWebSocketBuilder)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("no WebSocket"));
    }

    @Test
    void readTimeoutEndsTheWaitInAQueueThatDoesNotMove() throws Exception {
        String silent = server.play(ScriptedServer.Visit::awaitHangUp);
        builder.perHost(1);
        withFetcher(http -> {
            http.installAsUrlHandler();
            Tasklet<String> first = Weft.spawn(() -> read(silent));
            while (server.visits.isEmpty()) {
                Weft.sleep(Duration.ofMillis(1));
            }
            URLConnection second = URI.create(server.url("/")).toURL().openConnection();
            second.setReadTimeout(20);
            assertThatThrownBy(second::getInputStream).isInstanceOf(SocketTimeoutException.class);
            first.kill();
        });
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void secretThatAStepAddsStaysWithItsOrigin() throws Exception {
        builder.step((call, rest) -> rest.send(call.with(call.request().header("X-Token", "t"))));
        try (ScriptedServer other = new ScriptedServer("127.0.0.2")) {
            String away = server.answer(redirect(other.url("/")));
            withFetcher(http -> {
                http.installAsUrlHandler();
                read(away);
                send(http.asHttpClient(HttpClient.Redirect.ALWAYS), away);
            });
            assertThat(server.header("x-token")).containsExactly("t", "t");
            assertThat(other.header("x-token")).containsExactly("-", "-");
        }
    }

    private static HttpURLConnection withLogin(String url) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setAuthenticator(new Authenticator() {});
        return connection;
    }

    @Test
    void connectionThatIsPassedToTheJdkKeepsTheFetchersTrustAndRoute() throws Exception {
        String digest = reply("401 Unauthorized", "", "WWW-Authenticate: Digest realm=\"r\", nonce=\"n\"");
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS);
                Fetcher http = builder.sslContext(Pki.client())
                        .resolve("named.test", secure.port(), InetAddress.ofLiteral("127.0.0.1"))
                        .build()) {
            http.installAsUrlHandler();
            String url = secure.answer(digest);
            assertThat(withLogin(url).getResponseCode()).isEqualTo(401);
            assertThat(secure.visits).hasSize(2);
            assertThatThrownBy(withLogin(ScriptedServer.on("named", url))::getInputStream)
                    .hasMessageContaining("cannot use the fetcher's address");
        }
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2");
                Fetcher http = builder.proxy(proxy.url("").replace("//", "//user:pass@"))
                        .build()) {
            http.installAsUrlHandler();
            proxy.answerAt(server.url("/"), digest);
            assertThat(withLogin(server.url("/")).getResponseCode()).isEqualTo(401);
            assertThat(proxy.header("proxy-authorization")).containsExactly("Basic dXNlcjpwYXNz", "Basic dXNlcjpwYXNz");
            assertThat(server.visits).isEmpty();
        }
    }
}
