package weft.http.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.sim.Simulation;
import weft.sim.SimulationResult;
import weft.sim.SimulationTest;

/** {@code -Dweft.seeds=100000} runs more seeds, and {@code -Dweft.seed=N} one. */
class SwarmTest {
    private static SimulationResult run(long seed, Path folder) throws Exception {
        SimulationResult result = Simulation.run(seed, sim -> new Swarm(sim, folder).run());
        Files.deleteIfExists(folder.resolve("download"));
        return result;
    }

    @SimulationTest(seeds = 300)
    void fetcherKeepsItsPromisesUnderEveryFault(Simulation sim, @TempDir Path folder) throws Exception {
        new Swarm(sim, folder).run();
    }

    @Test
    void eachSeedReplays(@TempDir Path folder) throws Exception {
        for (int seed = 1; seed <= 40; seed++) {
            SimulationResult first = run(seed, folder);
            assertThat(first.escapes()).isEmpty();
            assertThat(run(seed, folder).trace()).isEqualTo(first.trace());
        }
    }
}
