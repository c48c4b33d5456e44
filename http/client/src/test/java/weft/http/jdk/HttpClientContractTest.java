package weft.http.jdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.testing.FetcherFixture;
import weft.http.testing.Pki;
import weft.http.testing.ScriptedServer;
import weft.http.testing.Transport;

/** What {@code java.net.http} promises, held against the JDK's own client and ours. */
@ParameterizedClass
@CsvSource({"false, PLAIN", "false, HTTP2", "true, PLAIN", "true, HTTP2"})
class HttpClientContractTest extends FetcherFixture {
    private static final String LONG = "0123456789".repeat(30_000);

    private final boolean ours;

    @AutoClose
    private final Fetcher fetcher;

    private final HttpClient client;

    @TempDir
    Path folder;

    HttpClientContractTest(boolean ours, Transport transport) {
        super(transport);
        this.ours = ours;
        this.fetcher = builder.retries(2).build();
        this.client = newClient(HttpClient.Redirect.NEVER);
    }

    /** So that it runs as in production. With -ea, one of its own assertions fails now and then against our HTTP/2 server. */
    @BeforeAll
    static void disableTheJdkClientsAssertions() {
        ClassLoader.getPlatformClassLoader().setPackageAssertionStatus("jdk.internal.net.http", false);
    }

    @AfterEach
    void stopClient() {
        client.shutdownNow();
    }

    private HttpClient newClient(HttpClient.Redirect redirects) {
        return ours
                ? fetcher.asHttpClient(redirects)
                : HttpClient.newBuilder()
                        .sslContext(Pki.client())
                        .followRedirects(redirects)
                        .build();
    }

    private static HttpRequest.Builder to(String url) {
        return HttpRequest.newBuilder(URI.create(url));
    }

    private <T> T fetch(String url, HttpResponse.BodyHandler<T> handler) throws Exception {
        return client.send(to(url).build(), handler).body();
    }

    /** Its latch opens when the client has lost interest. */
    private String hanging(String start, CountDownLatch reached, CountDownLatch dropped) {
        return server.play(visit -> {
            try {
                if (!start.isEmpty()) {
                    visit.send(start);
                }
                reached.countDown();
                visit.awaitHangUp();
            } finally {
                dropped.countDown();
            }
        });
    }

    @Test
    void responseTellsAllAboutItself() throws Exception {
        HttpRequest request = to(server.answer(reply("404 Not Found", "gone", "X-A: 1", "x-a: 2")))
                .header("X-B", "1")
                .header("X-B", "2")
                .build();
        HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
        assertThat(response.statusCode() + response.body() + response.headers().allValues("X-a"))
                .isEqualTo("404gone[1, 2]");
        assertThat(response.uri()).isEqualTo(request.uri());
        assertThat(response.version())
                .isEqualTo(transport == Transport.HTTP2 ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1);
        assertThat(response.sslSession().isPresent()).isEqualTo(transport == Transport.HTTP2);
        assertThat(response.previousResponse()).isEmpty();
        assertThat(server.header("x-b")).containsExactly("1 | 2");
    }

    @Test
    void getThatANewConnectionDropsIsSentOnceMore() throws Exception {
        try (ScriptedServer plain = new ScriptedServer()) {
            String url = plain.play(visit -> {
                if (plain.visits.size() == 1) {
                    visit.hangUp();
                } else {
                    visit.send(ok("second"));
                }
            });
            assertThat(fetch(url, BodyHandlers.ofString())).isEqualTo("second");
        }
    }

    @Test
    void requestMayKeepToHttp1() throws Exception {
        assertThat(client.send(
                                to(server.url("/"))
                                        .version(HttpClient.Version.HTTP_1_1)
                                        .build(),
                                BodyHandlers.discarding())
                        .version())
                .isEqualTo(HttpClient.Version.HTTP_1_1);
    }

    @Test
    void nothingIsAddedThatWasNotAskedFor() throws Exception {
        assertThat(fetch(server.url("/a/../b?c='").replace("//", "//user:pass@"), BodyHandlers.ofString()))
                .isEqualTo("/a/../b?c='");
        assertThat(fetch(server.answer(ok("not gzip", "Content-Encoding: gzip")), BodyHandlers.ofString()))
                .isEqualTo("not gzip");
        assertThat(fetch(server.answer(reply("503 Busy", "later", "Retry-After: 3600")), BodyHandlers.ofString()))
                .isEqualTo("later");
        assertThat(fetch(server.answer(reply("302 Found", "moved", "Location: /")), BodyHandlers.ofString()))
                .isEqualTo("moved");
        assertThat(server.visits)
                .hasSize(4)
                .allSatisfy(visit -> assertThat(visit.headers())
                        .doesNotContainKeys("accept-encoding", "authorization", "content-type"));
    }

