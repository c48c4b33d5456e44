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
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Channel;
import weft.Tasklet;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What the JDK's clients gain from the fetcher under them. Their contracts have tests of their own. */
class DropInTest extends FetcherFixture {
    private static final String DIGEST =
            reply("401 Unauthorized", "", "WWW-Authenticate: Digest realm=\"r\", nonce=\"n\"");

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
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS);
                Fetcher http = builder.sslContext(Pki.client())
                        .resolve("named.test", secure.port(), InetAddress.ofLiteral("127.0.0.1"))
                        .build()) {
            http.installAsUrlHandler();
            String url = secure.answer(DIGEST);
            assertThat(withLogin(url).getResponseCode()).isEqualTo(401);
            assertThat(secure.visits).hasSize(2);
            assertThatThrownBy(withLogin(ScriptedServer.on("named", url))::getInputStream)
                    .hasMessageContaining("cannot use the fetcher's address");
        }
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2");
                Fetcher http = builder.proxy(proxy.url("").replace("//", "//user:pass@"))
                        .build()) {
            http.installAsUrlHandler();
            proxy.answerAt(server.url("/"), DIGEST);
            assertThat(withLogin(server.url("/")).getResponseCode()).isEqualTo(401);
            assertThat(proxy.header("proxy-authorization")).containsExactly("Basic dXNlcjpwYXNz", "Basic dXNlcjpwYXNz");
            assertThat(server.visits).isEmpty();
        }
    }

    /** Challenges the first request, which has the connection passed to the JDK. */
    private static ScriptedServer.Script afterDigest(String answer) {
        AtomicBoolean challenged = new AtomicBoolean();
        return visit -> visit.send(challenged.getAndSet(true) ? answer : DIGEST);
    }

    @Test
    void connectionThatIsPassedToTheJdkLeavesOutWhatIsNotTheServers() throws Exception {
        builder.step((call, rest) -> rest.send(call.with(call.request().header("X-Token", "t"))));
        try (ScriptedServer other = new ScriptedServer("127.0.0.2");
                Fetcher http = builder.build()) {
            http.installAsUrlHandler();
            HttpURLConnection connection = withLogin(server.play(afterDigest(redirect(other.url("/")))));
            connection.setRequestProperty("Proxy-Authorization", "Basic cHc=");
            connection.setRequestProperty("X-Own", "o");
            assertThat(connection.getResponseCode()).isEqualTo(200);
            assertThat(other.header("x-token")).containsExactly("-");
            assertThat(other.header("x-own")).containsExactly("o");
            assertThat(server.header("proxy-authorization")).containsOnly("-");
        }
    }

    @ParameterizedTest
    @CsvSource({"302, 200", "305, 305"})
    void redirectNeverLeadsTheJdkRoundTheFetchersProxy(int redirect, int answer) throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2");
                Fetcher http = builder.proxy(proxy.url("").replace("//", "//user:pass@"))
                        .build()) {
            http.installAsUrlHandler();
            proxy.playAt(
                    server.url("/a"), afterDigest(reply(redirect + " Elsewhere", "", "Location: " + server.url("/b"))));
            assertThat(withLogin(server.url("/a")).getResponseCode()).isEqualTo(answer);
            assertThat(server.visits).isEmpty();
        }
    }

    @Test
    void stepThatWrapsCheckedExceptionsHidesNoneOfTheJdks() throws Exception {
        builder.step((call, rest) -> {
            try {
                return rest.send(call);
            } catch (FetchException | RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        server.answerAt("/loop", redirect("/loop"));
        withFetcher(http -> {
            http.installAsUrlHandler();
            assertThat(withLogin(server.play(afterDigest(ok("in")))).getResponseCode())
                    .isEqualTo(200);
            assertThatThrownBy(() -> read(server.url("/loop"))).isInstanceOf(ProtocolException.class);
        });
    }

    @Test
    void urlIsThatOfTheReplyThatAStepChose() throws Exception {
        builder.step((call, rest) -> {
            Channel<Reply> replies = new Channel<>(1);
            Weft.spawn(() -> replies.send(rest.send(call)));
            Reply chosen = replies.receive();
            Weft.spawn(() -> replies.send(rest.send(call)));
            replies.receive().close();
            return chosen;
        });
        AtomicInteger mirror = new AtomicInteger();
        String url = server.play(visit -> visit.send(redirect("/mirror" + mirror.incrementAndGet())));
        withFetcher(http -> {
            http.installAsUrlHandler();
            URLConnection connection = URI.create(url).toURL().openConnection();
            assertThat(connection.getInputStream()).hasContent("/mirror1");
            assertThat(connection.getURL()).hasPath("/mirror1");
            HttpResponse<String> response = http.asHttpClient(HttpClient.Redirect.NORMAL)
                    .send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString());
            assertThat(response.uri()).hasPath("/mirror3").hasPath(response.body());
        });
    }

    @Test
    void httpsConnectionThatIsDroppedUnreadGivesUpItsSocket() throws Exception {
        builder.step((call, rest) -> rest.send(call)).sslContext(Pki.client());
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS);
                Fetcher http = builder.build()) {
            http.installAsUrlHandler();
            String url = secure.answer("HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\npart");
            assertThat(withLogin(url).getResponseCode()).isEqualTo(200);
            while (!secure.hangUps.tryAcquire(50, TimeUnit.MILLISECONDS)) {
                System.gc();
            }
        }
    }
}
