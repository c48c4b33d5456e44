package weft.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.it.Crowd;
import weft.it.Site;
import weft.it.TestCertificate;

class FetcherTest {
    @AutoClose
    private static final Site SITE = new Site();

    private final FetcherBuilder builder =
            Fetcher.builder().retries(0).concurrency(300).perHost(300);

    private Response get(String url) throws Exception {
        try (Fetcher http = builder.build()) {
            return Weft.run(() -> http.get(url));
        }
    }

    private void assertFails(String url, Code code) {
        assertThatThrownBy(() -> get(url)).hasFieldOrPropertyWithValue("code", code);
    }

    @Test
    void hundredsOfPagesOverlapOnTheHubsSelector() throws Exception {
        try (Fetcher http = builder.build()) {
            assertThat(Crowd.fetchAll(SITE.crowd(300), url -> http.get(url).text()))
                    .isGreaterThanOrEqualTo(300);
        }
    }

    @Test
    void httpsOverlapsOnTheHubsSelector() throws Exception {
        try (Fetcher http = builder.connectTimeout(ofSeconds(40))
                .sslContext(TestCertificate.context())
                .build()) {
            assertThat(Crowd.fetchAll(
                            SITE.crowd(100), url -> http.get(SITE.secure(url)).text()))
                    .as("socket events, of which one can serve many HTTP/2 streams")
                    .isPositive();
        }
    }

    @Test
    void jettyStartsNoThread() throws Exception {
        String url = SITE.serve(WireMock.ok());
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<String> started = Weft.run(() -> {
            try (Fetcher http = builder.sslContext(TestCertificate.context()).build()) {
                http.get(SITE.secure(url));
                return Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !before.contains(thread))
                        .map(Thread::getName)
                        .toList();
            }
        });
        assertThat(started)
                .isNotEmpty()
                .noneMatch(name -> name.matches("(?i).*(HttpClient|client-pool|client-scheduler).*"));
    }

    @Test
    void largeBodyOverKeptAliveHttpsArrivesWhole() throws Exception {
        byte[] body = new byte[5_000_000];
        new Random(1).nextBytes(body);
        String url = SITE.secure(SITE.serve(aResponse().withBody(body)));
        try (Fetcher http = builder.sslContext(TestCertificate.context()).build()) {
            Weft.run(() -> {
                for (int i = 0; i < 3; i++) {
                    assertThat(Arrays.mismatch(http.get(url).bytes(), body)).isEqualTo(-1);
                }
            });
        }
    }

    @Test
    void untrustedCertificateIsRefused() {
        assertFails(SITE.secure(SITE.serve(WireMock.ok())), Code.TLS);
    }

    @Test
    void trustedCertificateForAnotherNameIsRefused() throws Exception {
        builder.sslContext(TestCertificate.context());
        assertFails(SITE.secure(SITE.serve(WireMock.ok())).replace("localhost", "127.0.0.1"), Code.TLS);
    }

    @Test
    void httpsToAPlainPortIsATlsError() {
        assertFails(SITE.serve(WireMock.ok()).replace("http:", "https:"), Code.TLS);
    }

    @Test
    void redirectFromHttpToHttpsAndGzipWork() throws Exception {
        builder.sslContext(TestCertificate.context());
        String text = "weft ".repeat(1000);
        String target = SITE.secure(SITE.serve(WireMock.okForContentType("text/plain", text)));
        Response response = get(SITE.serve(WireMock.temporaryRedirect(target)));
        assertThat(response.header("content-encoding")).hasValue("gzip");
        assertThat(response.text()).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({
        "CONNECTION_RESET_BY_PEER, CONNECT",
        "EMPTY_RESPONSE, CONNECT",
        "RANDOM_DATA_THEN_CLOSE, PROTOCOL",
        "MALFORMED_RESPONSE_CHUNK, TRUNCATED"
    })
    void faultHasItsCode(Fault fault, Code code) {
        assertFails(SITE.serve(aResponse().withFault(fault)), code);
    }

    @Test
    void dribbledBodyArrivesWholeOrTimesOut() throws Exception {
        assertThat(get(SITE.serve(WireMock.ok("drop by drop").withChunkedDribbleDelay(12, 300)))
                        .text())
                .isEqualTo("drop by drop");
        builder.timeout(ofMillis(300));
        assertFails(SITE.serve(WireMock.ok("drop by drop").withChunkedDribbleDelay(12, 6000)), Code.TIMEOUT);
    }

    @Test
    void tlsMayEndWithoutItsGoodbyeButNotInsideRecord() throws Exception {
        builder.sslContext(TestCertificate.context());
        assertThat(get(serveTlsAndThen(new byte[0])).text()).isEqualTo("half");
        assertFails(serveTlsAndThen(new byte[] {23, 3, 3, 0, 100, 1}), Code.TRUNCATED);
    }

    /** Serves one body that ends at the close, and then bytes beneath TLS. */
    private static String serveTlsAndThen(byte[] raw) throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            try (listener;
                    Socket plain = listener.accept()) {
                Socket tls = TestCertificate.context().getSocketFactory().createSocket(plain, null, false);
                var _ = tls.getInputStream().read(new byte[4096]);
                tls.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\nhalf".getBytes(UTF_8));
                plain.getOutputStream().write(raw);
                plain.shutdownOutput();
                return plain.getInputStream().readAllBytes();
            }
        }));
        return "https://localhost:" + listener.getLocalPort();
    }
}
