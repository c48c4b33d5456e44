package weft.bench.bugs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weft.sim.Simulation;
import weft.sim.SimulationReport;

class BugTest {
    @ParameterizedTest
    @EnumSource
    void isFoundShrunkAndReplayed(Bug bug) {
        Throwable found = catchThrowable(() -> Simulation.explore(1000, bug.broken()));
        SimulationReport report = SimulationReport.of(found);
        assertThat(report.result().escapes()).isEmpty();
        assertThat(report.steps()).isLessThanOrEqualTo(3);

        Throwable again = catchThrowable(() -> Simulation.replay(report.token(), bug.broken()));
        assertThat(again).hasSameClassAs(found);
        assertThat(SimulationReport.of(again).result()).isEqualTo(report.result());
    }

    @ParameterizedTest
    @EnumSource
    void twinNeverFails(Bug bug) throws Exception {
        assertThat(Simulation.explore(1000, bug.fixed()).escapes()).isEmpty();
    }
}
