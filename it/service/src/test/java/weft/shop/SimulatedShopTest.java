package weft.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import weft.sim.SimulationResult;

class SimulatedShopTest {
    @Test
    @Timeout(300)
    void survivesChaosAndReplays() throws Exception {
        List<SimulationResult> results = List.of(SimulatedShop.run(1), SimulatedShop.run(2));
        for (SimulationResult first : results) {
            SimulationResult again = SimulatedShop.run(first.seed());
            assertThat(List.of(first, again)).allMatch(SimulationResult::isReproducible);
            assertThat(again.trace()).containsExactlyElementsOf(first.trace());
            assertThat(again.fingerprint()).isEqualTo(first.fingerprint());
        }
        assertThat(results).extracting(SimulationResult::fingerprint).doesNotHaveDuplicates();
    }
}
