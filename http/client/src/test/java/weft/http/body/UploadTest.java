package weft.http.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.reply;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import okhttp3.tls.Certificates;
import okhttp3.tls.HandshakeCertificates;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.http.Body;
import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.Fetcher;
import weft.http.Request;
import weft.http.Response;
import weft.http.RetryPolicy;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

@ParameterizedClass
@EnumSource
class UploadTest extends FetcherFixture {
    private static final String LONG = "0123456789".repeat(70_001);
    private static final Body.Writer ENDLESS = out -> {
        while (true) {
            out.write(new byte[50_000]);
        }
    };

    @TempDir
    Path folder;

    UploadTest(Transport transport) {
        super(transport);
    }

    private static InputStream streamOf(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    /** From a tasklet, and then from a plain thread. */
    private void fromBoth(Session session) throws Exception {
        withFetcher(session);
        try (Fetcher http = builder.build()) {
            session.run(http);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_536, 700_010})
    void everyKindOfBodyArrivesWhole(int size) throws Exception {
        String text = LONG.substring(0, size);
        Path file = Files.writeString(folder.resolve("body"), text);
        Request put = Request.of("PUT", server.url("/"));
        fromBoth(http -> {
            http.send(put.body("text/x", file));
            http.send(put.body("text/x", streamOf(text)));
            http.send(put.body("text/x", out -> out.write(text.getBytes(UTF_8))));
            http.send(put.body(Body.of("text/x", streamOf(text)).length(size)));
        });
        assertThat(server.visits).hasSize(8).allMatch(visit -> visit.body().equals(text));
        assertThat(server.header("content-length")).startsWith("" + size, "-", "-", "" + size);
        assertThat(server.connections).hasValue(2);
    }

    @Test
    void writerRunsOnItsCallersThread() throws Exception {
        fromBoth(http -> {
            List<Thread> writers = new ArrayList<>();
            http.send(Request.of("POST", server.url("/")).body("text/x", _ -> writers.add(Thread.currentThread())));
            assertThat(writers).containsExactly(Thread.currentThread());
        });
    }

    @Test
    void fileAndReplayableWriterAreSentAgain() throws Exception {
        builder.retryPolicy(RetryPolicy.DEFAULT.withPauses(Duration.ZERO, Duration.ZERO));
        Path file = Files.writeString(folder.resolve("body"), "egg");
        String busy = server.answer(reply("503 Busy", ""));
        Request moved = Request.of("PUT", server.answer(reply("307 Moved", "", "Location: " + busy)));
        withFetcher(http -> {
            http.send(moved.body("text/x", file));
            http.send(moved.body(
                    Body.of("text/x", out -> out.write("egg".getBytes(UTF_8))).replayable()));
        });
        assertThat(server.visits).hasSize(12).allMatch(visit -> visit.body().equals("egg"));
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307, 308, 503})
    void streamIsNeverSentAgain(int status) throws Exception {
        builder.retries(2);
        Request request = Request.of("PUT", server.answer(reply(status + " No", "", "Location: /other")))
                .body("text/x", streamOf("egg"));
        withFetcher(http -> {
            assertThat(http.send(request).status()).isEqualTo(status);
            assertThatThrownBy(() -> http.send(request))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("sent before");
        });
        assertThat(server.visits).hasSize(1);
    }

    @Test
    void streamIsNotResentWhenAKeptConnectionDies() throws Exception {
        builder.retries(2);
        withFetcher(http -> {
            http.get(server.url("/"));
            assertThatThrownBy(() -> http.send(
                            Request.of("PUT", server.answerAndHangUp("")).body("text/x", streamOf("egg"))))
                    .hasFieldOrPropertyWithValue("code", Code.CONNECT);
        });
        assertThat(server.visits).hasSize(2);
    }

