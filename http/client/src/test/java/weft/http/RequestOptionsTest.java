package weft.http;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.ok;
import static weft.http.testing.ScriptedServer.redirect;
import static weft.http.testing.ScriptedServer.reply;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import weft.Weft;
import weft.http.FetchException.Code;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class RequestOptionsTest extends FetcherFixture {
    private static final RetryPolicy AT_ONCE = RetryPolicy.DEFAULT.withPauses(Duration.ZERO, Duration.ZERO);

    private final String silent = server.play(ScriptedServer.Visit::awaitHangUp);
    private final String dripping = server.play(visit -> {
        visit.send("HTTP/1.1 200 OK\r\n\r\n");
        for (int i = 0; i < 2000; i++) {
            visit.send("x");
            Thread.sleep(10);
        }
    });

    enum CallerKind {
        TASKLET,
        PLATFORM,
        VIRTUAL
    }

    private void from(CallerKind kind, Session session) throws Exception {
        if (kind == CallerKind.TASKLET) {
            withFetcher(session);
            return;
        }
        try (Fetcher http = builder.build()) {
            FutureTask<Boolean> task = new FutureTask<>(() -> {
                session.run(http);
                return Thread.interrupted();
            });
            (kind == CallerKind.VIRTUAL ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
            assertThat(task.get()).isFalse();
        }
    }

    private static void assertTimesOut(ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasFieldOrPropertyWithValue("code", Code.TIMEOUT)
                .hasMessageContaining("request's time-out");
    }

    @ParameterizedTest
    @CsvSource({
        "/p, /p?a%20b=%26%3D%2B%23%C3%A9",
        "/p?, /p?a%20b=%26%3D%2B%23%C3%A9",
        "/p?x=?#top, /p?x=?&a%20b=%26%3D%2B%23%C3%A9"
    })
    void queryIsAppendedAndEncoded(String path, String target) throws Exception {
        withFetcher(http -> assertThat(http.send(Request.get(server.url(path)).query("a b", "&=+#é"))
                        .text())
                .isEqualTo(target));
    }

    @Test
    void headersAreSetAndRemovedWhoeverAddedThem() throws Exception {
        builder.header("X-Key", "k").header("Accept-Language", "da");
        withFetcher(http -> http.send(Request.of("POST", server.url("/"))
                .body("text/x", "")
                .header("X-A", "1")
                .header("x-a", "2")
                .setHeader("X-a", "3")
                .withoutHeader("user-agent")
                .withoutHeader("X-KEY")
                .withoutHeader("Accept-Language")
                .withoutHeader("Content-Type")
                .withoutHeader("Accept")
                .header("Accept", "x/y")));
        assertThat(server.visits.getFirst().headers())
                .containsEntry("x-a", "3")
                .containsEntry("accept", "x/y")
                .doesNotContainKeys("user-agent", "x-key", "accept-language", "content-type");
    }

    @ParameterizedTest
    @EnumSource
    void timeoutCoversTheWholeCall(CallerKind kind) throws Exception {
        builder.perHost(1).retries(1000);
        String busy = server.answer(reply("503 Busy", ""));
        from(kind, http -> {
            for (String url : List.of(silent, dripping, busy)) {
                Request request = Request.get(url).timeout(ofMillis(150));
                assertTimesOut(() -> http.send(request));
                assertTimesOut(() -> http.stream(request, (_, body) -> body.readAllBytes()));
                assertTimesOut(() -> {
                    try (OpenResponse response = http.open(request)) {
                        response.body().readAllBytes();
                    }
                });
            }
            try (var _ = http.open(dripping)) {
                assertTimesOut(
                        () -> http.send(Request.get(server.url("/queued")).timeout(ofMillis(150))));
            }
            assertThat(http.get(server.url("/after")).text()).isEqualTo("/after");
        });
    }

    @Test
    void attemptThatFailsAsTheTimeRunsOutIsATimeoutToo() throws Exception {
        builder.retries(3).wireStep((call, rest) -> {
            try {
                return rest.send(call);
            } finally { // With the hub held, no timer can fire.
                long start = System.nanoTime();
                while (System.nanoTime() - start < ofMillis(200).toNanos()) {
                    Thread.onSpinWait();
                }
            }
        });
        List<String> urls = List.of(server.answer(reply("503 Busy", "")), server.play(ScriptedServer.Visit::reset));
        withFetcher(http -> urls.forEach(
                url -> assertTimesOut(() -> http.send(Request.get(url).timeout(ofMillis(150))))));
    }

    @ParameterizedTest
    @EnumSource
    void timeoutEndsAStepThatBlocks(CallerKind kind) throws Exception {
        builder.step((call, rest) -> {
            Weft.sleep(Duration.ofHours(1));
            return rest.send(call);
        });
        from(kind, http -> assertTimesOut(() -> http.send(Request.get(silent).timeout(ofMillis(50)))));
    }

    @ParameterizedTest
    @EnumSource
    void signalAbortsTheWaitForAHeadOrABody(CallerKind kind) throws Exception {
        builder.perHost(1).retries(2);
        from(kind, http -> {
            for (String url : List.of(silent, dripping)) {
                CompletableFuture<Boolean> signal =
                        new CompletableFuture<Boolean>().completeOnTimeout(true, 150, TimeUnit.MILLISECONDS);
                assertThatThrownBy(
                                () -> http.stream(Request.get(url).abortOn(signal), (_, body) -> body.readAllBytes()))
                        .isInstanceOf(CancellationException.class);
            }
            assertThat(http.get(server.url("/after")).text()).isEqualTo("/after");
        });
    }

    @Test
    void redirectCanBeTheResponse() throws Exception {
        Request request = Request.get(server.answer(redirect("/next"))).followRedirects(false);
        withFetcher(http -> {
            assertThat(http.send(request).header("Location")).hasValue("/next");
            assertThat(http.send(request.followRedirects(true)).text()).isEqualTo("/next");
        });
    }

    @Test
    void undecodedBodyIsAsItWasSentAndStillLimited() throws Exception {
        builder.maxBodySize(8);
        withFetcher(http -> {
            assertThat(http.send(Request.get(server.answer(ok("not gzip", "Content-Encoding: gzip")))
                                    .undecoded())
                            .text())
                    .isEqualTo("not gzip");
            assertThatThrownBy(() -> http.send(Request.get(server.answerAndHangUp(
                                    "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nfar too long"))
                            .undecoded()))
                    .hasFieldOrPropertyWithValue("code", Code.TOO_LARGE);
        });
    }

    @Test
    void retriesFollowThePolicyTheRequestAndTheKey() throws Exception {
        builder.retryPolicy(AT_ONCE.withRetries(3).withStatuses(409));
        String conflict = server.answer(reply("409 Conflict", ""));
        Request post = Request.of("POST", conflict).body("text/x", "egg");
        withFetcher(http -> {
            List<Integer> attempts = new ArrayList<>();
            for (Request request : List.of(
                    Request.get(conflict),
                    Request.get(conflict).retries(1),
                    Request.get(server.answer(reply("503 Busy", ""))),
                    post,
                    post.retries(5),
                    post.header("Idempotency-Key", "k"))) {
                attempts.add(http.send(request).trail().attempts());
            }
            assertThat(attempts).containsExactly(4, 2, 1, 1, 1, 4);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "/v1, users, /v1/users",
        "/v1/, /users?a=b, /v1/users?a=b",
        "/v1, ?a=b, /v1?a=b",
        "'', users:batch, /users:batch",
        "'', //127.0.0.2/x, //127.0.0.2/x",
        "'', @127.0.0.2/x, /@127.0.0.2/x"
    })
    void urlWithoutASchemeIsAppendedToTheBase(String base, String url, String target) throws Exception {
        builder.baseUrl(server.url(base)).header("X-Key", "k");
        withFetcher(http -> {
            assertThat(http.get(url).text()).isEqualTo(target);
            assertThat(http.fetchAll(List.of(url)).iterator().next().response().text())
                    .isEqualTo(target);
        });
        assertThat(server.header("x-key")).containsExactly("k", "k");
    }

    @Test
    void baseUrlSaysWhoGetsTheSecretsWhateverIsFetchedFirst() throws Exception {
        try (ScriptedServer other = new ScriptedServer("127.0.0.2")) {
            builder.baseUrl(server.url("/")).header("X-Key", "k");
            assertThat(failure(other.url("/")).code()).isEqualTo(Code.BLOCKED);
            assertThat(other.visits).isEmpty();
        }
    }

    @Test
    void requestWithItsOwnProxySharesNoConnectionWithOthers() throws Exception {
        try (ScriptedServer proxy = new ScriptedServer("127.0.0.2")) {
            withFetcher(http -> {
                assertThat(http.get(server.url("/a")).text()).isEqualTo("/a");
                assertThat(http.send(Request.get(server.url("/b")).proxy(proxy.url("")))
                                .text())
                        .isEqualTo(server.url("/b"));
                assertThat(http.get(server.url("/c")).text()).isEqualTo("/c");
            });
        }
    }

    @Test
    void manyPreconnectsOpenOneConnectionThatIsThenUsed() throws Exception {
        withFetcher(http -> {
            Weft.scope(() -> IntStream.range(0, 20)
                    .forEach(_ -> Weft.spawn(() -> http.preconnect(Request.get(server.url("/"))))));
            assertThat(server.visits).isEmpty();
            http.get(server.url("/"));
        });
        assertThat(server.connections).hasValue(1);
    }

    @Test
    void verbatimResponseThatNobodyReadsGivesUpItsSlot() throws Exception {
        builder.perHost(1);
        Request large = Request.get(server.answer(ok("x".repeat(20 << 20)))).verbatim();
        try (Fetcher http = builder.build()) {
            List<OpenResponse> kept = List.of(
                    Weft.run(() -> http.open(large)),
                    http.open(large),
                    http.open(Request.get(server.url("/a/../b?c='")).verbatim()),
                    http.open(large));
            assertThat(kept.get(2).body()).hasContent("/a/../b?c='");
            assertThat(kept.getFirst().body().readAllBytes()).hasSize(20 << 20);
        }
    }
}
