package weft.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Gives contestants the first core in short turns, and stops the others meanwhile. A round adds up to a second each. A shared
 * machine's speed can double from one second to the next, so only rates from the same round are compared.
 */
final class Contest {
    @Option(names = "--warm-up", description = "Rounds before the measurement (${DEFAULT-VALUE}).")
    int warmUp;

    @Option(names = "--rounds", description = "Rounds measured (${DEFAULT-VALUE}).")
    int rounds;

    @Option(
            names = "--before",
            description = "Also run the first contestant on the jars of another build, in this folder.")
    @Nullable
    Path before;

    /** It must be far longer than one unit of work. */
    int turnMillis = 200;

    private final List<String> jvmFlags;

    Contest(int warmUp, int rounds, String... jvmFlags) {
        this.jvmFlags = List.of(jvmFlags);
        this.warmUp = warmUp;
        this.rounds = rounds;
    }

    /** A contestant's rate in each round, its p99 latency in each turn, and its megabytes at the end. */
    record Score(String name, List<Double> rates, List<Double> p99s, double liveHeap, double resident) {
        double median() {
            return quantile(rates, 0.5);
        }

        double p99Millis() {
            return quantile(p99s, 0.5);
        }

        List<Double> ratiosTo(Score peer) {
            return IntStream.range(0, rates.size())
                    .mapToObj(round -> rates.get(round) / peer.rates.get(round))
                    .toList();
        }
    }

    /**
     * Starts {@code program}, which uses a {@link Meter}, with each contestant's name and then {@code extra} as its
     * arguments. Prints the scores, and returns them in the contestants' order.
     */
    List<Score> run(String title, Class<?> program, List<? extends Enum<?>> contestants, String... extra)
            throws IOException, InterruptedException {
        if (rounds < 1 || warmUp < 0) {
            throw new IOException("--rounds must be at least 1, and --warm-up at least 0");
        }
        List<Runner> runners = new ArrayList<>();
        List<Score> scores = new ArrayList<>();
        try {
            for (Enum<?> each : contestants) {
                runners.add(new Runner(each.toString(), Processes.java(jvmFlags, program, each.name(), extra)));
                runners.getLast().ask(String.valueOf(Math.max(turnMillis, warmUp * 500)));
            }
            if (before != null) {
                List<String> older = new ArrayList<>(jvmFlags);
                older.addAll(List.of("-cp", before + "/*:" + System.getProperty("java.class.path")));
                runners.add(new Runner(
                        "the same before",
                        Processes.java(older, program, contestants.getFirst().name(), extra)));
                runners.getLast().ask(String.valueOf(Math.max(turnMillis, warmUp * 500)));
            }
            // Most of the warm-up was one long turn, so that connections open without a pause.
            for (int round = -warmUp / 4; round < rounds; round++) {
                System.err.print(round < 0 ? '-' : '+');
                playRound(runners, round >= 0);
            }
            for (Runner runner : runners) {
                double[] memory = runner.ask("");
                scores.add(new Score(runner.name, runner.rates, runner.p99s, memory[0], memory[1]));
            }
        } finally {
            System.err.println();
            runners.forEach(runner -> runner.process.destroyForcibly());
        }
        IO.println(title + ": median (quartiles)");
        scores.forEach(score -> print(score.name(), "%,.0f", score.rates()));
        if (before != null) {
            printRatio(scores.getFirst(), scores.removeLast());
        }
        return scores;
    }

    /** Like {@link #run}, and prints how the first contestant compares with each other one. */
    List<Score> compare(String title, Class<?> program, List<? extends Enum<?>> contestants, String... extra)
            throws IOException, InterruptedException {
        List<Score> scores = run(title, program, contestants, extra);
        scores.stream().skip(1).forEach(peer -> printRatio(scores.getFirst(), peer));
        return scores;
    }

    static void printRatio(Score ours, Score peer) {
        print(ours.name() + " / " + peer.name(), "%.2fx", ours.ratiosTo(peer));
    }

    static double quantile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) Math.round(share * (values.size() - 1)));
    }

    private void playRound(List<Runner> runners, boolean measured) throws IOException, InterruptedException {
        int turns = 1000 / turnMillis;
        double[] rates = new double[runners.size()];
        for (int turn = 0; turn < turns * rates.length; turn++) {
            int i = turn % rates.length;
            double[] reading = runners.get(i).ask(String.valueOf(turnMillis));
            rates[i] += reading[0] / turns;
            if (measured) {
                runners.get(i).p99s.add(reading[1]);
            }
        }
        for (int i = 0; i < rates.length && measured; i++) {
            runners.get(i).rates.add(rates[i]);
        }
    }

    static void print(String label, String format, List<Double> values) {
        List<String> figures = Stream.of(0.5, 0.25, 0.75)
                .map(share -> String.format(Locale.ROOT, format, quantile(values, share)))
                .toList();
        IO.println("  %-58s%12s  (%s to %s)".formatted(label, figures.get(0), figures.get(1), figures.get(2)));
    }

    private record Runner(String name, Process process, List<Double> rates, List<Double> p99s) {
        Runner(String name, Process process) {
            this(name, process, new ArrayList<>(), new ArrayList<>());
        }

        double[] ask(String line) throws IOException, InterruptedException {
            Processes.signal(process, "CONT");
            process.outputWriter().append(line).append('\n').flush();
            String answer = process.inputReader().readLine();
            if (answer == null) {
                throw new IOException(name + " failed");
            }
            Processes.signal(process, "STOP");
            return Stream.of(answer.split(" ")).mapToDouble(Double::parseDouble).toArray();
        }
    }
}
