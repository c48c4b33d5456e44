package weft.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.hub.Outcome;

/** One run of a script, and what it threw. */
record Run(SimulationResult result, @Nullable Throwable failure) {
    /**
     * Returns the result, or throws the failure once it has been replayed.
     *
     * @param command says how to run it again
     */
    SimulationResult confirmedBy(Supplier<Run> replay, String command) throws Exception {
        if (failure == null) {
            return result;
        }
        SimulationResult confirmed = result.isReproducible() ? comparedWith(replay.get()) : result;
        failure.addSuppressed(new SimulationReport(confirmed, command));
        throw Outcome.rethrow(failure);
    }

    private SimulationResult comparedWith(Run replay) {
        if (replay.result.fingerprint() == result.fingerprint()
                && kindOf(replay.failure).equals(kindOf(failure))) {
            return result;
        }
        List<String> escapes = new ArrayList<>(replay.result.escapes());
        escapes.add("something that outlasts a run, such as a file or a field of the test. In a second run, "
                + difference(replay));
        return new SimulationResult(result.seed(), result.elapsed(), result.trace(), result.fingerprint(), escapes);
    }

    private String difference(Run replay) {
        List<String> first = result.trace();
        List<String> second = replay.result.trace();
        for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
            if (!lineOf(first, i).equals(lineOf(second, i))) {
                return "the first event to differ was " + lineOf(second, i) + ", in place of " + lineOf(first, i);
            }
        }
        return "the script ended with " + kindOf(replay.failure);
    }

    private static String lineOf(List<String> trace, int index) {
        return index < trace.size() ? "'" + trace.get(index).strip() + "'" : "the end";
    }

    private static String kindOf(@Nullable Throwable failure) {
        return failure == null ? "no failure" : failure.getClass().getName();
    }
}
