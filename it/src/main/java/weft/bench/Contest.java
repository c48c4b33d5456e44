package weft.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    private final List<String> jvmFlags;

    Contest(int warmUp, int rounds, String... jvmFlags) {
        this.jvmFlags = List.of(jvmFlags);
        this.warmUp = warmUp;
        this.rounds = rounds;
    }

    /** A contestant's rate in each round. */
    record Score(String name, List<Double> rates) {
        double median() {
            return quantile(rates, 0.5);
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
        List<Score> scores = contestants.stream()
                .map(each -> new Score(each.toString(), new ArrayList<>()))
                .toList();
        List<Process> processes = new ArrayList<>();
        try {
            for (int round = -warmUp; round < rounds; round++) {
                System.err.print(round < 0 ? '-' : '+');
                double[] rates = new double[contestants.size()];
                for (int turn = 0; turn < Meter.TURNS_A_SECOND * rates.length; turn++) {
                    int i = turn % rates.length;
                    if (i == processes.size()) {
                        processes.add(Processes.java(
                                jvmFlags, program, contestants.get(i).name(), extra));
                    }
                    rates[i] += takeTurn(processes.get(i)) / Meter.TURNS_A_SECOND;
                }
                for (int i = 0; i < rates.length && round >= 0; i++) {
                    scores.get(i).rates().add(rates[i]);
                }
            }
        } finally {
            System.err.println();
            processes.forEach(Process::destroyForcibly);
        }
        IO.println(title + ": median (quartiles)");
        scores.forEach(score -> print(score.name(), "%,.0f", score.rates()));
        return scores;
    }

    /** Like {@link #run}, and prints how the first contestant compares with each other one. */
    void compare(String title, Class<?> program, List<? extends Enum<?>> contestants, String... extra)
            throws IOException, InterruptedException {
        List<Score> scores = run(title, program, contestants, extra);
        scores.stream().skip(1).forEach(peer -> printRatio(scores.getFirst(), peer));
    }

    static void printRatio(Score ours, Score peer) {
        List<Double> ratios = IntStream.range(0, ours.rates().size())
                .mapToObj(round -> ours.rates().get(round) / peer.rates().get(round))
                .toList();
        print(ours.name() + " / " + peer.name(), "%.2fx", ratios);
    }

    private static double takeTurn(Process process) throws IOException, InterruptedException {
        Processes.signal(process, "CONT");
        process.outputWriter().append('\n').flush();
        String rate = process.inputReader().readLine();
        if (rate == null) {
            throw new IOException("a contestant failed");
        }
        Processes.signal(process, "STOP");
        return Double.parseDouble(rate);
    }

    private static void print(String label, String format, List<Double> values) {
        List<String> figures = Stream.of(0.5, 0.25, 0.75)
                .map(share -> String.format(Locale.ROOT, format, quantile(values, share)))
                .toList();
        IO.println("  %-58s%12s  (%s to %s)".formatted(label, figures.get(0), figures.get(1), figures.get(2)));
    }

    private static double quantile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) Math.round(share * (values.size() - 1)));
    }
}
