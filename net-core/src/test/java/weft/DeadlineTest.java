package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import weft.hub.Outcome;
import weft.net.CooperativeSockets;

/** What a time-out does to other people's blocking code, on every kind of thread. */
@ParameterizedClass
@EnumSource
class DeadlineTest {
    enum Where {
        TASKLET,
        PLATFORM_THREAD,
        VIRTUAL_THREAD
    }

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final Where where;
    private final List<String> events = new CopyOnWriteArrayList<>();

    DeadlineTest(Where where) {
        this.where = where;
    }

    private void run(Weft.Action<?> body) throws Exception {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            body.run();
            return Thread.currentThread().isInterrupted();
        });
        switch (where) {
            case TASKLET -> Weft.run(task::run);
            case PLATFORM_THREAD -> Thread.ofPlatform().daemon().start(task);
            case VIRTUAL_THREAD -> Thread.ofVirtual().start(task);
        }
        try {
            assertThat(task.get()).as("An interrupt is left").isFalse();
        } catch (ExecutionException e) {
            throw Outcome.rethrow(e.getCause());
        }
    }

    private static AbstractThrowableAssert<?, ?> assertTimesOut(Weft.Action<?> body) {
        return assertThatThrownBy(() -> Weft.timeout(ofMillis(20), body)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void joinEndsAndLeavesItsFutureToOthers() throws Exception {
        CompletableFuture<String> shared = new CompletableFuture<>();
        run(() -> {
            assertTimesOut(shared::join).hasCauseInstanceOf(CancellationException.class);
            assertThat(shared).isNotDone();
            assertThat(shared.completeOnTimeout("late", 100, TimeUnit.MILLISECONDS)
                            .join())
                    .isEqualTo("late");
        });
    }

    @Test
    void shieldedJoinGoesOn() throws Exception {
        run(() -> assertTimesOut(() -> {
            events.add(Weft.shield(() -> new CompletableFuture<String>()
                    .completeOnTimeout("late", 200, TimeUnit.MILLISECONDS)
                    .join()));
            new CompletableFuture<String>().join();
        }));
        assertThat(events).containsExactly("late");
    }

    @Test
    void cooperativeSocketIsStoppedAndClosed() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 0, LOOPBACK)) {
            run(() -> {
                try (Socket reading = connectTo(silent);
                        Socket writing = connectTo(silent);
                        ServerSocket listening =
                                CooperativeSockets.serverFactory().createServerSocket(0, 0, LOOPBACK)) {
                    assertTimesOut(() -> reading.getInputStream().read());
                    assertThatThrownBy(() -> reading.getOutputStream().write(1)).isInstanceOf(SocketException.class);
                    assertTimesOut(() -> {
                        while (true) {
                            writing.getOutputStream().write(new byte[1 << 20]);
                        }
                    });
                    assertTimesOut(listening::accept);
                }
            });
        }
    }

    @Test
    void poolMayOpenAReplacementAsAStoppedCallerHandsItsConnectionBack() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 0, LOOPBACK)) {
            class Pooled implements AutoCloseable {
                @Override
                public void close() throws IOException {
                    try (Socket replacement = connectTo(server)) {
                        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> greetLate(server)));
                        events.add("read " + replacement.getInputStream().read());
                    }
                }
            }
            run(() -> assertTimesOut(() -> {
                try (var _ = new Pooled()) {
                    Thread.sleep(ofHours(1));
                }
            }));
        }
        assertThat(events).containsExactly("read 7");
    }

    @Test
    void actionDoesNotRunUnlessTheBodyIsCancelled() throws Exception {
        run(() -> {
            assertThat(Weft.timeout(ofHours(1), () -> Weft.onCancel(() -> events.add("action"), () -> "done")))
                    .isEqualTo("done");
            assertTimesOut(() -> {
                Weft.shield(() -> Weft.onCancel(() -> events.add("action"), () -> Thread.sleep(100)));
                Weft.sleep(ofHours(1));
            });
        });
        assertThat(events).isEmpty();
    }

    @Test
    void actionStopsTheBodyInPlaceOfAnInterruptAndIsWaitedFor() throws Exception {
        CountDownLatch stop = new CountDownLatch(1);
        Weft.Action<?> action = () -> {
            stop.countDown();
            Thread.sleep(50);
            events.add("action ended");
        };
        run(() -> {
            assertTimesOut(() -> Weft.onCancel(action, () -> {
                        stop.await();
                        throw new IOException("stopped at its source");
                    }))
                    .hasRootCauseMessage("stopped at its source");
            assertThat(events).containsExactly("action ended");
        });
    }

    @Test
    void resultOfABodyThatWasStoppedIsNoResult() throws Exception {
        Process child = new ProcessBuilder("sleep", "60").start();
        run(() -> assertTimesOut(() -> Weft.onCancel(child::destroy, () -> child.waitFor())));
        assertThat(child.isAlive()).isFalse();
    }

    @Test
    void everyActionRunsEvenIfTheTimeOutCameFirst() throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        run(() -> assertTimesOut(() -> {
            assertThatThrownBy(() -> Thread.sleep(ofHours(1))).isInstanceOf(InterruptedException.class);
            Weft.onCancel(
                    both::countDown,
                    () -> Weft.onCancel(both::countDown, () -> {
                        both.await();
                        events.add("stopped by both");
                    }));
        }));
        assertThat(events).containsExactly("stopped by both");
    }

    @Test
    void bodyAndActionThatGoOnAreStoppedAfterAll() throws Exception {
        run(() -> assertTimesOut(() -> Weft.onCancel(() -> Thread.sleep(ofHours(1)), () -> Thread.sleep(ofHours(1)))));
    }

    @Test
    void failureOfTheActionIsNotDropped() throws Exception {
        CountDownLatch stop = new CountDownLatch(1);
        Weft.Action<?> failing = () -> {
            stop.countDown();
            throw new IllegalStateException("cannot cancel");
        };
        run(() -> assertThatThrownBy(() -> Weft.timeout(ofMillis(20), () -> Weft.onCancel(failing, () -> stop.await())))
                .hasMessage("cannot cancel"));
    }

    @Test
    void childProcessEndsWithItsScope() throws Exception {
        Process child = new ProcessBuilder("sleep", "60").start();
        run(() -> assertThatThrownBy(() -> Weft.scope(() -> {
                    Weft.spawn(() -> {
                        throw new IOException("a sibling fails");
                    });
                    Weft.onCancel(child::destroy, () -> child.waitFor());
                }))
                .hasMessage("a sibling fails")
                .hasNoSuppressedExceptions());
        assertThat(child.isAlive()).isFalse();
    }

    @Test
    void scopeThatEndsWellAfterTheLimitKeepsItsResult() throws Exception {
        run(() -> {
            Weft.run(() -> "So that the next hub starts at once");
            Callable<String> commit = () -> Weft.shield(() -> {
                Thread.sleep(1500);
                return "committed";
            });
            assertThat(Weft.timeout(ofMillis(900), () -> Weft.scope(commit))).isEqualTo("committed");
        });
    }

    @Test
    void bodyOfAScopeHasItsCallersThreadLocalsAndTaskletsDoNot() throws Exception {
        ThreadLocal<String> transaction = new ThreadLocal<>();
        ScopedValue<String> user = ScopedValue.newInstance();
        run(() -> {
            transaction.set("open");
            ScopedValue.where(user, "ann")
                    .call(() -> Weft.run(() -> {
                        events.add(transaction.get() + " " + user.get());
                        transaction.set("marked");
                        return Weft.spawn(() -> events.add(transaction.get() + " " + user.isBound()))
                                .join();
                    }));
            events.add(transaction.get() + " " + user.isBound());
        });
        assertThat(events).containsExactly("open ann", "null false", "marked false");
    }

    private static Socket connectTo(ServerSocket server) throws IOException {
        return CooperativeSockets.factory().createSocket(LOOPBACK, server.getLocalPort());
    }

    private static boolean greetLate(ServerSocket server) throws Exception {
        try (Socket peer = server.accept()) {
            Thread.sleep(100);
            peer.getOutputStream().write(7);
            return true;
        }
    }
}
