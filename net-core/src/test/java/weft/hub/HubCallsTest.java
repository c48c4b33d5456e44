package weft.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import weft.BackgroundHub;
import weft.Channel;
import weft.Weft;
import weft.sync.Mutex;

class HubCallsTest {
    @AutoClose
    private final BackgroundHub background = Weft.hub().start();

    private final Hub hub =
            background.submit(() -> Fiber.current("A test").hub()).join();

    private static boolean waitForEver() {
        Weft.sleep(Duration.ofDays(1));
        return true;
    }

    @Test
    void workMayUseAllOfTheToolkit() {
        int sum = hub.calls().call(() -> {
            Mutex mutex = new Mutex();
            Channel<Integer> numbers = new Channel<>();
            try (var _ = mutex.lock()) {
                Weft.spawn(() -> numbers.send(1));
                return numbers.receive()
                        + Weft.map(List.of(2), 1, n -> n).iterator().next();
            }
        });
        assertThat(sum).isEqualTo(3);
    }

    @Test
    void interruptEndsTheWorkBeforeTheCallReturnsAndIsKept() {
        Thread caller = Thread.currentThread();
        AtomicBoolean unwound = new AtomicBoolean();
        assertThatThrownBy(() -> hub.calls().call(() -> {
                    try {
                        caller.interrupt();
                        return waitForEver();
                    } finally {
                        Weft.shield(() -> Weft.sleep(Duration.ofMillis(5)));
                        unwound.set(true);
                    }
                }))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(unwound).isTrue();
        assertThat(hub.calls().call(() -> Thread.currentThread().isInterrupted()))
                .isFalse();
    }

    @Test
    void everyCallEndsWithItsHub() {
        List<CompletableFuture<Boolean>> calls = Stream.generate(
                        () -> hub.calls().submit(HubCallsTest::waitForEver))
                .limit(3000)
                .toList();
        background.kill();
        calls.forEach(call -> assertThatThrownBy(call::join).hasCauseInstanceOf(HubEndedException.class));
        assertThatThrownBy(() -> hub.calls().call(() -> true)).isInstanceOf(HubEndedException.class);
    }

    @Test
    void idleWorkerKeepsNoResult() {
        WeakReference<byte[]> result = new WeakReference<>(hub.calls().call(() -> new byte[100]));
        while (!result.refersTo(null)) {
            System.gc();
        }
        assertThat(hub.hasEnded()).isFalse();
    }
}
