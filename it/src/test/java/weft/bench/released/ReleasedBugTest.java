package weft.bench.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weft.sim.SearchResult;
import weft.sim.Simulation;
import weft.sim.SimulationReport;

class ReleasedBugTest {
    private static final int SEEDS = 1000;

    @ParameterizedTest
    @EnumSource
    void isFoundInTheOldVersionAndReplays(ReleasedBug bug) throws Exception {
        Simulation.Script broken = bug.broken();
        Throwable failure = catchThrowable(() -> Simulation.explore(SEEDS, broken));
        assertThat(failure).hasStackTraceContaining(symptomOf(bug));
        assertThatThrownBy(() -> Simulation.replay(SimulationReport.of(failure).token(), broken))
                .hasStackTraceContaining(symptomOf(bug));
    }

    @ParameterizedTest
    @EnumSource
    void isNotFoundInTheFixedVersion(ReleasedBug bug) throws Exception {
        SearchResult result = Simulation.explore(SEEDS, bug.fixed());
        assertThat(result.switches() + result.faultsThatHit()).isPositive();
    }

    private static String symptomOf(ReleasedBug bug) {
        return switch (bug) {
            case POOL_263 -> "a connection is still open";
            case POOL_419 -> "The pool counts";
            case GUAVA_2743 -> "DeadlockException";
            case JEDIS_1747 -> "and got the value of";
            case WEBSOCKET_902 -> "ConcurrentModificationException";
            case WEBSOCKET_1367 -> "did not get through";
        };
    }
}
