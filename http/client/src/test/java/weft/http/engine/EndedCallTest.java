package weft.http.engine;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InterruptedIOException;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.Tasklet;
import weft.Weft;
import weft.http.Fetcher;
import weft.http.OpenResponse;
import weft.http.Request;
import weft.http.Response;
import weft.http.Results;
import weft.http.testing.FetcherFixture;
import weft.http.testing.ScriptedServer;

/** What the contract's endings do not reach: state that outlives a call, on the caller or on what it still holds. */
class EndedCallTest extends FetcherFixture {
    @AutoClose
    private final Fetcher http = builder.build();

    private static void awaitCollection(WeakReference<?> reference) {
        for (int tries = 0; !reference.refersTo(null); tries++) {
            assertThat(tries).as("collections that it has survived").isLessThan(200);
            System.gc();
        }
    }

    @Test
    void longLivedAbortSignalKeepsNoCall() throws Exception {
        CompletableFuture<Boolean> shutdown = new CompletableFuture<>();
        for (int i = 0; i < 20; i++) {
            Request request = Request.get(server.url("/")).abortOn(shutdown);
            http.open(request).close();
            awaitCollection(new WeakReference<>(http.send(request).bytes()));
        }
        assertThat(shutdown.getNumberOfDependents()).isOne();
    }

    @Test
    void responseThatIsStillHeldDropsItsRequestsBody() throws Exception {
        byte[] body = new byte[200_000];
        WeakReference<byte[]> sent = new WeakReference<>(body);
        try (OpenResponse response =
                http.open(Request.of("PUT", server.url("/")).body("", body).verbatim())) {
            body = null;
            awaitCollection(sent);
            assertThat(response.body()).hasContent("/");
        }
    }

    @Test
    void timeOutLeavesNoInterruptThoughALibraryRestoresTheFlag() throws Exception {
        HttpRequest silent = HttpRequest.newBuilder(URI.create(server.play(ScriptedServer.Visit::awaitHangUp)))
                .build();
        Weft.run(() -> {
            assertThatThrownBy(() -> Weft.timeout(ofMillis(20), () -> {
                        try {
                            return http.asHttpClient().send(silent, HttpResponse.BodyHandlers.discarding());
                        } catch (InterruptedException _) {
                            Thread.currentThread().interrupt();
                            throw new InterruptedIOException();
                        }
                    }))
                    .isInstanceOf(TimeoutException.class);
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
        });
    }

    @Test
    void downloadThatIsKilledAsItBeginsLeavesNoFile(@TempDir Path folder) throws Exception {
        String url = server.play(ScriptedServer.Visit::awaitHangUp);
        Weft.run(() -> {
            for (int i = 0; i < 500; i++) {
                Tasklet<?> download = Weft.spawn(() -> http.download(url, folder.resolve("file")));
                for (int turns = i % 40; turns >= 0; turns--) {
                    Weft.schedule();
                }
                download.kill();
                download.awaitEnd();
            }
        });
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void closingAListOnAPlainThreadWaitsForItsWork() throws Exception {
        CountDownLatch working = new CountDownLatch(1);
        AtomicBoolean unwound = new AtomicBoolean();
        String silent = server.play(ScriptedServer.Visit::awaitHangUp);
        try (Results<Response> _ = http.map(List.of(silent), url -> url, url -> {
            try {
                working.countDown();
                return http.get(url);
            } finally {
                Weft.shield(() -> Weft.sleep(ofMillis(20)));
                unwound.set(true);
            }
        })) {
            working.await();
        }
        assertThat(unwound).isTrue();
    }
}
