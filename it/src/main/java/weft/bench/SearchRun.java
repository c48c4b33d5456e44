package weft.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One new JVM that looks for one bug, on every core. Its output is timed from outside, so that both tools have the same clock. */
final class SearchRun {
    /** What scripts/link-fray made. */
    private static final Path FRAY = Path.of(System.getProperty("weft.fray", "target/fray"));

    /** Seconds from the JVM's start. Those to the failure are infinite if there was none. */
    record Find(int runs, double toFirstRun, double toFailure, double toEnd) {
        double searching() {
            return toFailure - toFirstRun;
        }

        boolean found() {
            return Double.isFinite(toFailure);
        }

        @Override
        public String toString() {
            return found()
                    ? String.format(Locale.ROOT, "%4d %5.2f %5.2f %5.2f", runs, searching(), toFailure, toEnd)
                    : String.format(Locale.ROOT, "none in %d, %.1f s", runs, toEnd);
        }
    }

    /** A number that the JVM printed, and when. */
    private record Mark(int number, double seconds) {}

    private record Line(String text, double seconds) {}

    private final List<Line> lines = new ArrayList<>();
    private final double toEnd;
    private final boolean timedOut;

    private SearchRun(List<String> command, int seconds) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS).execute(process.toHandle()::destroyForcibly);
        try (BufferedReader output = process.inputReader()) {
            output.lines().forEach(text -> lines.add(new Line(text, (System.nanoTime() - start) / 1e9)));
        }
        process.waitFor();
        toEnd = (System.nanoTime() - start) / 1e9;
        timedOut = toEnd >= seconds;
    }

    static Find weft(SearchContestant contestant, String kind, Enum<?> bug, int seconds)
            throws IOException, InterruptedException {
        SearchRun run = new SearchRun(
                Processes.javaCommand(SearchContestant.class.getName(), contestant.name(), kind, bug.name()), seconds);
        Optional<Mark> failed = run.marks("Failed at seed (\\d+)").findFirst();
        List<Mark> begun = run.marks("Running seed (\\d+)").toList();
        if (failed.isEmpty()) {
            return run.nothingIn(begun);
        }
        // A seed runs a second time as soon as it is known to fail, to be confirmed or shrunk.
        Mark again = begun.stream()
                .filter(mark -> mark.number() == failed.get().number())
                .toList()
                .get(1);
        return new Find(again.number(), begun.getFirst().seconds(), again.seconds(), run.toEnd);
    }

    static boolean hasFray() {
        return Files.exists(FRAY.resolve("jdk/bin/java"));
    }

    static Find fray(Class<?> program, List<Path> jars, String scheduler, int seconds, String... options)
            throws IOException, InterruptedException {
        String classes = Stream.concat(
                        jars.stream().map(Path::toString),
                        Stream.of(System.getProperty("java.class.path").split(":")))
                .collect(Collectors.joining(":"));
        List<String> command = new ArrayList<>(List.of(
                FRAY + "/jdk/bin/java",
                "--class-path=" + FRAY + "/lib/*",
                "-agentpath:" + FRAY + "/libjvmti.so",
                "-javaagent:" + FRAY + "/lib/fray-instrumentation-agent.jar",
                "org.pastalab.fray.core.MainKt",
                "--classpath=" + classes,
                "--clazz=" + program.getName(),
                "--method=main",
                "--output=" + FRAY + "/report",
                "--iter=" + SearchContestant.SEEDS,
                "--scheduler=" + scheduler,
                // Neither default helps it to find these bugs, and both take time.
                "--no-reset-class-loader",
                "--timeline-coverage=none"));
        command.addAll(List.of(options));
        SearchRun run = new SearchRun(command, seconds);
        List<Mark> begun = run.marks("(?:Iterations|Total iter): (\\d+)").toList();
        return run.marks("Error found at iter: (\\d+)")
                .findFirst()
                .map(failed -> new Find(failed.number() + 1, begun.getFirst().seconds(), failed.seconds(), run.toEnd))
                .orElseGet(() -> run.nothingIn(begun));
    }

    private Stream<Mark> marks(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return lines.stream()
                .flatMap(line -> pattern.matcher(line.text())
                        .results()
                        .map(match -> new Mark(Integer.parseInt(match.group(1)), line.seconds())));
    }

    /** A JVM that broke down must not count as a miss. */
    private Find nothingIn(List<Mark> begun) {
        int runs = begun.stream().mapToInt(Mark::number).max().orElse(0);
        Processes.require(
                timedOut || runs == SearchContestant.SEEDS,
                "a search ended early:\n" + lines.stream().map(Line::text).collect(Collectors.joining("\n")));
        return new Find(runs, 0, Double.POSITIVE_INFINITY, toEnd);
    }
}
