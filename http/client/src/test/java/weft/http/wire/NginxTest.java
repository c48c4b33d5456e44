package weft.http.wire;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.Reply;
import weft.http.Request;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Nginx;
import weft.http.testing.Pki;
import weft.http.testing.Transport;

/** There are no retries here, so no loss can hide behind one. */
@ParameterizedClass
@EnumSource(
        value = Transport.class,
        names = {"TLS", "HTTP2"})
class NginxTest extends FetcherFixture {
    private static final int READERS = 6;

    private final byte[] file = new byte[600_000];

    private boolean sendsOddHeaders;

    @TempDir
    private Path folder;

    NginxTest(Transport transport) {
        super(transport);
    }

    @BeforeEach
    void publish() throws Exception {
        new Random(1).nextBytes(file);
        Files.write(folder.resolve("file"), file);
        builder.perHost(READERS).wireStep((call, rest) -> {
            Reply reply = rest.send(call);
            assertThat(reply.isHttp2()).isEqualTo(transport == Transport.HTTP2 && !sendsOddHeaders);
            return reply;
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "keepalive_timeout 0;",
                "keepalive_timeout 0; lingering_close off;",
                "keepalive_requests 3;",
                "keepalive_requests 3; lingering_close off;",
                "http2_max_concurrent_streams 2;",
                "limit_rate 4m;",
                "limit_req zone=requests burst=100;",
                "gzip on; gzip_types *; keepalive_requests 2;",
                "location / { proxy_pass $backend; proxy_buffering on; } keepalive_requests 5;",
                "location / { proxy_pass $backend; proxy_buffering off; } keepalive_requests 5;"
            })
    void slowReadersGetEveryBodyWhole(String settings) throws Exception {
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, settings)) {
            assertThat(readSlowly(nginx)).hasSize(2 * READERS).containsOnly("200 whole");
        }
    }

    /** One reader only. A second request could cross the close, and the server's kernel would answer it by dropping what it has yet to send. */
    @Test
    void slowReaderGetsItsBodyFromAServerThatClosesWhenIdle() throws Exception {
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, "keepalive_timeout 1ms;")) {
            withFetcher(http -> {
                byte[] read = http.stream(nginx.url("/file"), (_, body) -> {
                    Weft.sleep(ofMillis(30));
                    return body.readAllBytes();
                });
                assertThat(read).isEqualTo(file);
            });
        }
    }

    @Test
    void headersThatHttp2ForbidsComeOverHttp1() throws Exception {
        sendsOddHeaders = true;
        slowReadersGetEveryBodyWhole(
                "add_header Content-Security-Policy \"default-src 'self'; \"; add_header X-Name ' é';");
    }

    @Test
    void requestsOverALimitGetTheirStatus() throws Exception {
        String settings = "limit_conn connections 2; limit_conn_status 403; limit_rate 2m;";
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, settings)) {
            assertThat(readSlowly(nginx)).containsOnly("200 whole", "403 other");
        }
    }

    @Test
    void reloadLosesNoResponse() throws Exception {
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, "limit_rate 2m;")) {
            withFetcher(http -> {
                byte[] during = http.stream(nginx.url("/file"), (_, body) -> {
                    Weft.offload(nginx::reload);
                    Weft.sleep(ofMillis(300));
                    return body.readAllBytes();
                });
                assertThat(during).isEqualTo(file);
                assertThat(http.get(nginx.url("/file")).bytes()).isEqualTo(file);
            });
        }
    }

    @Test
    void routineGoAwayLosesNoStreamedPost() throws Exception {
        String settings = "keepalive_requests 5; location / { return 200 taken; }";
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, settings)) {
            withFetcher(http -> {
                for (int i = 0; i < 300; i++) {
                    Request post = Request.of("POST", nginx.url("/"))
                            .body("text/plain", new ByteArrayInputStream(new byte[100]));
                    Weft.spawn(() -> assertThat(http.send(post).text()).isEqualTo("taken"));
                }
            });
        }
    }

    @Test
    void answerThatComesBeforeTheRequestIsOutIsRead() throws Exception {
        try (Nginx nginx = new Nginx(folder, Pki.LOOPBACK, transport, "client_max_body_size 1k;")) {
            Request large = Request.of("POST", nginx.url("/file")).body("text/plain", "x".repeat(5_000_000));
            withFetcher(http -> assertThat(http.send(large).status()).isEqualTo(413));
        }
    }

    private List<String> readSlowly(Nginx nginx) throws Exception {
        List<String> outcomes = new ArrayList<>();
        withFetcher(http -> {
            for (int i = 0; i < 2 * READERS; i++) {
                Weft.spawn(() -> http.stream(nginx.url("/file"), (head, body) -> {
                    Weft.sleep(ofMillis(30));
                    return outcomes.add(
                            head.status() + (Arrays.equals(body.readAllBytes(), file) ? " whole" : " other"));
                }));
            }
        });
        return outcomes;
    }
}
