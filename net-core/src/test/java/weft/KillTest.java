package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KillTest {
    private final List<String> events = new ArrayList<>();

    /** Runs the victim until it waits, kills it, and waits for its end. */
    private static void runAndKill(Weft.Action<?> victim) throws Exception {
        Weft.run(() -> {
            Tasklet<?> tasklet = Weft.spawn(victim);
            Weft.schedule();
            tasklet.kill();
        });
    }

    @Test
    void killPassesCatchExceptionAndRunsFinally() throws Exception {
        runAndKill(() -> {
            try {
                Weft.sleep(ofHours(1));
            } catch (Exception _) {
                events.add("caught");
            } finally {
                events.add("finally, interrupted: " + Thread.currentThread().isInterrupted());
            }
        });
        assertThat(events).containsExactly("finally, interrupted: false");
    }

    @Test
    void killIsSticky() throws Exception {
        runAndKill(() -> {
            List<Runnable> waits = List.of(
                    () -> Weft.sleep(ofHours(1)),
                    Weft::schedule,
                    () -> new Channel<String>().receive(),
                    () -> Weft.offload(() -> events.add("offloaded")));
            for (Runnable wait : waits) {
                events.add(catchThrowable(wait::run).getClass().getSimpleName());
            }
        });
        assertThat(events).hasSize(4).containsOnly("TaskletExit");
    }

    @Test
    void foreignWaitIsInterruptedAgainIfTheFlagWasSwallowed() throws Exception {
        runAndKill(() -> {
            for (int i = 0; i < 3; i++) {
                try {
                    Thread.sleep(ofHours(1));
                } catch (InterruptedException _) {
                    events.add("interrupted");
                }
            }
            new CountDownLatch(1).await();
        });
        assertThat(events).hasSize(3);
    }

    @Test
    void waitThatIgnoresInterruptsFinishesFirst() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Weft.run(() -> {
            lock.lock();
            try {
                Tasklet<?> victim = Weft.spawn(() -> {
                    lock.lock();
                    try {
                        events.add("locked");
                        Weft.sleep(ofHours(1));
                    } finally {
                        lock.unlock();
                    }
                });
                Weft.schedule();
                victim.kill();
                Weft.sleep(ofMillis(20));
                events.add("alive: " + victim.isAlive());
            } finally {
                lock.unlock();
            }
        });
        assertThat(events).containsExactly("alive: true", "locked");
    }

    @Test
    void wrappedInterruptIsANormalExit() {
        assertThatCode(() -> runAndKill(() -> {
                    try {
                        Thread.sleep(ofHours(1));
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }))
                .doesNotThrowAnyException();
    }

    @Test
    void failedCleanUpIsReportedThoughTheInterruptIsWrapped() {
        assertThatThrownBy(() -> runAndKill(() -> {
                    try (Closeable _ = () -> {
                        throw new IOException("disk full");
                    }) {
                        Thread.sleep(ofHours(1));
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                }))
                .hasMessage("disk full");
    }

    static Stream<Weft.Action<?>> failuresThatLookLikeAKill() {
        return Stream.of(() -> Weft.timeout(ofMillis(1), () -> Weft.sleep(ofHours(1))), () -> {
            throw new SocketException("Connection reset");
        });
    }

    @ParameterizedTest
    @MethodSource("failuresThatLookLikeAKill")
    void laterKillIsNotBlamedForAScopesFailure(Weft.Action<?> failing) {
        CompletableFuture<Void> failed = new CompletableFuture<>();
        CompletableFuture<Void> killed = new CompletableFuture<>();
        assertThatThrownBy(() -> Weft.run(() -> {
                    Tasklet<?> host = Weft.spawn(() -> Weft.scope(() -> {
                        Weft.spawn(failing);
                        try {
                            Thread.sleep(ofHours(1));
                        } finally {
                            failed.complete(null);
                            killed.join();
                        }
                    }));
                    failed.get();
                    host.kill();
                    killed.complete(null);
                }))
                .isInstanceOfAny(TimeoutException.class, SocketException.class);
    }

    @Test
    void taskletKilledBeforeItStartsNeverRunsAndHasNoResult() throws Exception {
        Weft.run(() -> {
            Tasklet<?> tasklet = Weft.spawn(() -> events.add("ran"));
            tasklet.kill();
            assertThatThrownBy(tasklet::join).isInstanceOf(CancellationException.class);
        });
        assertThat(events).isEmpty();
    }

    @Test
    void killWorksFromAnotherThread() throws Exception {
        boolean alive = Weft.run(() -> {
            Tasklet<?> sleeper = Weft.spawn(() -> Weft.sleep(ofHours(1)));
            Weft.offload(sleeper::kill);
            sleeper.awaitEnd();
            return sleeper.isAlive();
        });
        assertThat(alive).isFalse();
    }

    @Test
    void plainInterruptDoesNotEndAWeftWaitAndIsKept() throws Exception {
        boolean kept = Weft.run(() -> {
            Thread.currentThread().interrupt();
            Weft.sleep(ofMillis(5));
            return Thread.interrupted();
        });
        assertThat(kept).isTrue();
    }
}