    @Test
    void streamThatWasNotTouchedIsRetried() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        builder.retries(1).step((call, rest) -> {
            if (attempts.incrementAndGet() == 1) {
                throw new FetchException(Code.CONNECT, "Refused");
            }
            return rest.send(call);
        });
        withFetcher(http -> http.send(Request.of("PUT", server.url("/")).body("text/x", streamOf("egg"))));
        assertThat(server.visits).singleElement().returns("egg", ScriptedServer.Visit::body);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void refusalDuringAnUploadIsDelivered(boolean hangsUp) throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        String url = server.playEarly(visit -> {
            visit.send(reply("413 Too Large", "no room"));
            if (hangsUp) {
                visit.hangUp();
            }
            done.await();
        });
        // One POST for each fetcher, since a second could cross the hang-up on its way, and must then not be repeated.
        for (boolean streamed : List.of(true, false)) {
            fromBoth(http -> {
                Body body = streamed ? Body.of("", ENDLESS) : Body.of("", new byte[30 << 20]);
                Response response = http.send(Request.of("POST", url).body(body));
                assertThat(response.status() + response.text()).isEqualTo("413no room");
                assertThat(http.get(server.url("/next")).text()).isEqualTo("/next");
            });
        }
        done.countDown();
    }

    @Test
    void refusalInterruptsAWriterThatWaitsForItsSource() throws Exception {
        String url = server.playEarly(visit -> visit.send(reply("401 Who", "")));
        fromBoth(http -> {
            try (PipedOutputStream silent = new PipedOutputStream()) {
                assertThat(http.send(Request.of("POST", url).body("", new PipedInputStream(silent)))
                                .status())
                        .isEqualTo(401);
            }
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @Test
    void earlySuccessLetsTheUploadFinish() throws Exception {
        BlockingQueue<Long> lengths = new LinkedBlockingQueue<>();
        String url = server.playEarly(visit -> {
            visit.send(reply("202 Accepted", "thanks"));
            lengths.add(visit.drain());
        });
        byte[] bytes = new byte[10 << 20];
        withFetcher(http -> {
            for (Body body : List.of(Body.of("", bytes), Body.of("", new ByteArrayInputStream(bytes)))) {
                assertThat(http.send(Request.of("POST", url).body(body)).text()).isEqualTo("thanks");
                assertThat(lengths.take()).isEqualTo(bytes.length);
            }
        });
    }

    @Test
    void earlySuccessOfAServerThatNeverReadsIsDelivered() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        String url = server.playEarly(visit -> {
            visit.send(ok("seen"));
            done.await();
        });
        withFetcher(http -> assertThat(
                        http.send(Request.of("POST", url).body("", ENDLESS)).text())
                .isEqualTo("seen"));
        done.countDown();
    }

    @Test
    void bodyThatFailsIsNeverTakenForWhole() throws Exception {
        builder.retries(2);
        Body.Writer breaks = out -> {
            try (out) {
                out.write(LONG.getBytes(UTF_8));
                out.flush();
                throw new IOException("disk gone");
            }
        };
        Request put = Request.of("PUT", server.url("/"));
        fromBoth(http -> {
            for (Body body : List.of(
                    Body.of("", breaks),
                    Body.of("", breaks).length(LONG.length()).replayable(),
                    Body.of("", streamOf("egg")).length(2),
                    Body.of("", streamOf("egg")).length(4),
                    Body.of("", folder.resolve("missing")),
                    Body.of("", folder))) {
                assertThatThrownBy(() -> http.send(put.body(body))).hasFieldOrPropertyWithValue("code", Code.READ);
            }
            http.get(server.url("/fine"));
        });
        assertThat(server.visits).extracting(ScriptedServer.Visit::target).containsExactly("/fine", "/fine");
    }

    @Test
    void serverThatStopsReadingTimesOut() throws Exception {
        builder.perHost(1);
        CountDownLatch done = new CountDownLatch(1);
        Request stuck = Request.of("POST", server.playEarly(_ -> done.await()));
        fromBoth(http -> {
            for (Request request : List.of(stuck.idleTimeout(ofMillis(200)), stuck.timeout(ofMillis(200)))) {
                assertThatThrownBy(() -> http.send(request.body("", ENDLESS)))
                        .hasFieldOrPropertyWithValue("code", Code.TIMEOUT);
            }
            assertThat(http.get(server.url("/next")).text()).isEqualTo("/next");
        });
        done.countDown();
    }

    /** Only plain HTTP is fast enough for gigabytes in every build. {@code -Dweft.upload=3000000000} sets any size. */
    @Test
    void uploadIsFarLargerThanTheHeap() throws Exception {
        long size = Long.getLong("weft.upload", transport == Transport.PLAIN ? 3_000_000_000L : 100_000_000L);
        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("large").toFile(), "rw")) {
            sparse.setLength(size);
        }
        String url = server.playEarly(visit -> visit.send(ok("" + visit.drain())));
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName(),
                        url,
                        folder.resolve("large").toString(),
                        Pki.ROOT.certificatePem())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).isEqualTo("" + size);
        } finally {
            child.destroyForcibly();
        }
    }

    static final class SmallHeap {
        private SmallHeap() {}

        static void main(String[] args) throws Exception {
            SSLContext trust = new HandshakeCertificates.Builder()
                    .addTrustedCertificate(Certificates.decodeCertificatePem(args[2]))
                    .build()
                    .sslContext();
            try (Fetcher http = Fetcher.builder().proxy("").sslContext(trust).build()) {
                IO.print(http.send(Request.of("PUT", args[0])
                                .body("", Path.of(args[1]))
                                .timeout(Duration.ofMinutes(2)))
                        .text());
            }
        }
    }
}
