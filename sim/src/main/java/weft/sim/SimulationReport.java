package weft.sim;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.report.Pages;
import weft.sim.report.Story;
import weft.sim.report.Timeline;
import weft.sim.trace.Event;
import weft.sim.trace.Steps;

/** Is suppressed on whatever fails a simulation, so that wherever that is printed, so is what led to it, and how to run it again. */
public final class SimulationReport extends Exception {
    private static final long serialVersionUID = 1;

    private final transient SimulationResult result;
    private final transient Steps steps;
    private final transient @Nullable Path page;

    private SimulationReport(String text, SimulationResult result, Steps steps, @Nullable Path page) {
        super(text, null, false, false);
        this.result = result;
        this.steps = steps;
        this.page = page;
    }

    /** The report on a failure that came out of a simulation. */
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

    /** How many drawn faults and forced switches the run has. After a search, those are the ones that the failure needs. */
    public int steps() {
        return steps.taken().size();
    }

    /** What {@link Simulation#replay} takes. A failure of {@link Simulation#run} has none, since its seed replays it. */
    public String token() {
        if (!steps.isSearch()) {
            throw new IllegalStateException("Only a search gives a token. Run seed " + steps.seed() + " again");
        }
        return steps.token();
    }

    /** The HTML page that shows the run. Only a search or a replay writes one. */
    public Optional<Path> page() {
        return Optional.ofNullable(page);
    }

    /** Suppresses a report on the run's failure, and returns that. */
    static Throwable attach(Run run, SimulationResult result, String remark, String command) {
        Throwable failure = Objects.requireNonNull(run.failure());
        List<Event> events = Story.endingIn(failure, run.events());
        List<String> lines = new ArrayList<>();
        lines.add(result + remark);
        lines.add("To run it again: " + command);
        if (!run.leftovers().isEmpty()) {
            lines.add("The run began without what other code had put in " + String.join(", ", run.leftovers())
                    + ". If it needs that, set it up in a @BeforeEach.");
        }
        Path page = null;
        if (run.steps().isSearch()) {
            try {
                String title = "Seed " + result.seed() + " fails with "
                        + failure.getClass().getSimpleName();
                page = Pages.store(result.seed(), Timeline.html(title, command, events));
                lines.add("To see it: " + page.toUri());
            } catch (IOException e) {
                lines.add("Its page could not be written: " + e);
            }
        }
        lines.addAll(Story.of(events));
        SimulationReport report = new SimulationReport(String.join("\n", lines), result, run.steps(), page);
        failure.addSuppressed(report);
        if (failure.getSuppressed().length > 0) {
            return failure;
        }
        AssertionError wrapper = new AssertionError(failure.toString(), failure); // A StackOverflowError takes none.
        wrapper.addSuppressed(report);
        return run.steps().isSearch() ? wrapper : failure;
    }
}
