package weft.http.jdk.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.CookieHandler;
import java.net.CookieManager;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URL;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What {@code HttpURLConnection} does, held against the JDK's own and ours. */
class UrlHandlerContractTest extends UrlHandlerFixture {
    private static final String LONG = "0123456789".repeat(30_000);

    UrlHandlerContractTest(boolean ours, Transport transport) {
        super(ours, transport);
    }

    private static HttpURLConnection expectingContinue(String url, boolean chunked) throws IOException {
        HttpURLConnection connection = post(url);
        connection.setRequestProperty("Expect", "100-Continue");
        if (chunked) {
            connection.setChunkedStreamingMode(0);
        } else {
            connection.setFixedLengthStreamingMode(3);
        }
        return connection;
    }

    @Test
    void responseTellsAllAboutItself() throws Exception {
        HttpURLConnection connection = open(server.answer(
                ok("egg", "X-A: 1", "X-A: 2", "Content-Type: text/x", "Last-Modified: Thu, 01 Jan 1970 00:00:07 GMT")));
        assertThat(connection.getResponseCode() + connection.getResponseMessage() + text(connection))
                .isEqualTo("200OKegg");
        assertThat(connection.getHeaderField(0))
                .isEqualTo(connection.getHeaderField(null))
                .isEqualTo("HTTP/1.1 200 OK");
        assertThat(connection.getHeaderFieldKey(0)).isNull();
        assertThat(connection.getHeaderField(6)).isNull();
        assertThat(connection.getHeaderField("x-a")
                        + connection.getHeaderFields().get("X-A"))
                .isEqualTo("2[1, 2]");
        assertThat(List.of(connection.getContentType(), connection.getContentLength(), connection.getLastModified()))
                .isEqualTo(List.of("text/x", 3, 7000L));
        assertThat(connection.getErrorStream()).isNull();
        assertThat(connection instanceof HttpsURLConnection).isEqualTo(transport != Transport.PLAIN);
        assertThat(server.header("user-agent").getFirst()).startsWith(ours ? "Weft" : "Java");
        assertThat(server.visits.getFirst().stream() != null).isEqualTo(transport == Transport.HTTP2);
    }

    @Test
    void nothingIsAddedThatWasNotAskedFor() throws Exception {
        assertThat(text(open(server.url("/a/../b?c='#d").replace("//", "//user:pass@"))))
                .isEqualTo("/a/../b?c='");
        assertThat(open(server.answer(reply("503 Busy", "", "Retry-After: 3600")))
                        .getResponseCode())
                .isEqualTo(503);
        assertThat(text(open(server.answer(ok("not gzip", "Content-Encoding: gzip")))))
                .isEqualTo("not gzip");
        assertThat(server.visits)
                .hasSize(3)
                .allSatisfy(
                        visit -> assertThat(visit.headers()).doesNotContainKeys("accept-encoding", "authorization"));
    }

