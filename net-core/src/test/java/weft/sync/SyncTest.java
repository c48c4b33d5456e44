package weft.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.HubFixture;
import weft.Tasklet;
import weft.Weft;

class SyncTest extends HubFixture {
    private final Mutex mutex = new Mutex();

    private Supplier<Held> gate(String kind) {
        return kind.equals("mutex") ? mutex::lock : new Semaphore(1)::acquire;
    }

    private List<Tasklet<?>> queueAt(Supplier<Held> gate, int count) {
        List<Tasklet<?>> tasklets = new ArrayList<>();
        IntStream.range(0, count)
                .forEach(i -> tasklets.add(Weft.spawn(() -> {
                    try (var _ = gate.get()) {
                        sleep(1);
                        events.add(i + " at " + seconds());
                    }
                })));
        settle();
        return tasklets;
    }

    @ParameterizedTest
    @ValueSource(strings = {"mutex", "semaphore"})
    void waitersGoInOrderAndNobodyBarges(String kind) {
        Supplier<Held> gate = gate(kind);
        try (var _ = gate.get()) {
            queueAt(gate, 3);
        }
        gate.get().close();
        assertThat(events).containsExactly("0 at 1", "1 at 2", "2 at 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mutex", "semaphore"})
    void killBeforeOrAfterTheHandOverLosesNothing(String kind) {
        Supplier<Held> gate = gate(kind);
        Held held = gate.get();
        List<Tasklet<?>> waiters = queueAt(gate, 3);
        waiters.get(0).kill();
        held.close();
        waiters.get(1).kill();
        gate.get().close();
        assertThat(events).containsExactly("2 at 1");
    }

    @Test
    void semaphoreAdmitsAsManyAsItHasPermits() {
        Semaphore semaphore = new Semaphore(2);
        List<Tasklet<?>> tasklets = queueAt(semaphore::acquire, 3);
        assertThat(semaphore.tryAcquire()).isFalse();
        tasklets.forEach(Tasklet::awaitEnd);
        assertThat(events).containsExactly("0 at 1", "1 at 1", "2 at 2");
        Held permit = semaphore.acquire();
        permit.close();
        permit.close();
        assertThat(semaphore.available()).isEqualTo(2);
    }

    @Test
    void misuseOfAMutexIsNamed() {
        assertThatThrownBy(mutex::unlock).hasMessage("tasklet 1 cannot unlock an open mutex");
        try (var _ = mutex.lock()) {
            assertThatThrownBy(mutex::lock).hasMessageContaining("not reentrant");
            assertThatThrownBy(() -> Weft.call(mutex::unlock))
                    .hasMessage("tasklet 2 cannot unlock a mutex held by tasklet 1");
        }
    }

    @Test
    void signalsWakeInOrderAndSkipTheKilled() {
        Condition condition = new Condition();
        List<Tasklet<?>> waiters = new ArrayList<>();
        IntStream.range(0, 4)
                .forEach(i -> waiters.add(Weft.spawn(() -> {
                    condition.await();
                    events.add(i);
                })));
        settle();
        waiters.getFirst().kill();
        condition.signal();
        settle();
        events.add("all");
        condition.signalAll();
        settle();
        assertThat(events).containsExactly(1, "all", 2, 3);
    }

    @Test
    void waiterGivesUpTheMutexAndHasItBackEvenAfterATimeout() {
        Condition condition = new Condition(mutex);
        try (var _ = mutex.lock()) {
            Weft.spawn(() -> {
                try (var _ = mutex.lock()) {
                    sleep(5);
                }
            });
            assertTimesOut(condition::await);
            assertThatThrownBy(mutex::lock).isInstanceOf(IllegalStateException.class); // The caller has it back.
            assertThat(seconds()).isEqualTo(5);
        }
    }

    @Test
    void packageUsesOnlyWhatWeftExports() throws IOException {
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/weft/sync"))) {
            assertThat(sources)
                    .isNotEmpty()
                    .allSatisfy(source -> assertThat(source).content().doesNotContain("weft.hub"));
        }
    }
}
