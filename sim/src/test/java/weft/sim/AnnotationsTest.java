package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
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

    private static TestExecutionSummary run(Map<String, String> properties) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(Sample.class))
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
        assertThat(summary.getTestsSucceededCount()).isEqualTo(4);
        assertThat(summary.getFailures()).singleElement().satisfies(failure -> {
            assertThat(failure.getTestIdentifier().getDisplayName()).isEqualTo("seed 3");
            assertThat(failure.getException())
                    .isInstanceOf(AssertionError.class)
                    .hasStackTraceContaining(
                            "mvn test -Dtest='AnnotationsTest$Sample#failsOnThree' -Dweft.seed=3\n   0.000000  main  something");
        });
    }

    @Test
    void propertiesChooseTheSeeds() {
        assertThat(run(Map.of("weft.seed", "3")))
                .returns(1L, TestExecutionSummary::getTestsStartedCount)
                .returns(1L, TestExecutionSummary::getTestsFailedCount);
        assertThat(run(Map.of("weft.seeds", "9")).getTestsStartedCount()).isEqualTo(9);
        assertThat(run(Map.of("weft.seed", "x")).getFailures().getFirst().getException())
                .hasMessage("weft.seed must be a whole number, not 'x'");
    }
}
