package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import weft.Weft;

class AnnotationsTest {
    /** The tests below run it. */
    static class Sample {
        @SimulationTest(seeds = 5)
        void failsOnThree(Simulation sim) {
            sim.log("something");
            assertThat(sim.seed()).isNotEqualTo(3);
        }
    }

    static class Searched {
        static final Set<Thread> SET_UP_ON = ConcurrentHashMap.newKeySet();
        static final AtomicInteger SET_UPS = new AtomicInteger();

        private final List<String> own = new ArrayList<>();
        private Simulation sim;

        @BeforeEach
        void setUp(Simulation simulation) {
            sim = simulation;
            own.add("set up");
            SET_UPS.incrementAndGet();
            SET_UP_ON.add(Thread.currentThread());
        }

        @SimulationTest(seeds = 20)
        void passes() {
            sim.sometimes("seed 7", () -> sim.seed() == 7);
            assertThat(own).containsExactly("set up");
            own.add("used");
        }

        @SimulationTest(seeds = 20)
        void hasAFolder(@TempDir Path folder) throws IOException {
            Files.createFile(folder.resolve("once"));
        }

        @SimulationTest(seeds = 20)
        void testsNothing() {
            sim.sometimes("seed 21", () -> sim.seed() == 21);
        }

        @SimulationTest(seeds = 20)
        void skipsSome() {
            assumeTrue(sim.seed() % 2 == 0);
        }

        @SimulationTest(seeds = 20)
        void failsOnlyBesideOthers() {
            assertThat(sim.seed() == 5
                            && SET_UP_ON.stream()
                                    .allMatch(thread -> thread.getName().equals("weft-search")))
                    .isFalse();
        }

        @SimulationTest(seeds = 500)
        void racesAndLeavesAFile(@TempDir Path folder) throws Exception {
            boolean isFirst = folder.resolve("left").toFile().createNewFile();
            races(isFirst ? 2 : 3);
        }

        @SimulationTest(seeds = 3)
        void skipsTheLastAndTestsNothing() {
            sim.sometimes("nothing", () -> false);
            assumeTrue(sim.seed() < 3);
        }

        @SimulationTest(seeds = 20)
        void failsAfterwards() {
            own.add(sim.seed() >= 4 ? "litter" : "used");
        }

        @AfterEach
        void tearDown() {
            assertThat(own).doesNotContain("litter");
        }

        @SimulationTest(seeds = 500)
        void races() throws InterruptedException {
 races(2);
 }

 private static void races(int expected) throws InterruptedException {
            AtomicInteger count = new AtomicInteger();
            Thread other = Thread.ofPlatform().start(count::incrementAndGet);
            count.set(count.get() + 1);
            other.join();
            assertThat(count).hasValue(expected);
        }
    }

    private static TestExecutionSummary run(Map<String, String> properties) {
        return run(DiscoverySelectors.selectClass(Sample.class), properties);
    }

    private static TestExecutionSummary search(String method, Map<String, String> properties) {
        Searched.SET_UPS.set(0);
        Searched.SET_UP_ON.clear();
        Method test = ReflectionSupport.findMethods(
                        Searched.class, each -> each.getName().equals(method) && each.isAnnotationPresent(SimulationTest.class), HierarchyTraversalMode.TOP_DOWN)
                .getFirst();
        return run(DiscoverySelectors.selectMethod(Searched.class, test), properties);
    }

