package weft.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import weft.Weft;

class EscapeTest {
    @Test
    void threadSleepIsNamedAndKeepsTheClockToItsPace() throws Exception {
        SimulationResult result = Simulation.run(1, _ -> Weft.timeout(ofHours(1), () -> Thread.sleep(20)));
        assertThat(result.isReproducible()).isFalse();
        assertThat(result.escapes()).singleElement().asString().startsWith("Thread.sleep, at weft.sim.EscapeTest.");
        assertThat(result).asString().contains("may not replay");
    }

    @Test
    void sleepThatIsCutShortIsNamedToo() throws Exception {
        SimulationResult result = Simulation.run(
                1,
                _ -> assertThatThrownBy(() -> Weft.timeout(ofMillis(5), () -> Thread.sleep(ofHours(1))))
                        .isInstanceOf(TimeoutException.class));
        assertThat(result.escapes()).singleElement().asString().startsWith("Thread.sleep");
    }

    @Test
    void librarysThreadIsNamedAndStaysOnTheSimulatedNetwork() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            sim.host("echo.test", echo());
            FutureTask<String> answer = new FutureTask<>(() -> ask("echo.test", "hi"));
            new Thread(answer, "pool-7").start();
            assertThat(answer.get()).isEqualTo("hi");
        });
        assertThat(result.escapes())
                .hasSize(2)
                .contains("thread 'pool-N'")
                .first()
                .asString()
                .startsWith("a new thread, made at weft.sim.EscapeTest.");
    }

    @Test
    void threadThatIsOlderThanTheSimulationFindsItsHosts() throws Exception {
        try (ExecutorService older = Executors.newSingleThreadExecutor()) {
            older.submit(() -> {}).get();
            SimulationResult result = Simulation.run(1, sim -> {
                sim.host("echo.test", echo());
                assertThat(Weft.timeout(
                                ofHours(1),
                                () -> older.submit(() -> ask("echo.test", "hi")).get()))
                        .isEqualTo("hi");
            });
            assertThat(result.escapes()).containsExactly("thread 'pool-N-thread-N'");
        }
    }

    @Test
    void waitThatAnotherThreadMightHaveEndedIsNamed() throws Exception {
        SimulationResult result = Simulation.run(
                1,
                _ -> assertThatThrownBy(() -> Weft.timeout(ofHours(1), () -> new CountDownLatch(1).await()))
                        .isInstanceOf(TimeoutException.class));
        assertThat(result.escapes()).singleElement().asString().contains("was cut short");
    }

    @Test
    void waitsAmongTaskletsAreNoEscapeAndLetTheClockJump() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            BlockingQueue<String> queue = new LinkedBlockingQueue<>();
            List<String> mailbox = new ArrayList<>();
            sim.host("idle.test", () -> new CountDownLatch(1).await());
            Weft.spawn(() -> {
                String word = queue.take();
                Weft.sleep(ofHours(1));
                synchronized (mailbox) {
                    mailbox.add(word);
                    mailbox.notifyAll();
                }
            });
            Weft.sleep(ofHours(1));
            queue.add("go");
            Weft.timeout(ofHours(2), () -> {
                synchronized (mailbox) {
                    while (mailbox.isEmpty()) {
                        mailbox.wait();
                    }
                }
            });
        });
        assertThat(result.escapes()).isEmpty();
        assertThat(result.elapsed()).isEqualTo(ofHours(2));
    }

    @Test
    void futureAmongTaskletsAndAWorkerThatIsStoppedAreNoEscape() throws Exception {
        SimulationResult result = Simulation.run(1, sim -> {
            sim.host("worker.test", () -> new LinkedBlockingQueue<String>().take());
            sim.restart("worker.test");
            for (int round = 0; round < 100; round++) {
                Duration delay = round == 0 ? ofMillis(1) : ofSeconds(4); // Only the first is waited for in real time.
                CompletableFuture<Boolean> done = new CompletableFuture<>();
                Weft.spawn(() -> {
                    Weft.sleep(delay);
                    done.complete(true);
                });
                done.get();
            }
        });
        assertThat(result.escapes()).isEmpty();
    }

    @Test
    void offloadInAStaticInitialiserDoesNotHang() throws Exception {
        Simulation.run(1, _ -> assertThat(Loaded.VALUE).isEqualTo("loaded"));
    }

    private static final class Loaded {
        static final String VALUE = Weft.offload(() -> "loaded");
    }
}
