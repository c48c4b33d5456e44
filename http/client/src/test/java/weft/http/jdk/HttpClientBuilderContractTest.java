package weft.http.jdk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieManager;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What {@code HttpClient.Builder} promises, held against the JDK's own and ours. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class HttpClientBuilderContractTest extends FetcherFixture {
    private static final String ANN = "Basic YW5uOnNlY3JldA==";

    @AutoClose
    private final Fetcher fetcher = builder.build();

    @AutoClose
    private final ScriptedServer proxy = new ScriptedServer("127.0.0.2");

    private final HttpClient.Builder clients;
    private final List<HttpClient> built = new CopyOnWriteArrayList<>();
    private final List<String> prompts = new CopyOnWriteArrayList<>();

    HttpClientBuilderContractTest(boolean ours) {
        this.clients =
                (ours ? fetcher.newHttpClientBuilder() : HttpClient.newBuilder()).version(HttpClient.Version.HTTP_1_1);
    }

    @AfterEach
    void stopClients() {
        built.forEach(HttpClient::shutdownNow);
    }

    private HttpClient build() {
        built.add(clients.build());
        return built.getLast();
    }

    private static HttpResponse<String> get(HttpClient client, String url) throws Exception {
        return client.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString());
    }

    private Authenticator giving(String password) {
        return new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                prompts.add(getRequestorType() + " " + getRequestingHost() + " " + getRequestingPrompt());
                return password.isEmpty() ? null : new PasswordAuthentication("ann", password.toCharArray());
            }
        };
    }

    private String guarded(String path) {
        return server.playAt(
                path,
                visit -> visit.send(
                        ANN.equals(visit.headers().get("authorization"))
                                ? ok("welcome" + visit.body())
                                : reply("401 No", "", "WWW-Authenticate: Basic realm=\"club\"")));
    }

    @Test
    void clientTellsWhatItWasBuiltWith() {
        CookieManager cookies = new CookieManager();
        HttpClient plain = build();
        clients.cookieHandler(cookies)
                .connectTimeout(Duration.ofSeconds(3))
                .followRedirects(HttpClient.Redirect.NORMAL)
                .priority(1);
        HttpClient client = build();
        assertThat(plain.cookieHandler()).isEmpty();
        assertThat(plain.connectTimeout()).isEmpty();
        assertThat(client.cookieHandler()).containsSame(cookies);
        assertThat(client.connectTimeout()).contains(Duration.ofSeconds(3));
        assertThat(client.followRedirects()).isEqualTo(HttpClient.Redirect.NORMAL);
        assertThat(client.version()).isEqualTo(HttpClient.Version.HTTP_1_1);
        assertThatThrownBy(() -> clients.connectTimeout(Duration.ZERO)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> clients.priority(0)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> clients.proxy(null)).isInstanceOf(NullPointerException.class);
    }

    @Test
    void cookiesAreKeptOnEveryLegOfARedirect() throws Exception {
        clients.cookieHandler(new CookieManager()).followRedirects(HttpClient.Redirect.NORMAL);
        HttpClient client = build();
        get(client, server.answer(reply("302 Found", "", "Location: /next", "Set-Cookie: a=1; Path=/")));
        get(client, server.url("/later"));
        assertThat(server.header("cookie")).containsExactly("-", "a=1", "a=1");
    }

    @Test
    void bodyWaitsForLeaveToContinue() throws Exception {
        String url = server.playEarly(visit -> {
            visit.send("HTTP/1.1 100 Continue\r\n\r\n");
            visit.send(ok(visit.headers().get("expect").toLowerCase(Locale.ROOT) + " " + visit.drain()));
        });
        HttpRequest post = HttpRequest.newBuilder(URI.create(url))
                .expectContinue(true)
                .POST(BodyPublishers.ofString("weft"))
                .build();
        assertThat(build().send(post, BodyHandlers.ofString()).body()).isEqualTo("100-continue 4");
    }

    @Test
    void challengeIsAnsweredWithTheBodyAgainAndThenUnasked() throws Exception {
        clients.authenticator(giving("secret"));
        HttpClient client = build();
        HttpRequest post = HttpRequest.newBuilder(URI.create(guarded("/club/a")))
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(" back".getBytes(US_ASCII))))
                .build();
        assertThat(client.send(post, BodyHandlers.ofString()).body()).isEqualTo("welcome back");
        assertThat(get(client, guarded("/club/b")).body()).isEqualTo("welcome");
        get(client, guarded("/annex/c"));
        get(client, server.url("/public"));
        get(client, server.url("/club/../public"));
        assertThat(server.header("authorization")).containsExactly("-", ANN, ANN, "-", ANN, "-", "-");
        assertThat(prompts).containsExactly("SERVER 127.0.0.1 club", "SERVER 127.0.0.1 club");
    }

    @Test
    void wrongOrMissingPasswordIsAnError() {
        String url = guarded("/club");
        clients.authenticator(giving("wrong"));
        assertThatThrownBy(() -> get(build(), url)).hasMessageContaining("too many authentication attempts");
        assertThat(server.visits).hasSize(5);
        clients.authenticator(giving(""));
        assertThatThrownBy(() -> get(build(), url))
                .isInstanceOf(IOException.class)
                .hasMessage("No credentials provided");
    }

    @Test
    void callersOwnAuthorizationIsNotAnsweredFor() throws Exception {
        clients.authenticator(giving("secret"));
        HttpRequest request = HttpRequest.newBuilder(URI.create(guarded("/club")))
                .header("Authorization", "Bearer old")
                .build();
        assertThat(build().send(request, BodyHandlers.discarding()).statusCode())
                .isEqualTo(401);
        assertThat(prompts).isEmpty();
    }

    @Test
    void proxyIsUsedAndGetsItsPassword() throws Exception {
        proxy.playAt(
                "http://far.invalid/a",
                visit -> visit.send(
                        ANN.equals(visit.headers().get("proxy-authorization"))
                                ? ok("through")
                                : reply("407 No", "", "Proxy-Authenticate: Basic realm=\"gate\"")));
        clients.proxy(ProxySelector.of(new InetSocketAddress("127.0.0.2", proxy.port())))
                .authenticator(giving("secret"));
        HttpClient client = build();
        assertThat(get(client, "http://far.invalid/a").body()
                        + get(client, "http://far.invalid/a").body())
                .isEqualTo("throughthrough");
        assertThat(proxy.header("proxy-authorization")).containsExactly("-", ANN, ANN);
        assertThat(prompts).containsExactly("PROXY 127.0.0.2 gate");
    }

    @Test
    void eachClientHasItsOwnTrustAndTlsVersions() throws Exception {
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS)) {
            HttpClient wary = build();
            clients.sslContext(Pki.client());
            assertThat(get(build(), secure.url("/a")).sslSession().orElseThrow().getProtocol())
                    .isEqualTo("TLSv1.3");
            clients.sslParameters(new SSLParameters(null, new String[] {"TLSv1.2"}));
            assertThat(get(build(), secure.url("/a")).sslSession().orElseThrow().getProtocol())
                    .isEqualTo("TLSv1.2");
            assertThatThrownBy(() -> get(wary, secure.url("/a"))).isInstanceOf(SSLHandshakeException.class);
        }
    }
}
