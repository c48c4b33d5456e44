package weft.http.jdk.url;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.net.Authenticator;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.Fetcher;
import weft.http.testing.ScriptedSelector;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** How {@code HttpURLConnection} chooses its proxy, and what it does when that or the connection fails. */
class UrlHandlerProxyContractTest extends UrlHandlerFixture {
    UrlHandlerProxyContractTest(boolean ours, Transport transport) {
        super(ours, transport);
    }

    @Test
    void proxyIsTheJvmsOrTheCallersOwn() throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2")) {
            String far = "http://far.test:" + server.port() + "/a";
            HttpURLConnection own = (HttpURLConnection) URI.create(far)
                    .toURL()
                    .openConnection(new Proxy(Proxy.Type.HTTP, new InetSocketAddress("127.0.0.2", proxy.port())));
            assertThat(text(own) + own.usingProxy()).isEqualTo(far + "true");
            System.setProperty("http.proxyHost", "127.0.0.2");
            System.setProperty("http.proxyPort", "" + proxy.port());
            assertThat(text(open(far))).isEqualTo(far);
            assertThat(text(open(server.url("/exempt")))).isEqualTo("/exempt");
            assertThat(proxy.visits).hasSize(2);
        }
    }

    /** By way of a proxy, since the machine may have no IPv6. */
    @Test
    void zoneOfAnAddressIsTakenButNotSent() throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2")) {
            URLConnection connection = URI.create("http://[::1%1]:81/a")
                    .toURL()
                    .openConnection(new Proxy(Proxy.Type.HTTP, new InetSocketAddress("127.0.0.2", proxy.port())));
            assertThat(text(connection)).endsWith("]:81/a");
            assertThat(proxy.header("host")).containsExactly("[::1]:81");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void defaultAuthenticatorAnswersAProxy(boolean isFetchers) throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2");
                Fetcher routed = builder.proxy(proxy.url("")).build()) {
            if (ours && isFetchers) {
                routed.installAsUrlHandler();
            } else {
                System.setProperty("http.proxyHost", "127.0.0.2");
                System.setProperty("http.proxyPort", "" + proxy.port());
            }
            Authenticator.setDefault(new Authenticator() {
                @Override
                protected PasswordAuthentication getPasswordAuthentication() {
                    return new PasswordAuthentication(getRequestorType().name(), "pw".toCharArray());
                }
            });
            String far = "http://far.test:" + server.port() + "/a";
            proxy.playAt(
                    far,
                    visit -> visit.send(
                            "Basic UFJPWFk6cHc=".equals(visit.headers().get("proxy-authorization"))
                                    ? ok("in")
                                    : reply("407 Who", "", "Proxy-Authenticate: Basic realm=p")));
            assertThat(text(open(far))).isEqualTo("in");
            proxy.visits.clear();
            assertThat(text(open(far))).isEqualTo("in");
            assertThat(proxy.visits).hasSize(1);
        }
    }

    @Test
    void selectorIsAskedOnceForEachRequest() throws Exception {
        ScriptedSelector selector = ScriptedSelector.install(() -> Proxy.NO_PROXY, () -> Proxy.NO_PROXY);
        HttpURLConnection early = open(server.url("/connected"));
        early.connect();
        assertThat(text(early) + text(open(server.url("/plain")))).isEqualTo("/connected/plain");
        assertThat(selector.asked).containsExactly("/connected", "/plain");
    }

    @Test
    void postIsNotSentAgainAfterAnUncheckedFailure() throws Exception {
        ScriptedSelector.install(() -> Proxy.NO_PROXY, () -> {
            throw new IllegalStateException("not ready");
        });
        HttpURLConnection connection = post(server.answer(redirect("/next")));
        connection.getOutputStream().write(1);
        assertThatThrownBy(connection::getResponseCode).hasStackTraceContaining("not ready");
        assertThatThrownBy(connection::getInputStream).hasStackTraceContaining("not ready");
        assertThat(server.visits).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void connectFailsAfterACallThatCouldNotConnect(boolean streaming) throws Exception {
        try (Socket unheard = new Socket()) {
            unheard.bind(new InetSocketAddress("127.0.0.2", 0));
            HttpURLConnection connection = post("http://127.0.0.2:" + unheard.getLocalPort() + "/");
            if (streaming) {
                connection.setChunkedStreamingMode(0);
            }
            assertThatThrownBy(streaming ? connection::getOutputStream : connection::getInputStream)
                    .isInstanceOf(ConnectException.class);
            assertThatThrownBy(connection::connect).isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void connectThatFailedAsksTheSelectorAgain() throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2");
                Socket unheard = new Socket()) {
            unheard.bind(new InetSocketAddress("127.0.0.2", 0));
            ScriptedSelector selector = ScriptedSelector.install(
                    () -> {
                        throw new IllegalArgumentException("not ready");
                    },
                    () -> new Proxy(Proxy.Type.HTTP, unheard.getLocalSocketAddress()),
                    () -> new Proxy(Proxy.Type.HTTP, new InetSocketAddress("127.0.0.2", proxy.port())));
            String far = "http://far.test:" + server.port() + "/a";
            HttpURLConnection connection = open(far);
            assertThatThrownBy(connection::connect).hasMessage("Failed to select a proxy");
            assertThatThrownBy(connection::connect).isInstanceOf(ConnectException.class);
            assertThat(selector.failed).containsExactly(unheard.getLocalSocketAddress());
            connection.connect();
            assertThat(text(connection)).isEqualTo(far);
        }
    }
}
