package weft.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import weft.bench.SearchRun.Find;
import weft.bench.bugs.Bug;
import weft.bench.released.ReleasedBug;

@Command(name = "search", description = "Seeds and seconds to each known bug, beside plain seeds and Fray.")
final class SearchBenchmark implements Callable<Integer> {
    private static final String ROW = "%-20s%-25s%-25s%s";

    @Option(
            names = "--starts",
            description = "JVMs for each tool and bug, of which the median is shown (${DEFAULT-VALUE}).")
    int starts = 3;

    @Option(names = "--seconds", description = "When to give up on a JVM (${DEFAULT-VALUE}).")
    int seconds = 15;

    @Option(names = "--bugs", description = "Only those whose names contain this pattern.")
    Pattern bugs = Pattern.compile("");

    @Option(names = "--fray-scheduler", description = "pos, pct, random, surw or fest (${DEFAULT-VALUE}).")
    String frayScheduler = "pos";

    /** The bugs that both tools have found. */
    private final List<Duel> duels = new ArrayList<>();

    private record Duel(Find explore, Find fray) {}

    @Override
    public Integer call() throws Exception {
        Processes.require(starts >= 1 && seconds >= 1, "--starts and --seconds must be at least 1");
        IO.println(
                "The run that failed, and the seconds: of searching, from the JVM's start to the failure, and to its end");
        IO.println(ROW.formatted("Bug", "explore", "Plain seeds", "Fray"));
        for (Bug bug : Bug.values()) {
            // Both tools switch at plain fields in a project's own code, and at none in a library's.
            race("classic", bug, bug.plainProgram(), List.of(), "--memory");
        }
        for (ReleasedBug bug : ReleasedBug.values()) {
            race("released", bug, bug.plainProgram(), List.of(bug.brokenJar()));
        }
        if (!duels.isEmpty()) {
            IO.println("explore / Fray: median (quartiles) of " + duels.size() + " bugs");
            printRatio("From the first run to the failure", Find::searching);
            printRatio("From the JVM's start to the failure", Find::toFailure);
            printRatio("The whole process, in which only explore shrinks", Find::toEnd);
        }
        return 0;
    }

    private void printRatio(String label, ToDoubleFunction<Find> figure) {
        Contest.print(
                label,
                "%.2fx",
                duels.stream()
                        .map(duel -> figure.applyAsDouble(duel.explore) / figure.applyAsDouble(duel.fray))
                        .toList());
    }

    private void race(String kind, Enum<?> bug, Optional<Class<?>> program, List<Path> jars, String... frayOptions)
            throws Exception {
        if (!bugs.matcher(bug.name()).find()) {
            return;
        }
        Find explore = median(() -> SearchRun.weft(SearchContestant.EXPLORE, kind, bug, seconds));
        // Plain seeds always fail at the same one, and are in no ratio, so one start will do.
        Find plain = SearchRun.weft(SearchContestant.PLAIN, kind, bug, seconds);
        Find fray = program.isPresent() && SearchRun.hasFray()
                ? median(() -> SearchRun.fray(program.get(), jars, frayScheduler, seconds, frayOptions))
                : null;
        if (explore.found() && fray != null && fray.found()) {
            duels.add(new Duel(explore, fray));
        }
        IO.println(ROW.formatted(bug, explore, plain, fray == null ? "-" : fray));
    }

    private Find median(Callable<Find> start) throws Exception {
        List<Find> finds = new ArrayList<>();
        while (finds.size() < starts) {
            finds.add(start.call());
        }
        finds.sort(Comparator.comparingDouble(Find::toFailure));
        return finds.get(starts / 2);
    }
}
