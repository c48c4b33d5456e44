package weft.sim;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/**
 * How a simulation went.
 *
 * @param elapsed in virtual time
 * @param trace who sent what when: the last 10,000 lines
 * @param fingerprint of the whole trace
 * @param escapes what the seed did not decide, such as work for a thread outside the simulation
 */
public record SimulationResult(
        long seed, Duration elapsed, List<String> trace, long fingerprint, List<String> escapes) {
    /** Whether nothing escaped, so that the same seed gives the same run. */
    public boolean isReproducible() {
        return escapes.isEmpty();
    }

    @Override
    public String toString() {
        return "Seed " + seed + ", "
                + elapsed.truncatedTo(ChronoUnit.MICROS).toString().substring(2).toLowerCase(Locale.ROOT)
                + " of virtual time. "
                + (isReproducible()
                        ? "Nothing escaped."
                        : "It may not replay, because of what escaped:\n  - " + String.join("\n  - ", escapes));
    }
}
