package weft.sim;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import weft.hub.Outcome;
import weft.sim.search.Shrinker;
import weft.sim.trace.Steps;

/**
 * Turns a run into its result, or throws its failure with a report. A failure is replayed first and, if a search has found it, shrunk.
 *
 * @param command says how to run those steps again
 * @param passedBefore whether the seeds before this one have passed
 */
record Verdict(Function<Steps, Run> script, Function<Steps, String> command, boolean passedBefore) {
    SimulationResult on(Run run) throws Exception {
        if (run.failure() != null) {
            throw Outcome.rethrow(reported(run));
        }
        if (run.steps().missedAny()) {
            System.getLogger("weft.sim")
                    .log(
                            Level.WARNING,
                            "A replay has passed without coming to all the steps of its token. If the code has changed, search again.");
        }
        return run.result();
    }

    private Throwable reported(Run run) {
        if (run.steps().isSearch() && !run.steps().isReplay() && !run.wasInterrupted()) {
            return shrunk(run);
        }
        return run.result().isReproducible() ? confirmed(run, replay(run.steps()), "") : report(run, run.result(), "");
    }

    private Throwable shrunk(Run found) {
        Run again = replay(found.steps());
        if (!repeats(again, found)) {
            return again.wasInterrupted() ? report(found, found.result(), "") : confirmed(found, again, "");
        }
        Run smallest = replay(Shrinker.shrink(again.steps(), steps -> repeats(script.apply(steps), found)));
        if (Thread.currentThread().isInterrupted() || smallest.wasInterrupted()) {
            return report(found.toldBy(again), found.result(), "\nAn interrupt has kept it from being shrunk.");
        }
        if (!repeats(smallest, found)) {
            return confirmed(found.toldBy(again), smallest, "");
        }
        if (failsByLeftovers(found, smallest)) {
            return report(
                    found.toldBy(again),
                    found.result(),
                    "\nIt cannot be shrunk, since each run finds what earlier ones have left, as in a mock or a folder, or in a static field that the set-up adds to.");
        }
        int needed = smallest.steps().taken().size();
        int drawn = found.steps().taken().size();
        String remark = "\nShrunk from the " + drawn + " faults and forced switches of seed "
                + found.steps().seed() + " to " + (needed == 0 ? "none" : needed) + ".";
        return confirmed(smallest, replay(smallest.steps()), needed < drawn ? remark : "");
    }

    /** A seed that has passed must still pass. Where there is none, a failure that needs no step must at least read the same. */
    private boolean failsByLeftovers(Run found, Run smallest) {
        if (passedBefore && found.steps().seed() > 1) {
            return script.apply(Steps.searching(found.steps().seed() - 1)).endsLike(found);
        }
        return smallest.steps().taken().size() < found.steps().taken().size()
                && smallest.steps().taken().isEmpty()
                && !String.valueOf(smallest.failure()).equals(String.valueOf(found.failure()));
    }

    private static boolean repeats(Run run, Run found) {
        if (run.wasInterrupted()) {
            Thread.currentThread().interrupt();
        }
        return run.endsLike(found) && run.result().isReproducible();
    }

    private Run replay(Steps steps) {
        return script.apply(steps.only(steps.taken(), steps.variant()));
    }

    private Throwable confirmed(Run run, Run replay, String remark) {
        Optional<String> difference = run.differenceIn(replay);
        if (difference.isEmpty()) {
            return report(run.toldBy(replay), run.result(), remark);
        }
        String shared =
                "something that runs share, such as a file, a field of the test or a variable that the script has"
                        + " captured. In a second run, " + difference.get();
        SimulationResult first = run.result();
        List<String> escapes = Stream.of(first.escapes(), replay.result().escapes(), List.of(shared))
                .flatMap(List::stream)
                .distinct()
                .toList();
        return report(
                run,
                new SimulationResult(first.seed(), first.elapsed(), first.trace(), first.fingerprint(), escapes),
                "");
    }

    private Throwable report(Run run, SimulationResult result, String remark) {
        return SimulationReport.attach(run, result, remark, command.apply(run.steps()));
    }
}
