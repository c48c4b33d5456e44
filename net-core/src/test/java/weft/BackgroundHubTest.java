package weft;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BackgroundHubTest {
    @AutoClose
    private final BackgroundHub hub = Weft.hub().name("app").start();

    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch unwound = new CountDownLatch(1);
    private int unguarded;

    private void waitForEver() {
        try {
            started.countDown();
            new Channel<String>().receive();
        } finally {
            unwound.countDown();
        }
    }

    @Test
    void workFromManyThreadsSharesStateWithoutLocks() throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            threads.invokeAll(Collections.nCopies(2000, () -> hub.call(() -> unguarded++)));
        }
        assertThat(hub.call(() -> unguarded)).isEqualTo(2000);
    }

    @Test
    void failureGoesToItsCallerAlone() throws Exception {
        Channel<String> channel = new Channel<>();
        CompletableFuture<String> bystander = hub.submit(() -> channel.receive());
        assertThatThrownBy(() -> hub.call(() -> Weft.spawn(() -> Integer.parseInt("x"))))
                .isInstanceOf(NumberFormatException.class);
        hub.call(() -> channel.send("egg"));
        assertThat(bystander.get()).isEqualTo("egg");
    }

    @Test
    void cancellingTheFutureKillsTheWork() throws Exception {
        CompletableFuture<?> work = hub.submit(this::waitForEver);
        started.await();
        assertThat(work.cancel(true)).isTrue();
        unwound.await();
    }

    @Test
    void closeWaitsForWorkAndRefusesMore() {
        CompletableFuture<?> work = hub.submit(() -> Weft.sleep(ofMillis(20)));
        hub.close();
        assertThat(work).isCompleted();
        assertThatThrownBy(() -> hub.call(() -> 1)).hasMessage("hub 'app' is closed");
    }

    @Test
    void killCancelsEveryFuture() throws Exception {
        List<CompletableFuture<?>> work = List.of(hub.submit(this::waitForEver), hub.submit(this::waitForEver));
        started.await();
        hub.kill();
        hub.close();
        assertThat(work).allMatch(CompletableFuture::isCancelled);
    }

    @Test
    void deadlockIsClaimedOnlyOnceNoWorkCanCome() throws Exception {
        CompletableFuture<?> work = hub.submit(this::waitForEver);
        started.await();
        assertThat(hub.call(() -> work.isDone())).isFalse();
        assertThatThrownBy(hub::close).isInstanceOf(DeadlockException.class);
    }

    @Test
    void anyThreadCanAskForADump() throws Exception {
        CompletableFuture<?> work = hub.submit(this::waitForEver);
        started.await();
        assertThat(Weft.dump()).contains("hub 'app':", "waits on a receive", "waitForEver(BackgroundHubTest.java:");
        work.cancel(true);
    }

    @Test
    void futureThatTimesOutKillsTheWork() throws Exception {
        CompletableFuture<?> work = hub.submit(this::waitForEver);
        started.await();
        assertThatThrownBy(work.orTimeout(1, TimeUnit.MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);
        unwound.await();
    }

    @Test
    void callThrowsExactlyWhatTheWorkDid() {
        for (RuntimeException thrown :
                List.of(new CancellationException(), new CompletionException(new IOException()))) {
            Callable<String> work = () -> {
                throw thrown;
            };
            assertThatThrownBy(() -> hub.call(work)).isSameAs(thrown);
        }
    }

    @Test
    void failureThatACallbackSpawnsSparesTheHub() throws Exception {
        CompletableFuture<?> spawned = hub.submit(() -> started.await())
                .thenRun(() -> Weft.spawn(() -> {
                    unwound.countDown();
                    throw new IOException("This is logged, as the test expects");
                }));
        started.countDown();
        spawned.get();
        unwound.await();
        assertThat(hub.call(() -> "alive")).isEqualTo("alive");
    }

    @Test
    void closeWithALimitKillsWhatIsLeftAndSaysWhatThatWas() throws Exception {
        BackgroundHub limited = Weft.hub().start();
        CompletableFuture<?> slow = limited.submit(() -> {
            Weft.current().named("slow upstream");
            Weft.sleep(Duration.ofHours(1));
        });
        limited.call(() -> "The first job has begun");
        assertThatThrownBy(() -> limited.close(Duration.ofMillis(20)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll(
                        "After 20 ms", "tasklet 'slow upstream' waits on a timer", "BackgroundHubTest");
        limited.close(Duration.ofHours(1));
        assertThat(slow).isCancelled();
    }
}
