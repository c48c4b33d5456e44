package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private final List<String> events = new ArrayList<>();

    private void sleepUntilKilled(String name) {
        try {
            Weft.sleep(ofHours(1));
        } finally {
            events.add(name + " unwound");
        }
    }

    @Test
    void runAndJoinReturnResults() throws Exception {
        assertThat(Weft.run(() -> Weft.spawn(() -> 6).join() * 7)).isEqualTo(42);
    }

    @Test
    void scopeWaitsForTaskletsAndTheirsThenKillsDaemons() throws Exception {
        Weft.run(() -> {
            Weft.scope(() -> {
                Weft.spawnDaemon(() -> sleepUntilKilled("daemon"));
                Weft.spawn(() -> Weft.spawn(() -> {
                    Weft.sleep(ofMillis(5));
                    events.add("grandchild");
                }));
            });
            events.add("after");
        });
        assertThat(events).containsExactly("grandchild", "daemon unwound", "after");
    }

    @Test
    void failureKillsTheRestAndComesOutUnwrapped() {
        IOException failure = new IOException("boom");
        assertThatThrownBy(() -> Weft.run(() -> {
                    Weft.spawn(() -> sleepUntilKilled("sibling"));
                    Weft.spawn(() -> {
                        throw failure;
                    });
                    sleepUntilKilled("body");
                }))
                .isSameAs(failure)
                .hasNoSuppressedExceptions();
        assertThat(events).containsExactlyInAnyOrder("sibling unwound", "body unwound");
    }

    @Test
    void failureStopsAtTheScopeThatIsCaught() throws Exception {
        Weft.run(() -> {
            try {
                Weft.scope(() -> {
                    Weft.spawnDaemon(() -> {
                        throw new IOException("boom");
                    });
                    Thread.sleep(ofHours(1));
                });
            } catch (IOException e) {
                events.add(e.getMessage());
            }
            Thread.sleep(1);
            Weft.sleep(ofMillis(1));
            events.add("fit to go on");
        });
        assertThat(events).containsExactly("boom", "fit to go on");
    }

    @Test
    void failuresInCleanUpAreSuppressedOnTheFirst() {
        Throwable thrown = catchThrowable(() -> Weft.run(() -> {
            Weft.spawn(() -> {
                try (Closeable _ = () -> {
                    throw new IOException("close");
                }) {
                    Weft.sleep(ofHours(1));
                }
            });
            Weft.spawn(() -> {
                try {
                    Thread.sleep(ofHours(1));
                } catch (InterruptedException _) {
                    throw new IOException("flush");
                }
            });
            Weft.schedule();
            throw new IllegalStateException("first");
        }));
        assertThat(thrown).hasMessage("first");
        assertThat(thrown.getSuppressed()).extracting(Throwable::getMessage).containsExactly("close", "flush");
    }

    @Test
    void joinedFailureIsReportedOnce() {
        IOException failure = new IOException("boom");
        assertThatThrownBy(() -> Weft.run(() -> Weft.spawn(() -> {
                            throw failure;
                        })
                        .join()))
                .isSameAs(failure)
                .hasNoSuppressedExceptions();
    }

    @Test
    void killingATaskletKillsTheScopesThatItOpened() throws Exception {
        Weft.run(() -> {
            Tasklet<?> parent = Weft.spawn(() -> {
                Weft.scope(() -> Weft.spawn(() -> sleepUntilKilled("child")));
                events.add("not reached");
            });
            Weft.sleep(ofMillis(5));
            parent.kill();
            parent.awaitEnd();
            events.add("parent ended");
        });
        assertThat(events).containsExactly("child unwound", "parent ended");
    }

    @Test
    void taskletSpawnedIntoAFailingScopeNeverRuns() {
        assertThatThrownBy(() -> Weft.run(() -> {
                    Weft.spawn(() -> {
                        throw new IOException("boom");
                    });
                    try {
                        Weft.sleep(ofHours(1));
                    } finally {
                        Weft.spawn(() -> events.add("late"));
                    }
                }))
                .hasMessage("boom");
        assertThat(events).isEmpty();
    }

    @Test
    void runInATaskletIsAScope() throws Exception {
        Channel<String> channel = new Channel<>();
        String received = Weft.run(() -> {
            Weft.spawn(() -> channel.send("same hub"));
            return Weft.run(channel::receive);
        });
        assertThat(received).isEqualTo("same hub");
    }

    @Test
    void runWorksFromAVirtualThread() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.submit(() ->
                                    Weft.run(() -> Weft.spawn(() -> "done").join()))
                            .get())
                    .isEqualTo("done");
        }
    }

    @RepeatedTest(20)
    void interruptingTheCallerOfABusyHubKillsItsTasklets() {
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> Weft.run(() -> {
                    Weft.spawn(() -> sleepUntilKilled("sleeper"));
                    Weft.schedule();
                    Thread.ofPlatform().start(caller::interrupt);
                    while (true) {
                        Weft.schedule();
                    }
                }))
                .isInstanceOf(InterruptedException.class);
        assertThat(events).containsExactly("sleeper unwound");
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void spawnOutsideAHubSaysWhatToDo() {
        assertThatThrownBy(() -> Weft.spawn(() -> 1)).hasMessageContaining("Weft.spawn", "Weft.run");
    }

    @Test
    void deadlockIsReportedAfterCleanUp() {
        assertThatThrownBy(() -> Weft.run(() -> {
                    try {
                        Weft.spawn(() -> new Channel<String>().receive()).join();
                    } finally {
                        events.add("unwound");
                    }
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll("waits on the end of tasklet 2", "tasklet 2 waits on a receive");
        assertThat(events).containsExactly("unwound");
    }

    @Test
    void waitThatAnotherThreadCanEndIsNoDeadlock() throws Exception {
        Channel<String> channel = new Channel<>();
        String received = Weft.run(() -> {
            Weft.spawn(() -> {
                Thread.sleep(20);
                Weft.offload(() -> Thread.sleep(20));
                channel.send("late");
            });
            return channel.receive();
        });
        assertThat(received).isEqualTo("late");
    }
}
