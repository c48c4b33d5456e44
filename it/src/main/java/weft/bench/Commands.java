package weft.bench;

import static weft.bench.Processes.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times whole processes, from start to exit. Each writes to a file, which is checked. */
record Commands(Path folder, Chart chart) {
    static final String CURL = "curl -s -Z --parallel-max 64 --parallel-immediate --no-progress-meter --noproxy * ";

    /** One run, which returns its seconds. */
    record Entrant(String name, Callable<Double> run) {}

    Path list() {
        return folder.resolve("list");
    }

    Path out() {
        return folder.resolve("out");
    }

    void writeList(int rows, IntFunction<String> url) throws IOException {
        Files.write(list(), IntStream.rangeClosed(1, rows).mapToObj(url).toList());
    }

    /** {@code weft fetch} on the list. The options have spaces between them. */
    String weft(String options) {
        return System.getProperty("weft.launcher") + " fetch -q --proxy= -i " + list() + " " + options;
    }

    /** Has the launcher build, and make its cache. */
    void prepare() throws IOException, InterruptedException {
        time("0,1", System.getProperty("weft.launcher") + " --help");
    }

    /** Runs {@code weft fetch} on the first core. Each row must get that body. */
    double fetch(String options, int rows, String body) throws IOException, InterruptedException {
        double seconds = time("0", weft(options));
        requireRecords(rows, ListBenchmark.sha256(body));
        return seconds;
    }

    void requireRecords(int rows, String text) throws IOException {
        try (Stream<String> records = Files.lines(out())) {
            require(records.filter(line -> line.contains(text)).count() == rows, "weft missed bodies");
        }
    }

    /** Runs a command on the first core that writes so many bytes of bodies. */
    double bodies(String command, long bytes) throws IOException, InterruptedException {
        double seconds = time("0", command);
        require(Files.size(out()) == bytes, "bodies are missing: " + command);
        return seconds;
    }

    double time(String cores, String command) throws IOException, InterruptedException {
        Files.deleteIfExists(out());
        ProcessBuilder process = new ProcessBuilder(
                        ("taskset -c " + cores + " " + command).strip().split(" +"))
                .redirectOutput(out().toFile());
        long start = System.nanoTime();
        Processes.await(Processes.start(process));
        return (System.nanoTime() - start) / 1e9;
    }

    /** They take turns, and only times from the same round are divided. Returns how much faster the first is than each. */
    List<Double> race(String work, int rounds, Entrant... entrants) throws Exception {
        List<List<Double>> times =
                Stream.of(entrants).<List<Double>>map(_ -> new ArrayList<>()).toList();
        for (int turn = 0; turn < rounds * entrants.length; turn++) {
            times.get(turn % entrants.length).add(entrants[turn % entrants.length].run.call());
        }
        IO.println(work + ": the median of " + rounds + " (range)");
        List<Double> ratios = new ArrayList<>();
        for (int i = 0; i < entrants.length; i++) {
            List<Double> own = times.get(i);
            List<Double> beside = IntStream.range(0, rounds)
                    .mapToObj(round -> own.get(round) / times.getFirst().get(round))
                    .toList();
            ratios.add(Contest.quantile(beside, 0.5));
            IO.println("  %-42s%s%s"
                    .formatted(
                            entrants[i].name,
                            spread("%.3f", " s", own),
                            i == 0 ? "" : "   the first is " + spread("%.2f", "x", beside)));
        }
        return ratios;
    }

    /** A race of Weft and its peers, which goes on the chart. */
    void raceAndDraw(String work, int rounds, Entrant... entrants) throws Exception {
        List<Double> ratios = race(work, rounds, entrants);
        for (int i = 1; i < entrants.length; i++) {
            chart.add("weft fetch, " + work, entrants[i].name, ratios.get(i));
        }
    }

    private static String spread(String format, String unit, List<Double> values) {
        return String.format(
                Locale.ROOT,
                format + unit + " (" + format + " to " + format + ")",
                Contest.quantile(values, 0.5),
                Collections.min(values),
                Collections.max(values));
    }
}
