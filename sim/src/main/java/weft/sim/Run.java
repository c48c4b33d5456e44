package weft.sim;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Carrier;
import weft.sim.report.Place;
import weft.sim.trace.Event;
import weft.sim.trace.Steps;

/**
 * One run of a script, and what it threw.
 *
 * @param faults how many chaos has struck with
 * @param hits those of them that hit something
 * @param reached for each condition given to {@code sometimes}, whether it held
 * @param leftovers the static fields whose changes the run has left out, since they are not the set-up's
 */
record Run(
        Steps steps,
        SimulationResult result,
        List<Event> events,
        int switches,
        int faults,
        List<Fault> hits,
        Map<String, Boolean> reached,
        List<String> leftovers,
        @Nullable Throwable failure) {
    /** A run that has failed before its script began. */
    static Run unstarted(Steps steps, Throwable failure) {
        SimulationResult nothing = new SimulationResult(steps.seed(), Duration.ZERO, List.of(), 0, List.of());
        return new Run(steps, nothing, List.of(), 0, 0, List.of(), Map.of(), List.of(), failure);
    }

    Run failedWith(@Nullable Throwable thrown) {
        return new Run(steps, result, events, switches, faults, hits, reached, leftovers, thrown);
    }

    /** With the events of a replay, which knows its lines of code. */
    Run toldBy(Run replay) {
        return new Run(steps, result, replay.events, switches, faults, hits, reached, leftovers, failure);
    }

    boolean wasInterrupted() {
        return result.escapes().contains(Carrier.INTERRUPT);
    }

    /** Whether it threw the same kind of exception, at the same line. */
    boolean endsLike(Run other) {
        return ending().equals(other.ending());
    }

    /** How a second run differs, if it does. */
    Optional<String> differenceIn(Run second) {
        if (second.result.fingerprint() == result.fingerprint() && endsLike(second)) {
            return Optional.empty();
        }
        List<String> before = result.trace();
        List<String> now = second.result.trace();
        for (int i = 0; i < Math.max(before.size(), now.size()); i++) {
            if (!lineOf(before, i).equals(lineOf(now, i))) {
                return Optional.of(
                        "the first event to differ was " + lineOf(now, i) + ", in place of " + lineOf(before, i));
            }
        }
        return Optional.of(
                endsLike(second)
                        ? "an event differed before those that a trace keeps"
                        : "the script ended with " + second.ending());
    }

    private String ending() {
        if (failure == null) {
            return "no failure";
        }
        String place = Place.of(failure);
        return failure.getClass().getName() + (place.isEmpty() ? "" : " at " + place);
    }

    private static String lineOf(List<String> trace, int index) {
        return index < trace.size() ? "'" + trace.get(index).strip() + "'" : "the end";
    }
}
