package weft.http.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.http.testing.ScriptedServer.redirect;

import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Channel;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Reply;
import weft.http.Request;
import weft.http.Response;
import weft.http.Step;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

class StepContextTest extends FetcherFixture {
    private static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
    private static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    private static final ScopedValue<String> SCOPED = ScopedValue.newInstance();

    private static Step tagging(String header) {
        return (call, rest) -> rest.send(call.with(call.request()
                .header(header, String.join(" ", LOCAL.get(), INHERITED.get(), SCOPED.get(), loaderName()))));
    }

    private static String loaderName() {
        return Thread.currentThread().getContextClassLoader().getName();
    }

    private static <T> T as(String user, Callable<T> work) throws Exception {
        LOCAL.set(user);
        INHERITED.set(user);
        Thread.currentThread().setContextClassLoader(new ClassLoader(user, StepContextTest.class.getClassLoader()) {});
        return ScopedValue.where(SCOPED, user).call(work::call);
    }

    private static <T> T onNewThread(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().start(task);
        return task.get();
    }

    @Test
    void stepSeesItsOwnCallerOnAnyKindOfThread() throws Exception {
        String url = server.url("/");
        try (Fetcher http =
                builder.step(tagging("X-Step")).wireStep(tagging("X-Wire")).build()) {
            onNewThread(() -> as("a", () -> http.get(url)));
            onNewThread(() -> as("b", () -> http.stream(url, (_, body) -> body.read())));
            Weft.run(() -> as("c", () -> http.get(url)));
        }
        assertThat(server.header("x-step")).containsExactly("a a a a", "b b b b", "c c c c");
        assertThat(server.header("x-wire")).isEqualTo(server.header("x-step"));
    }

    @Test
    void listInheritsFromItsOwnCaller() throws Exception {
        builder.step((call, rest) -> rest.send(call.with(call.request().header("X-Step", INHERITED.get()))));
        try (Fetcher http = builder.build()) {
            for (String user : List.of("a", "b")) {
                onNewThread(() -> as(
                        user,
                        () -> http.fetchAll(List.of(server.url("/"))).iterator().next()));
            }
        }
        assertThat(server.header("x-step")).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stepMayHedge(boolean inTasklet) throws Exception {
        Semaphore stuck = new Semaphore(0);
        String slow = server.play(visit -> {
            stuck.release();
            visit.awaitHangUp();
        });
        String mirror = server.answer(redirect("/mirrored"));
        builder.step((call, rest) -> {
            try {
                return Weft.scope(() -> {
                    Channel<Reply> first = new Channel<>(2);
                    Weft.spawnDaemon(() -> first.send(rest.send(call)));
                    stuck.acquire();
                    Weft.spawnDaemon(
                            () -> first.send(rest.send(call.with(call.request().url(mirror)))));
                    return first.receive();
                });
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        try (Fetcher http = builder.build()) {
            Response response = inTasklet ? Weft.run(() -> http.get(slow)) : http.get(slow);
            assertThat(response.text()).isEqualTo("/mirrored");
            assertThat(response.url()).isEqualTo(server.url("/mirrored"));
            assertThat(response.trail().redirects()).containsExactly(mirror);
            server.hangUps.acquire();
        }
    }

    @Test
    void stepOfAPlainThreadMaySleepSpawnTimeOutAndWrapTheBody() throws Exception {
        String silent = server.play(ScriptedServer.Visit::awaitHangUp);
        builder.perHost(1).step((call, rest) -> {
            Weft.sleep(ofMillis(1));
            assertThatThrownBy(() -> Weft.timeout(
                            ofMillis(50),
                            () -> rest.send(call.with(call.request().url(silent)))))
                    .isInstanceOf(TimeoutException.class);
            try {
                Reply reply = Weft.scope(() -> Weft.spawn(() -> rest.send(call)).join());
                return reply.withBody(
                        new SequenceInputStream(reply.body(), new ByteArrayInputStream(new byte[] {'!'})), () -> {});
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        try (Fetcher http = builder.build()) {
            assertThat(http.get(server.url("/a")).text()).isEqualTo("/a!");
            assertThat(http.get(server.url("/b")).text()).isEqualTo("/b!");
        }
    }

    @Test
    void timeOutAndShieldKeepAPlainThreadsStepOnItsThread() throws Exception {
        List<Object> seen = new ArrayList<>();
        builder.step((call, rest) -> {
            assertThatCode(() -> seen.add(Weft.timeout(ofSeconds(30), () -> Weft.shield(LOCAL::get))))
                    .doesNotThrowAnyException();
            Weft.schedule();

            return rest.send(call);
        });
        try (Fetcher http = builder.build()) {
            onNewThread(() -> as("a", () -> http.get(server.url("/"))));
        }
        assertThat(seen).containsExactly("a");
    }

    private static Reply blockForEver(Runnable first) {
        try {
            first.run();
            new Semaphore(0).acquire();
            throw new AssertionError("Nothing releases it");
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void blockedStepOfAPlainThreadIsReachedByATimeOut() throws Exception {
        builder.step((call, rest) -> {
            assertThatThrownBy(() -> Weft.timeout(ofMillis(50), () -> rest.send(call)))
                    .isInstanceOf(TimeoutException.class);
            return Reply.of(504, Map.of(), new byte[0]);
        });
        try (Fetcher http = builder.wireStep((_, _) -> blockForEver(() -> {})).build()) {
            assertThat(http.get(server.url("/")).status()).isEqualTo(504);
        }
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void interruptThatAStepHasWrappedEndsTheCallAndIsKept() {
        try (Fetcher http = builder.step((_, _) -> blockForEver(Thread.currentThread()::interrupt))
                .build()) {
            assertThatThrownBy(() -> http.get(server.url("/"))).isInstanceOf(CancellationException.class);
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void blockedStepIsReachedByTheRequestsTimeOutAndItsAbortSignal(boolean inTasklet) throws Exception {
        CompletableFuture<Boolean> abort = new CompletableFuture<>();
        Request request = Request.get(server.url("/"));
        try (Fetcher http =
                builder.step((_, _) -> blockForEver(() -> abort.complete(true))).build()) {
            Weft.Action<RuntimeException> calls = () -> {
                assertThatThrownBy(() -> http.send(request.abortOn(abort))).isInstanceOf(CancellationException.class);
                assertThatThrownBy(() -> http.send(request.timeout(ofMillis(20))))
                        .hasFieldOrPropertyWithValue("code", FetchException.Code.TIMEOUT);
                assertThat(Thread.interrupted()).isFalse();
            };
            if (inTasklet) {
                Weft.run(calls);
            } else {
                calls.run();
            }
        }
    }

    @Test
    void blockedStepOfAPlainThreadIsReachedByClose() {
        CompletableFuture<Fetcher> fetcher = new CompletableFuture<>();
        fetcher.complete(
                builder.step((_, _) -> blockForEver(() -> fetcher.join().close()))
                        .build());
        assertThatThrownBy(() -> fetcher.join().get(server.url("/"))).hasMessage("The fetcher is closed");
        assertThat(Thread.interrupted()).isFalse();
    }
}