    @Test
    void requestPropertiesKeepTheirRules() throws Exception {
        HttpURLConnection connection = open(server.url("/"));
        connection.addRequestProperty("X-A", "0");
        connection.setRequestProperty("x-a", "1");
        connection.addRequestProperty("X-A", "2");
        connection.setRequestProperty("Authorization", "t");
        connection.setRequestProperty("Origin", "restricted");
        connection.setRequestProperty("Content-Length", "5");
        connection.setUseCaches(false);
        connection.setIfModifiedSince(7000);
        assertThat(connection.getRequestProperty("X-a")).isEqualTo("2");
        assertThat(connection.getRequestProperty("Authorization")).isNull();
        assertThatThrownBy(() -> connection.setRequestProperty("X", "a\nY: b"))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> connection.setRequestMethod("PATCH")).isInstanceOf(ProtocolException.class);
        connection.connect();
        assertThat(server.visits).isEmpty();
        assertThatThrownBy(() -> connection.setRequestProperty("X", "late")).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(connection::getOutputStream).isInstanceOf(ProtocolException.class);
        assertThat(connection.getResponseCode()).isEqualTo(200);
        assertThat(server.visits.getFirst().headers())
                .containsAllEntriesOf(Map.of(
                        "x-a",
                        "1 | 2",
                        "authorization",
                        "t",
                        "pragma",
                        "no-cache",
                        "if-modified-since",
                        "Thu, 01 Jan 1970 00:00:07 GMT"))
                .doesNotContainKeys("origin", "content-length");
    }

    @ParameterizedTest
    @CsvSource({"404, FileNotFoundException", "410, FileNotFoundException", "400, IOException", "500, IOException"})
    void errorIsThrownAndItsBodyIsTheErrorStream(int status, String type) throws Exception {
        HttpURLConnection connection = open(server.answer(reply(status + " No", "why")));
        assertThat(connection.getErrorStream()).isNull();
        assertThat(catchThrowable(connection::getInputStream).getClass().getSimpleName())
                .isEqualTo(type);
        assertThat(connection.getResponseCode()).isEqualTo(status);
        assertThat(connection.getErrorStream()).hasContent("why");
    }

    @ParameterizedTest
    @CsvSource({"buffered, 300000", "fixed, 300000", "chunked, -"})
    void outputArrivesInEveryMode(String mode, String length) throws Exception {
        Weft.Action<IOException> send = () -> {
            HttpURLConnection connection = post(server.url("/"));
            switch (mode) {
                case "fixed" -> connection.setFixedLengthStreamingMode(LONG.length());
                case "chunked" -> connection.setChunkedStreamingMode(0);
                default -> connection.connect();
            }
            connection.getOutputStream().write('0');
            connection.getOutputStream().flush();
            connection.getOutputStream().write(LONG.substring(1).getBytes(UTF_8));
            assertThat(text(connection) + connection.getRequestMethod()).isEqualTo("/POST");
        };
        send.run();
        Weft.run(send);
        assertThat(server.visits)
                .hasSize(2)
                .allMatch(visit -> visit.method().equals("POST") && visit.body().equals(LONG));
        assertThat(server.header("content-length")).containsOnly(length);
        assertThat(server.header("content-type")).containsOnly("application/x-www-form-urlencoded");
    }

    @Test
    void fixedLengthIsEnforced() throws Exception {
        HttpURLConnection longer = post(server.url("/"));
        longer.setFixedLengthStreamingMode(2);
        assertThatThrownBy(() -> longer.getOutputStream().write(new byte[3])).hasMessage("too many bytes written");
        HttpURLConnection shorter = post(server.url("/"));
        shorter.setFixedLengthStreamingMode(2);
        assertThatThrownBy(shorter.getOutputStream()::close).hasMessage("insufficient data written");
        assertThatThrownBy(shorter::getInputStream).isInstanceOf(IOException.class);
        assertThat(server.visits).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 401})
    void streamedBodyIsNeverSentAgain(int status) throws Exception {
        HttpURLConnection connection = post(server.answer(reply(status + " No", "", "Location: /")));
        connection.setChunkedStreamingMode(0);
        connection.getOutputStream().write(1);
        assertThatThrownBy(connection::getInputStream).isInstanceOf(HttpRetryException.class);
        assertThat(connection.getResponseCode()).isEqualTo(status);
        assertThat(server.visits).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void streamedBodyWaitsForAContinue(boolean chunked) throws Exception {
        AtomicBoolean invited = new AtomicBoolean();
        HttpURLConnection connection = expectingContinue(
                server.playEarly(visit -> {
                    invited.set(true);
                    visit.send("HTTP/1.1 100 Continue\r\n\r\n");
                    visit.send(ok(visit.drain() + " bytes"));
                }),
                chunked);
        try (OutputStream out = connection.getOutputStream()) {
            assertThat(invited).isTrue();
            out.write(new byte[3]);
        }
        assertThat(text(connection)).isEqualTo("3 bytes");
        assertThat(server.header("expect")).singleElement().asString().isEqualToIgnoringCase("100-continue");
    }

    @ParameterizedTest
    @ValueSource(ints = {417, 401, 200})
    void anotherStatusInPlaceOfAContinueRejectsTheBody(int status) throws Exception {
        String url = server.playEarly(visit -> visit.send(reply(status + " No", "")));
        HttpURLConnection connection = expectingContinue(url, true);
        assertThatThrownBy(connection::getOutputStream)
                .isInstanceOf(ProtocolException.class)
                .hasMessage("Server rejected operation");
        assertThat(connection.getResponseCode()).isEqualTo(status);
        assertThat(text(open(server.url("/next")))).isEqualTo("/next");
    }

    @Test
    void bodyGoesOutUnaskedOnceTheReadTimeoutHasPassed() throws Exception {
        HttpURLConnection connection = expectingContinue(server.url("/"), false);
        connection.setReadTimeout(100);
        connection.getOutputStream().write("egg".getBytes(UTF_8));
        connection.getOutputStream().close();
        while (server.visits.isEmpty()) {
            Thread.sleep(1);
        }
        assertThat(server.visits.getFirst().body()).isEqualTo("egg");
        connection.disconnect();
    }

    @Test
    void bufferedBodyDoesNotWaitForAContinue() throws Exception {
        HttpURLConnection connection = post(server.url("/"));
        connection.setRequestProperty("Expect", "100-continue");
        connection.getOutputStream().write('x');
        assertThat(text(connection) + server.visits.getFirst().body() + server.header("expect"))
                .isEqualTo("/x[100-continue]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a\nb", "/a?b\r\nX: y", "\n/a"})
    @SuppressWarnings("deprecation") // URI would refuse them first.
    void lineBreakInAUrlIsRefused(String rest) {
        assertThatThrownBy(() -> new URL(server.url(rest + "c")).openConnection())
                .isInstanceOf(MalformedURLException.class);
    }

    @Test
    void getThatANewConnectionDropsIsSentOnceMore() throws Exception {
        String once = server.play(visit -> {
            if (server.visits.size() == 1) {
                visit.hangUp();
            } else {
                visit.send(ok("second"));
            }
        });
        assertThat(text(open(once))).isEqualTo("second");
        server.visits.clear();
        assertThatThrownBy(open(server.answerAndHangUp(""))::getInputStream).isInstanceOf(SocketException.class);
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void onlyTheJdkSendsADroppedPostAgain() throws Exception {
        HttpURLConnection connection = post(server.answerAndHangUp(""));
        connection.getOutputStream().write(1);
        assertThatThrownBy(connection::getInputStream).isInstanceOf(SocketException.class);
        assertThat(server.visits).hasSize(ours ? 1 : 2);
    }

    @Test
    void earlyRefusalOfAStreamedBodyIsDelivered() throws Exception {
        HttpURLConnection connection = post(server.playEarly(visit -> {
            visit.send(reply("413 Too Large", "no room"));
            visit.drain();
        }));
        connection.setChunkedStreamingMode(0);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(new byte[20 << 20]);
        }
        assertThat(connection.getResponseCode()).isEqualTo(413);
        assertThat(connection.getErrorStream()).hasContent("no room");
    }

    @ParameterizedTest
    @CsvSource({"POST, 302, GET", "POST, 307, POSTegg", "PUT, 303, PUTegg"})
    void redirectLeavesSecretsBehind(String method, int status, String then) throws Exception {
        try (ScriptedServer other = new ScriptedServer("127.0.0.1", 0, transport)) {
            HttpURLConnection connection =
                    post(server.answer(reply(status + " Moved", "", "Location: " + other.url("/end"))));
            connection.setRequestMethod(method);
            connection.setRequestProperty("Authorization", "t");
            connection.setRequestProperty("Cookie", "a=b");
            connection.getOutputStream().write("egg".getBytes(UTF_8));
            assertThat(text(connection) + " " + connection.getURL()).isEqualTo("/end " + other.url("/end"));
            assertThat(other.visits.getFirst().method()
                            + other.visits.getFirst().body())
                    .isEqualTo(then);
            assertThat(other.visits.getFirst().headers()).doesNotContainKeys("authorization", "cookie");
        }
    }

    @Test
    void someRedirectsAreNotFollowed() throws Exception {
        HttpURLConnection declined = open(server.answer(redirect("/")));
        declined.setInstanceFollowRedirects(false);
        assertThat(declined.getResponseCode()).isEqualTo(302);
        assertThat(open(server.answer(reply("308 Moved", "", "Location: /"))).getResponseCode())
                .isEqualTo(308);
        assertThat(open(server.answer(redirect(
                                (transport == Transport.PLAIN ? "https" : "http") + "://127.0.0.1:" + server.port())))
                        .getResponseCode())
                .isEqualTo(302);
        assertThatThrownBy(open(server.play(visit -> visit.send(redirect(visit.target()))))::getInputStream)
                .isInstanceOf(ProtocolException.class);
        assertThat(server.visits).hasSize(3 + 20);
    }

    @Test
    void readTimeoutHoldsForTheHeadAndForEachRead() throws Exception {
        HttpURLConnection silent = open(server.play(ScriptedServer.Visit::awaitHangUp));
        silent.setReadTimeout(500);
        assertThatThrownBy(silent::getResponseCode)
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("Read timed out");
        CountDownLatch go = new CountDownLatch(1);
        HttpURLConnection slow = open(server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n");
            go.await();
            visit.send("x");
        }));
        slow.setReadTimeout(500);
        assertThatThrownBy(slow.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
        go.countDown();
        assertThat(text(slow)).isEqualTo("x");
    }

    @Test
    void failuresHaveTheJdksTypes() throws Exception {
        try (ScriptedServer stranger = new ScriptedServer("127.0.0.2", 0, Transport.TLS);
                Socket unused = new Socket()) {
            unused.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThatThrownBy(open("http://127.0.0.1:" + unused.getLocalPort())::connect)
                    .isInstanceOf(ConnectException.class);
            assertThatThrownBy(open("http://nowhere.invalid/")::getResponseCode)
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessageStartingWith("nowhere.invalid");
            assertThatThrownBy(open(stranger.url("/"))::connect).isInstanceOf(IOException.class);
            stranger.identity = Pki.server(Pki.leaf("127.0.0.2").build());
            assertThatThrownBy(open(stranger.url("/"))::connect).isInstanceOf(SSLHandshakeException.class);
        }
        assertThatThrownBy(() -> text(open(server.answerAndHangUp("")))).isInstanceOf(SocketException.class);
        assertThatThrownBy(() -> text(open(server.answerAndHangUp("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"))))
                .isInstanceOf(IOException.class);
    }

    @Test
    void disconnectFromAnotherThreadEndsTheWait() throws Exception {
        AtomicReference<HttpURLConnection> connection = new AtomicReference<>();
        connection.set(open(server.play(_ -> connection.get().disconnect())));
        // The JDK's own may trip over the field that its disconnect has cleared.
        assertThatThrownBy(connection.get()::getInputStream)
                .isInstanceOf(ours ? SocketException.class : Exception.class);
    }

    @Test
    void cookieHandlerStoresAndSendsThroughARedirect() throws Exception {
        CookieHandler.setDefault(new CookieManager());
        HttpURLConnection connection =
                open(server.answer(reply("302 Found", "", "Location: /next", "Set-Cookie: a=1; Path=/; HttpOnly")));
        connection.setRequestProperty("Cookie", "own=2");
        assertThat(text(connection) + text(open(server.url("/later")))).isEqualTo("/next/later");
        assertThat(server.header("cookie")).containsExactly("own=2", "a=1;own=2", "a=1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Set-Cookie: a=1; HttpOnly",
                "Set-Cookie: a=1; httponly=true; Path=/",
                "Set-Cookie: a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT; HttpOnly",
                "Set-Cookie2: a=1; HttpOnly"
            })
    void cookieHandlerHidesWhatIsForHttpOnly(String header) throws Exception {
        CookieHandler.setDefault(new CookieManager());
        HttpURLConnection connection = open(server.answer(ok("", header)));
        assertThat(connection.getHeaderField(header.split(":", 2)[0])).isNullOrEmpty();
        assertThat(connection.getResponseCode()).isEqualTo(200);
    }

    @Test
    void cookieHandlerGetsAMalformedCookieAndMaySendACookie2() throws Exception {
        List<String> stored = new ArrayList<>();
        CookieHandler.setDefault(new CookieHandler() {
            @Override
            public Map<String, List<String>> get(URI uri, Map<String, List<String>> headers) {
                return Map.of("Cookie2", List.of("$Version=1"));
            }

            @Override
            public void put(URI uri, Map<String, List<String>> headers) {
                stored.addAll(headers.get("Set-Cookie2"));
            }
        });
        String malformed = "$Version=1; no name; HttpOnly";
        assertThat(text(open(server.answer(ok("egg", "Set-Cookie2: " + malformed)))))
                .isEqualTo("egg");
        assertThat(stored).containsExactly(malformed);
        assertThat(server.header("cookie2")).containsExactly("$Version=1");
    }

    @Test
    void httpOnlyCookieIsHiddenAmongOthers() throws Exception {
        CookieHandler.setDefault(new CookieManager());
        HttpURLConnection connection = open(server.answer(ok("", "Set-Cookie: a=1; Max-Age=9; HttpOnly, b=2")));
        assertThat(connection.getHeaderField("Set-Cookie")).isEqualTo(" b=2");
    }

    @Test
    void ownSocketFactoryAndVerifierAreHeeded() throws Exception {
        try (ScriptedServer stranger = new ScriptedServer("127.0.0.2", 0, Transport.TLS)) {
            HttpsURLConnection misnamed = (HttpsURLConnection) open(stranger.url("/named"));
            misnamed.setHostnameVerifier((host, _) -> host.equals("127.0.0.2"));
            assertThat(text(misnamed)).isEqualTo("/named");

            HeldCertificate selfSigned = Pki.leaf("127.0.0.2").build();
            stranger.identity = Pki.server(selfSigned);
            HttpsURLConnection trusting = (HttpsURLConnection) open(stranger.url("/trusted"));
            trusting.setSSLSocketFactory(new HandshakeCertificates.Builder()
                    .addTrustedCertificate(selfSigned.certificate())
                    .build()
                    .sslSocketFactory());
            assertThat(text(trusting)).isEqualTo("/trusted");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void certificatesCanBeSeenBeforeTheRequestOrAfter(boolean after) throws Exception {
        try (ScriptedServer secure = new ScriptedServer("127.0.0.1", 0, Transport.TLS)) {
            HttpsURLConnection connection = (HttpsURLConnection) open(secure.url("/"));
            assertThatThrownBy(connection::getCipherSuite).isInstanceOf(IllegalStateException.class);
            connection.connect();
            assertThat(after ? connection.getResponseCode() : 200).isEqualTo(200);
            assertThat(connection.getServerCertificates()[0]).isEqualTo(Pki.LOOPBACK.certificate());
            assertThat(text(connection)).isEqualTo("/");
            assertThat(secure.visits).hasSize(1);
        }
    }

    @Test
    void codeThatNeverClosesAResponseKeepsRunning() throws Exception {
        List<HttpURLConnection> kept = new ArrayList<>();
        for (String url : List.of(server.url("/"), server.answer(ok(LONG)))) {
            for (int i = 0; i < 14; i++) {
                kept.add(open(url));
                assertThat(kept.getLast().getResponseCode()).isEqualTo(200);
            }
        }
        assertThat(text(kept.get(14))).hasSize(LONG.length());
    }

    @Test
    void whatIsWrittenAfterCloseIsIgnored() throws Exception {
        HttpURLConnection connection = post(server.url("/"));
        OutputStream out = connection.getOutputStream();
        out.write('a');
        out.close();
        out.write('b');
        out.write(new byte[1]);
        assertThat(connection.getResponseCode()).isEqualTo(200);
        assertThat(server.header("content-length")).containsExactly("1");
    }
}