    private static TestExecutionSummary run(DiscoverySelector tests, Map<String, String> properties) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(tests)
                                .configurationParameters(properties)
                                .build(),
                        listener);
        return listener.getSummary();
    }

    @TaskletTest
    void taskletTestCanSpawn() throws Exception {
        assertThat(Weft.spawn(() -> 42).join()).isEqualTo(42);
    }

    @SimulationTest
    void parameterIsOptional() {
        Weft.sleep(Duration.ofDays(365));
        assertThat(Weft.elapsed()).hasDays(365);
    }

    @Test
    void failureNamesItsSeedAndHowToReplayIt() {
        TestExecutionSummary summary = run(Map.of());
        assertThat(summary.getTestsSucceededCount()).isEqualTo(2);
        assertThat(summary.getFailures()).singleElement().satisfies(failure -> {
            assertThat(failure.getTestIdentifier().getDisplayName()).isEqualTo("seed 3");
            assertThat(failure.getException())
                    .isInstanceOf(AssertionError.class)
                    .hasStackTraceContaining(
                            "mvn test -Dtest='AnnotationsTest$Sample#failsOnThree' -Dweft.seed=3-none\n")
                    .hasStackTraceContaining("0.000000  main  something");
        });
    }

    @Test
    void propertiesChooseTheSeeds() {
        assertThat(run(Map.of("weft.seed", "3")))
                .returns(1L, TestExecutionSummary::getTestsStartedCount)
                .returns(1L, TestExecutionSummary::getTestsFailedCount);
        assertThat(run(Map.of("weft.seeds", "2")).getTestsStartedCount()).isEqualTo(2);
        assertThat(run(Map.of("weft.seed", "x")).getFailures().getFirst().getException())
                .hasMessageStartingWith("weft.seed: 'x' is neither a seed nor a token");
    }

    @Test
    void eachSeedRunsOnceOnTheSearchsThreadsWithAnInstanceOfItsOwn() {
        assertThat(search("passes", Map.of()).getTestsSucceededCount()).isEqualTo(20);
        assertThat(Searched.SET_UPS).hasValue(20);
        assertThat(Searched.SET_UP_ON).extracting(Thread::getName).containsOnly("weft-search");
    }

    @Test
    void seedsThatAnExtensionProvidesForRunInJUnitsOwnInvocations() {
        assertThat(search("hasAFolder", Map.of()).getTestsSucceededCount()).isEqualTo(20);
        assertThat(Searched.SET_UP_ON).containsOnly(Thread.currentThread());
    }

    @Test
    void seedsThatDisturbEachOtherGoOnOneAtATime() {
        assertThat(search("failsOnlyBesideOthers", Map.of()).getTestsSucceededCount())
                .isEqualTo(20);
    }

    @Test
    void assumptionSkipsItsSeedAlone() {
        assertThat(search("skipsSome", Map.of()))
                .returns(10L, TestExecutionSummary::getTestsSucceededCount)
                .returns(10L, TestExecutionSummary::getTestsAbortedCount);
    }

    @Test
    void conditionThatNeverHoldsFailsTheLastSeedButNoSingleOne() {
        assertThat(search("testsNothing", Map.of()).getFailures())
                .singleElement()
                .satisfies(
                        failure -> assertThat(failure.getException()).hasMessageStartingWith("'seed 21' never held"));
        assertThat(search("skipsTheLastAndTestsNothing", Map.of()).getFailures()).hasSize(1);
 assertThat(search("testsNothing", Map.of("weft.seed", "1")).getFailures())
                .isEmpty();
    }

    @Test
    void failureIsShrunkAndItsTokenReplays() {
        SimulationReport report = SimulationReport.of(
                search("races", Map.of()).getFailures().getFirst().getException());
        assertThat(report.steps()).isOne();
        Throwable again = search("races", Map.of("weft.seed", report.token()))
                .getFailures()
                .getFirst()
                .getException();
        assertThat(SimulationReport.of(again).token()).isEqualTo(report.token());
    }

    @Test
    void failureThatRerunsWouldFakeKeepsItsWholeSeed() {
        SimulationReport report = SimulationReport.of(search("racesAndLeavesAFile", Map.of()).getFailures().getFirst().getException());
        assertThat(report).hasMessageContaining("It cannot be shrunk");
        assertThat(search("racesAndLeavesAFile", Map.of("weft.seed", report.token())).getFailures()).hasSize(1);
    }

    @Test
    void failureInTearDownEndsTheSearch() {
        assertThat(search("failsAfterwards", Map.of()))
                .returns(3L, TestExecutionSummary::getTestsSucceededCount)
                .returns(1L, TestExecutionSummary::getTestsFailedCount);
    }
}
