package weft.sim.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weft.sim.SimulationResult;

class ProgramsTest {
    @ParameterizedTest
    @EnumSource
    @Timeout(180)
    void survivesChaosAndReplays(Program program) throws Exception {
        List<SimulationResult> results = new ArrayList<>();
        for (int seed = 1; seed <= 3; seed++) {
            results.add(program.run(seed));
        }
        for (SimulationResult first : results) {
            SimulationResult again = program.run(first.seed());
            assertThat(List.of(first, again)).allMatch(SimulationResult::isReproducible);
            assertThat(again.trace()).containsExactlyElementsOf(first.trace());
            assertThat(again.fingerprint()).isEqualTo(first.fingerprint());
        }
        assertThat(results).extracting(SimulationResult::fingerprint).doesNotHaveDuplicates();
    }
}
