package weft.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/** Runs contestants in turn, round after round, so that a noisy spell on the machine hits them all. */
final class Contest {
    @Option(names = "--rounds", description = "Runs of each contestant (3).")
    int rounds = 3;

    @Option(names = "--warm-up", description = "Seconds before the measurement (${DEFAULT-VALUE}).")
    int warmUpSeconds;

    @Option(names = "--seconds", description = "Seconds of measurement (5).")
    int seconds = 5;

    Contest(int warmUpSeconds) {
        this.warmUpSeconds = warmUpSeconds;
    }

    /** The rates that one contestant reached, in rising order. */
    record Score(String name, List<Double> rates) {
        double median() {
            return (rates.get(rates.size() / 2) + rates.get((rates.size() - 1) / 2)) / 2;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT, "%-28s%,12.0f  (%,.0f to %,.0f)", name, median(), rates.getFirst(), rates.getLast());
        }
    }

    /**
     * Starts {@code program} on the first core for each contestant, with the arguments: warm-up, seconds, contestant and
     * {@code extra}. The program prints its rate. Returns the scores in the contestants' order, having printed them.
     */
    List<Score> run(String title, Class<?> program, List<? extends Enum<?>> contestants, String... extra)
            throws IOException, InterruptedException {
        Map<Enum<?>, List<Double>> rates = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Enum<?> contestant : contestants) {
                List<String> arguments = new ArrayList<>(List.of("" + warmUpSeconds, "" + seconds, contestant.name()));
                arguments.addAll(List.of(extra));
                double rate = Double.parseDouble(Processes.output(Processes.java(0, program, arguments)));
                System.err.printf(Locale.ROOT, "round %d: %s, %,.0f%n", round, contestant, rate);
                rates.computeIfAbsent(contestant, _ -> new ArrayList<>()).add(rate);
            }
        }
        List<Score> scores = new ArrayList<>();
        rates.forEach((contestant, all) -> scores.add(
                new Score(contestant.toString(), all.stream().sorted().toList())));
        IO.println(title + ": median (range)");
        scores.forEach(score -> IO.println("  " + score));
        return scores;
    }

    static void printRatio(Score ours, Score peer) {
        IO.println(String.format(
                Locale.ROOT, "  %s / %s = %.2fx", ours.name(), peer.name(), ours.median() / peer.median()));
    }
}