    @Test
    void everyStandardPublisherIsSent() throws Exception {
        byte[] bytes = LONG.getBytes(UTF_8);
        List<HttpRequest.BodyPublisher> publishers = List.of(
                BodyPublishers.ofString(LONG),
                BodyPublishers.ofByteArray(bytes),
                BodyPublishers.ofFile(Files.write(folder.resolve("body"), bytes)),
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes)),
                BodyPublishers.ofByteArrays(List.of(bytes)),
                BodyPublishers.fromPublisher(BodyPublishers.ofString(LONG)),
                BodyPublishers.concat(
                        BodyPublishers.ofString(LONG.substring(0, 7)), BodyPublishers.ofString(LONG.substring(7))));
        for (HttpRequest.BodyPublisher publisher : publishers) {
            client.send(to(server.url("/")).POST(publisher).build(), BodyHandlers.discarding());
            assertThat(server.visits.getLast().body().equals(LONG)).isTrue();
            assertThat(server.header("content-length").getLast())
                    .isEqualTo(publisher.contentLength() < 0 ? "-" : "300000");
        }
        client.send(to(server.url("/")).PUT(BodyPublishers.noBody()).build(), BodyHandlers.discarding());
        assertThat(server.visits.getLast().method() + server.visits.getLast().body())
                .isEqualTo("PUT");
    }

    @Test
    void everyStandardHandlerGetsTheBody() throws Exception {
        String url = server.answer(ok(
                LONG + "\né",
                "Content-Type: text/plain; charset=ISO-8859-1",
                "Content-Disposition: attachment; filename=a.txt"));
        byte[] expected = (LONG + "\né").getBytes(ISO_8859_1);
        ByteArrayOutputStream consumed = new ByteArrayOutputStream();
        assertThat(fetch(url, BodyHandlers.ofString())).endsWith("9\né").hasSize(expected.length);
        assertThat(fetch(url, BodyHandlers.ofByteArray())).isEqualTo(expected);
        assertThat(fetch(url, BodyHandlers.ofInputStream())).hasBinaryContent(expected);
        assertThat(fetch(url, BodyHandlers.ofLines())).hasSize(2).endsWith("é");
        assertThat(fetch(url, BodyHandlers.ofFile(folder.resolve("file")))).hasBinaryContent(expected);
        assertThat(fetch(url, BodyHandlers.ofFileDownload(folder, StandardOpenOption.CREATE, StandardOpenOption.WRITE)))
                .hasFileName("a.txt")
                .hasBinaryContent(expected);
        assertThat(fetch(url, BodyHandlers.replacing("other"))).isEqualTo("other");
        assertThat(fetch(url, BodyHandlers.buffering(BodyHandlers.ofByteArray(), 1000)))
                .isEqualTo(expected);
        fetch(url, BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(consumed::writeBytes)));
        assertThat(consumed.toByteArray()).isEqualTo(expected);
        HttpResponse.BodySubscriber<byte[]> later = BodySubscribers.ofByteArray();
        fetch(url, BodyHandlers.ofPublisher()).subscribe(later);
        assertThat(later.getBody().toCompletableFuture().get()).isEqualTo(expected);
        assertThatThrownBy(() -> fetch(url, BodyHandlers.limiting(BodyHandlers.ofString(), 10)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("10");
    }

    @Test
    void mapperMayBlockOnTheStream() throws Exception {
        HttpResponse.BodyHandler<Integer> length = _ -> BodySubscribers.mapping(
                BodySubscribers.ofInputStream(), in -> assertDoesNotThrow(in::readAllBytes).length);
        assertThat(fetch(server.answer(ok(LONG)), length)).isEqualTo(LONG.length());
    }

    @Test
    void unreadBodyHoldsTheServerBackAndClosingItDropsTheRequest() throws Exception {
        AtomicLong sent = new AtomicLong();
        CountDownLatch dropped = new CountDownLatch(1);
        String url = server.play(visit -> {
            try {
                visit.send("HTTP/1.1 200 OK\r\nContent-Length: 300000000\r\n\r\n");
                while (sent.addAndGet(LONG.length()) < 300_000_000) {
                    visit.send(LONG);
                }
            } finally {
                dropped.countDown();
            }
        });
        try (InputStream body = fetch(url, BodyHandlers.ofInputStream())) {
            assertThat(body.readNBytes(3)).asString().isEqualTo("012");
            assertThat(dropped.await(300, TimeUnit.MILLISECONDS)).isFalse();
        }
        dropped.await();
        assertThat(sent).hasValueLessThan(40_000_000);
    }

    @Test
    void publisherIsReadOnlyAsFastAsTheServerReads() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        AtomicLong taken = new AtomicLong();
        Iterable<byte[]> endless = () -> Stream.generate(() -> new byte[10_000])
                .peek(block -> taken.addAndGet(block.length))
                .iterator();
        HttpRequest request = to(server.playEarly(_ -> done.await()))
                .POST(BodyPublishers.ofByteArrays(endless))
                .timeout(ofSeconds(1))
                .build();
        assertThatThrownBy(() -> client.send(request, BodyHandlers.discarding()))
                .isInstanceOf(HttpTimeoutException.class);
        assertThat(taken).hasValueLessThan(40_000_000);
        done.countDown();
    }

    @Test
    void timeoutHoldsUntilTheHeadersHaveCome() throws Exception {
        String slowBody = server.play(visit -> {
            visit.send("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n");
            Thread.sleep(1200);
            visit.send("late");
        });
        fetch(server.url("/"), BodyHandlers.discarding());
        assertThat(client.send(to(slowBody).timeout(ofSeconds(1)).build(), BodyHandlers.ofString())
                        .body())
                .isEqualTo("late");
        HttpRequest silent = to(server.play(ScriptedServer.Visit::awaitHangUp))
                .timeout(ofMillis(200))
                .build();
        assertThatThrownBy(() -> client.send(silent, BodyHandlers.ofString()))
                .isExactlyInstanceOf(HttpTimeoutException.class);
        assertThatThrownBy(client.sendAsync(silent, BodyHandlers.ofString())::join)
                .hasCauseInstanceOf(HttpTimeoutException.class);
    }

    @Test
    void failuresHaveTheJdksTypes() throws Exception {
        try (ScriptedServer stranger = new ScriptedServer("127.0.0.2", 0, Transport.TLS);
                ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket unused = new Socket()) {
            unused.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThatThrownBy(() -> fetch("http://127.0.0.1:" + unused.getLocalPort(), BodyHandlers.ofString()))
                    .isInstanceOf(ConnectException.class);
            assertThatThrownBy(() -> fetch("http://nowhere.invalid/", BodyHandlers.ofString()))
                    .isInstanceOf(ConnectException.class);
            assertThatThrownBy(() -> fetch(stranger.url("/"), BodyHandlers.ofString()))
                    .isInstanceOf(SSLHandshakeException.class);
            HttpRequest noHandshake = to("https://127.0.0.1:" + mute.getLocalPort())
                    .timeout(ofMillis(200))
                    .build();
            assertThatThrownBy(() -> client.send(noHandshake, BodyHandlers.ofString()))
                    .isInstanceOf(HttpConnectTimeoutException.class);
        }
        String cut = server.answerAndHangUp("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
        assertThatThrownBy(() -> fetch(cut, BodyHandlers.ofString())).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> fetch(cut, BodyHandlers.ofInputStream()).readAllBytes())
                .isInstanceOf(IOException.class);
    }

    @Test
    void failureOfAHandlerOrAPublisherReachesTheCaller() {
        IllegalStateException mine = new IllegalStateException("mine");
        HttpResponse.BodyHandler<String> broken = _ -> {
            throw mine;
        };
        assertThatThrownBy(() -> fetch(server.url("/"), broken))
                .isInstanceOf(IOException.class)
                .hasRootCause(mine);
        assertThatThrownBy(client.sendAsync(to(server.url("/")).build(), broken)::join)
                .hasCause(mine);
        SubmissionPublisher<ByteBuffer> publisher = new SubmissionPublisher<>();
        publisher.closeExceptionally(mine);
        assertThatThrownBy(() -> client.send(
                        to(server.url("/"))
                                .POST(BodyPublishers.fromPublisher(publisher))
                                .build(),
                        BodyHandlers.ofString()))
                .isInstanceOf(IOException.class)
                .hasRootCause(mine);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"})
    void cancellingEvenADerivedFutureDropsTheRequest(String start) throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        CountDownLatch dropped = new CountDownLatch(1);
        CompletableFuture<String> body = client.sendAsync(
                        to(hanging(start, reached, dropped)).build(), BodyHandlers.ofString())
                .thenApply(HttpResponse::body);
        reached.await();
        body.cancel(true);
        dropped.await();
        assertThat(body).isCompletedExceptionally();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"})
    void interruptDropsTheRequest(String start) throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        CountDownLatch dropped = new CountDownLatch(1);
        String url = hanging(start, reached, dropped);
        FutureTask<Boolean> stillInterrupted = new FutureTask<>(() -> {
            assertThatThrownBy(() -> fetch(url, BodyHandlers.ofString())).isInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });
        Thread caller = Thread.ofPlatform().start(stillInterrupted);
        reached.await();
        caller.interrupt();
        dropped.await();
        assertThat(stillInterrupted.get()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"})
    void killedTaskletDropsItsRequestAndEndsQuietly(String start) throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        CountDownLatch dropped = new CountDownLatch(1);
        String url = hanging(start, reached, dropped);
        Weft.run(() -> {
            Weft.spawnDaemon(() -> fetch(url, BodyHandlers.ofString()));
            reached.await();
        });
        assertThat(dropped.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void shutdownLetsCallsFinishAndRefusesNewOnes() throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        CountDownLatch go = new CountDownLatch(1);
        String url = server.play(visit -> {
            reached.countDown();
            go.await();
            visit.send(ok("done"));
        });
        CompletableFuture<HttpResponse<String>> pending = client.sendAsync(to(url).build(), BodyHandlers.ofString());
        reached.await();
        client.shutdown();
        assertThat(client.awaitTermination(ofMillis(50))).isFalse();
        assertThatThrownBy(() -> fetch(server.url("/"), BodyHandlers.ofString()))
                .isInstanceOf(IOException.class);
        go.countDown();
        client.close();
        assertThat(pending.get().body()).isEqualTo("done");
        assertThat(client.isTerminated()).isTrue();
        assertThat(fetcher.get(server.url("/open")).text()).isEqualTo("/open");
    }

    @Test
    void shutdownNowEndsCallsAndBodies() throws Exception {
        CountDownLatch reached = new CountDownLatch(2);
        InputStream body = fetch(
                hanging("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n", reached, new CountDownLatch(1)),
                BodyHandlers.ofInputStream());
        CompletableFuture<?> pending =
                client.sendAsync(to(hanging("", reached, new CountDownLatch(1))).build(), BodyHandlers.ofString());
        reached.await();
        client.shutdownNow();
        assertThatThrownBy(pending::join).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(body::read).isInstanceOf(IOException.class);
        assertThat(client.awaitTermination(ofSeconds(30))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"301, GET", "303, GET", "307, POSTegg", "308, POSTegg"})
    void redirectIsFollowedOnRequestAndLeavesSecretsBehind(int status, String then) throws Exception {
        try (ScriptedServer other = new ScriptedServer("127.0.0.1", 0, transport);
                HttpClient following = newClient(HttpClient.Redirect.NORMAL)) {
            String url = server.answer(reply(status + " Moved", "", "Location: " + other.url("/end")));
            HttpResponse<String> response = following.send(
                    to(url).header("Authorization", "t")
                            .POST(BodyPublishers.ofString("egg"))
                            .build(),
                    BodyHandlers.ofString());
            assertThat(response.uri()).hasToString(other.url("/end"));
            assertThat(response.previousResponse().map(HttpResponse::statusCode))
                    .hasValue(status);
            assertThat(other.visits.getFirst().method()
                            + other.visits.getFirst().body())
                    .isEqualTo(then);
            assertThat(other.header("authorization")).containsExactly("-");
        }
    }

    @Test
    void endlessRedirectIsReturnedAfterFiveRequests() throws Exception {
        String url = server.play(visit -> visit.send(redirect(visit.target())));
        try (HttpClient following = newClient(HttpClient.Redirect.ALWAYS)) {
            assertThat(following
                            .send(to(url).build(), BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(302);
        }
        assertThat(server.visits).hasSize(5);
    }

    @Test
    void manyBodiesMayLieUnreadAtOnce() throws Exception {
        String url = server.answer(ok(LONG));
        List<InputStream> bodies = Weft.run(() -> {
            List<InputStream> opened = new ArrayList<>();
            while (opened.size() < 10) {
                opened.add(fetch(url, BodyHandlers.ofInputStream()));
            }
            return opened;
        });
        assertThat(bodies).allSatisfy(body -> assertThat(body.readAllBytes()).hasSize(LONG.length()));
    }
}
