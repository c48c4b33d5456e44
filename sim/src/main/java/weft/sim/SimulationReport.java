package weft.sim;

import java.util.List;
import java.util.stream.Stream;

/** Is suppressed on whatever fails a simulation, so that wherever that is printed, its seed and the end of its trace are too. */
public final class SimulationReport extends Exception {
    private static final long serialVersionUID = 1;
    private static final int LINES_SHOWN = 40;

    private final transient SimulationResult result;

    SimulationReport(SimulationResult result, String replay) {
        super(describe(result, replay), null, false, false);
        this.result = result;
    }

    /** The report on a failure that came out of {@link Simulation#run}. */
    public static SimulationReport of(Throwable failure) {
        return Stream.of(failure.getSuppressed())
                .filter(SimulationReport.class::isInstance)
                .map(SimulationReport.class::cast)
                .reduce((_, later) -> later)
                .orElseThrow(() -> new IllegalArgumentException("It did not come out of a simulation", failure));
    }

    /** How the run went, up to its failure. */
    public SimulationResult result() {
        return result;
    }

    private static String describe(SimulationResult result, String replay) {
        List<String> trace = result.trace();
        return result + "\nTo run it again: " + replay + "\n"
                + (trace.size() > LINES_SHOWN ? "         ...\n" : "")
                + String.join("\n", trace.subList(Math.max(0, trace.size() - LINES_SHOWN), trace.size()));
    }
}
