package weft.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import weft.hub.Outcome;
import weft.sim.search.Shrinker;
import weft.sim.trace.Steps;

/**
 * Turns a run into a result or a failure. A failure is replayed first, and if a search has found it, shrunk.
 *
 * @param command says how to run those steps again
 */
record Verdict(Function<Steps, Run> script, Function<Steps, String> command) {
    SimulationResult on(Run run) throws Exception {
        if (run.failure() == null) {
            if (run.steps().missedAny()) {
                System.getLogger("weft.sim")
                        .log(
                                System.Logger.Level.WARNING,
                                "The replay has passed, but never came to some of its token's steps."
                                        + " The code has changed, so search again.");
            }
            return run.result();
        }
        if (run.failure() instanceof InterruptedException && !run.result().isReproducible()) {
            throw report(run, run.result(), ""); // The caller wants to stop.
        }
        if (run.steps().isSearch() && !run.steps().isReplay()) {
            throw shrunk(run);
        }
        throw run.result().isReproducible() ? confirmed(run, replay(run), "") : report(run, run.result(), "");
    }

    private Exception shrunk(Run found) throws Exception {
        Run again = replay(found);
        if (!again.endsLike(found) || !again.result().isReproducible()) {
            return confirmed(found, again, "");
        }
        List<Integer> needed = Shrinker.shrink(
                again.steps().taken(),
                steps -> Optional.of(script.apply(found.steps().only(steps)))
                        .filter(run -> run.endsLike(found) && run.result().isReproducible())
                        .map(run -> run.steps().taken()));
        Run smallest = script.apply(found.steps().only(needed));
        if (!smallest.endsLike(found)) {
            return confirmed(again, smallest, "");
        }
        int drawn = found.steps().taken().size();
        return confirmed(
                smallest,
                replay(smallest),
                needed.isEmpty()
                        ? "\nIt needs no fault and no forced switch."
                        : "\nIt needs " + needed.size() + " of the seed's " + drawn + " faults and forced switches.");
    }

    private Run replay(Run run) {
        return script.apply(run.steps().only(run.steps().taken()));
    }

    /** The replay is the better one to tell, since it knows its lines of code. */
    private Exception confirmed(Run run, Run replay, String remark) throws Exception {
        Optional<String> difference = run.differenceIn(replay);
        if (difference.isEmpty()) {
            return report(replay.failedWith(run.failure()), run.result(), remark);
        }
        SimulationResult first = run.result();
        List<String> escapes = new ArrayList<>(first.escapes());
        escapes.addAll(replay.result().escapes().stream().filter(escape -> !escapes.contains(escape)).toList());
        escapes.add("something that runs share, such as a file, a field of the test or a variable that the script has"
                + " captured. In a second run, " + difference.get());
        return report(run, new SimulationResult(first.seed(), first.elapsed(), first.trace(), first.fingerprint(), escapes), "");
    }

    private Exception report(Run run, SimulationResult result, String remark) throws Exception {
        throw Outcome.rethrow(SimulationReport.attach(run, result, remark, command.apply(run.steps())));
    }
}
