package weft.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.sim.Programs.PORT;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.serving;

import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import weft.Weft;

class ReplayTest {
    private static final Object SHARED_MONITOR = new Object();
    private static final Lock SHARED_LOCK = new ReentrantLock();

    /** Has a part in all that could differ: faults, offloads, TLS, and locks that tasklets or whole simulations share. */
    private static void busy(Simulation sim) {
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        sim.host("echo.test", echo());
        sim.httpHost("web.test", exchange -> exchange.reply(200, "hello"));
        sim.bandwidth("web.test", 100_000);
        sim.chaos(ofSeconds(1));
        for (int i = 0; i < 4; i++) {
            Weft.spawn(() -> {
                for (int round = 0; round < 3; round++) {
                    touchWhatIsShared();
                    synchronized (monitor) {
                        attempt(
                                sim,
                                () -> ask(
                                        "echo.test",
                                        Weft.offload(
                                                () -> "x".repeat(sim.random().nextInt(1, 9000)))));
                    }
                    lock.lock();
                    try {
                        attempt(sim, () -> ask("echo.test", "locked"));
                    } finally {
                        lock.unlock();
                    }
                }
            });
        }
        attempt(sim, () -> {
            try (Socket socket = sim.sslContext().getSocketFactory().createSocket("web.test", 443)) {
                return ask(socket, "GET / HTTP/1.1\r\nHost: web.test\r\n\r\n");
            }
        });
    }

    private static void touchWhatIsShared() {
        synchronized (SHARED_MONITOR) {
            Arrays.sort(new Random(1).ints(500).toArray());
        }
        SHARED_LOCK.lock();
        try {
            Arrays.sort(new Random(1).ints(500).toArray());
        } finally {
            SHARED_LOCK.unlock();
        }
    }

    private static void attempt(Simulation sim, Weft.Computation<String, IOException> call) {
        try {
            sim.log("got " + call.compute().length());
        } catch (IOException e) {
            sim.log(e.getClass().getSimpleName());
        }
    }

    private static List<SimulationResult> runs() throws Exception {
        List<SimulationResult> results = new ArrayList<>();
        for (int seed = 0; seed < 15; seed++) {
            results.add(Simulation.run(seed, ReplayTest::busy));
        }
        return results;
    }

    public static void main(String[] args) throws Exception {
        System.out.print(runs().stream().map(SimulationResult::fingerprint).toList());
    }

    @Test
    void seedDecidesTheTrace() throws Exception {
        List<SimulationResult> first = runs();
        assertThat(first).flatMap(SimulationResult::escapes).isEmpty();
        assertThat(first).map(SimulationResult::fingerprint).doesNotHaveDuplicates();
        assertThat(runs()).isEqualTo(first);
    }

    @Test
    void simulationsSideBySideAreTheSameAsAlone() throws Exception {
        List<SimulationResult> alone = runs();
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            for (Future<List<SimulationResult>> results :
                    threads.invokeAll(Collections.<Callable<List<SimulationResult>>>nCopies(3, ReplayTest::runs))) {
                assertThat(results.get()).isEqualTo(alone);
            }
        }
    }

    @Test
    void anotherJvmGivesTheSameTrace() throws Exception {
        Process other = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:ActiveProcessorCount=7",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.language=tr",
                        "-DsocksProxyHost=127.0.0.1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReplayTest.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(other.getInputStream())
                    .hasContent(runs().stream()
                            .map(SimulationResult::fingerprint)
                            .toList()
                            .toString());
        } finally {
            other.destroyForcibly();
        }
    }

    @Test
    void taskletsKeepTheirDocumentedOrder() throws Exception {
        for (int seed = 0; seed < 5; seed++) {
            StringBuilder turns = new StringBuilder();
            Simulation.run(
                    seed,
                    _ -> List.of("a", "b", "c")
                            .forEach(name -> Weft.spawn(() -> {
                                turns.append(name);
                                Weft.schedule();
                                turns.append(name);
                                Weft.sleep(ofHours(1));
                                turns.append(name);
                            })));
            assertThat(turns).hasToString("abcabcabc");
        }
    }

    @Test
    void seedDecidesWhenOffloadsEnd() throws Exception {
        Set<String> orders = new HashSet<>();
        for (int seed = 0; seed < 20; seed++) {
            StringBuilder order = new StringBuilder();
            Simulation.run(
                    seed,
                    _ -> List.of("a", "b").forEach(name -> Weft.spawn(() -> order.append(Weft.offload(() -> name)))));
            orders.add(order.toString());
        }
        assertThat(orders).containsExactlyInAnyOrder("ab", "ba");
    }

    @Test
    void failureCarriesItsSeedAndWhoSentWhatWhen() {
        AssertionError original = new AssertionError("wrong");
        Throwable thrown = catchThrowable(() -> Simulation.run(17, sim -> {
            sim.latency(ofMillis(5), ofMillis(5));
            sim.host("a.test", serving(socket -> {
                socket.getInputStream().readNBytes(8);
                throw original;
            }));
            try (Socket socket = new Socket("240.0.0.2", PORT)) {
                socket.getOutputStream().write("PING 1\r\n".getBytes(UTF_8));
                sim.log("waits\033[2J");
                Weft.sleep(ofHours(1));
            }
        }));
        assertThat(thrown).isSameAs(original);
        assertThat(SimulationReport.of(thrown).getMessage())
                .startsWith("Seed 17, 0.015")
                .contains("""
                        Nothing escaped.
                        To run it again: Simulation.run(17, ...)
                           0.010000  main:32768 > a.test:7  PING 1 (8 bytes)
                           0.010000  main  waits?[2J
                        """);
    }
}
