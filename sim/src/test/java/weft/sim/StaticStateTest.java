package weft.sim;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static weft.sim.Programs.replayed;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StaticStateTest {
    private static final ScheduledExecutorService POOL = Executors.newScheduledThreadPool(2);
    private static final AtomicLong IDS = new AtomicLong();
    private static final long STARTED = System.nanoTime();
    private static final List<String> SEEN = new ArrayList<>();

    /** A service as people write them. */
    private static final String SERVICE = """
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;

            public class Service implements Callable<String> {
                public static String greeting = "default";
                static final Map<String, UUID> CACHE = new HashMap<>();
                static final AtomicInteger TICKS = new AtomicInteger();
                static final ScheduledExecutorService TICKER = Executors.newSingleThreadScheduledExecutor(
                        Thread.ofPlatform().daemon().factory());
                static int calls;

                static {
                    TICKER.scheduleAtFixedRate(TICKS::incrementAndGet, 0, 1, TimeUnit.HOURS);
                }

                public String call() throws Exception {
                    TICKER.submit(() -> CACHE.put("key" + CACHE.size(), UUID.randomUUID())).get();
                    return greeting + " " + ++calls + " " + CACHE.size();
                }
            }
            """;

    /** Returns the folder of the class files. */
    private static Path compileService(Path project) throws IOException {
        Path source = Files.writeString(project.resolve("Service.java"), SERVICE);
        Path classes = project.resolve("target/classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", classes.toString(), source.toString()))
                .isZero();
        return classes;
    }

    private static String call(Class<?> service) throws Exception {
        return (String) ((Callable<?>) service.getConstructor().newInstance()).call();
    }

    @Test
    void testsPoolIdsAndClockReadingAreNewAndItsListIsShared() throws Exception {
        assertThat(POOL.submit(() -> "real").get()).isEqualTo("real");
        replayed(1, sim -> {
            sim.log(POOL.schedule(() -> Thread.currentThread().getName() + " " + IDS.incrementAndGet(), 1, HOURS)
                    .get());
            sim.log("after " + (System.nanoTime() - STARTED));
            SEEN.add("a run");
        });
        assertThat(SEEN).hasSize(2);
        assertThat(POOL.submit(() -> "real again").get()).isEqualTo("real again");
        POOL.shutdown();
    }

    @Test
    void mainCodeStartsAfreshInEachRunWithWhatTheTestHasSet(@TempDir Path project) throws Exception {
        try (var loader =
                new URLClassLoader(new URL[] {compileService(project).toUri().toURL()})) {
            Class<?> service = loader.loadClass("Service");
            Simulation.Script twoCalls = sim -> sim.log(call(service) + ", " + call(service));
            assertThat(replayed(1, twoCalls).trace()).singleElement().asString().endsWith("default 1 1, default 2 2");
            service.getField("greeting").set(null, "set");
            assertThat(replayed(1, twoCalls).trace()).singleElement().asString().endsWith("set 1 1, set 2 2");
            assertThat(call(service)).isEqualTo("set 1 1");
        }
    }

    @Test
    void eachHostOfALibraryHasItsOwnThreadsAndARestartRenewsThem(@TempDir Path project) throws Exception {
        Path jar = project.resolve("service.jar");
        assertThat(java.util.spi.ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "cf",
                                jar.toString(),
                                "-C",
                                compileService(project).toString(),
                                "."))
                .isZero();
        try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Class<?> service = loader.loadClass("Service");
            assertThat(call(service)).isEqualTo("default 1 1");
            replayed(1, sim -> {
                List<String> answers = new ArrayList<>();
                sim.host("a.test", () -> answers.add(call(service)));
                sim.host("b.test", () -> answers.add(call(service)));
                Thread.sleep(1);
                sim.restart("a.test");
                Thread.sleep(1);
                assertThat(answers).hasSize(3).containsOnly("default 1 1");
            });
            assertThat(call(service)).isEqualTo("default 2 2");
        }
    }
}
