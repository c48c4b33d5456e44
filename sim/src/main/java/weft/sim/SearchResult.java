package weft.sim;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a search that found no failure has put the script through.
 *
 * @param faults how many {@link Simulation#chaos} has struck with, in all seeds
 * @param hits how many of each kind hit something: a message, a connection or a look-up
 * @param switches how often a thread was switched out by force
 * @param reached for each condition given to {@link Simulation#sometimes}, in how many seeds it held
 * @param escapes what the seeds did not decide
 */
public record SearchResult(
        long seeds,
        long faults,
        Map<Fault, Long> hits,
        long switches,
        Map<String, Long> reached,
        List<String> escapes) {
    /** How many faults hit something. */
    public long faultsThatHit() {
        return hits.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public String toString() {
        return "No failure in " + seeds + (seeds == 1 ? " seed" : " seeds") + ", with " + switches
                + " forced switches and " + faults + " faults, of which "
                + faultsThatHit() + " hit something" + (hits.isEmpty() ? "." : ": " + hits + ".")
                + reached.entrySet().stream()
                        .map(goal -> "\n  '" + goal.getKey() + "' held in " + goal.getValue() + " of them.")
                        .collect(Collectors.joining())
                + (escapes.isEmpty() ? "" : "\nWhat escaped:\n  - " + String.join("\n  - ", escapes));
    }
}
