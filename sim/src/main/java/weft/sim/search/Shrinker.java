package weft.sim.search;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Cuts a failure's steps down by delta debugging, until none can be left out. */
public final class Shrinker {
    /** For a program that takes seconds to start. What it has by then still fails. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int MOST_RUNS = 2000;
    /** With so few left, every single step and pair is tried too: one step may be needed only to undo another. */
    private static final int FEW = 8;

    private final Function<List<Integer>, Optional<List<Integer>>> replay;
    private final Set<List<Integer>> tried = new HashSet<>();
    private final long start = System.nanoTime();
    private List<Integer> best;

    private Shrinker(List<Integer> steps, Function<List<Integer>, Optional<List<Integer>>> replay) {
        this.best = steps;
        this.replay = replay;
    }

    /** @param replay runs with only the given steps, and if that fails as before, returns those that it came to */
    public static List<Integer> shrink(List<Integer> steps, Function<List<Integer>, Optional<List<Integer>>> replay) {
        Shrinker shrinker = new Shrinker(steps, replay);
        if (!steps.isEmpty() && !shrinker.improves(List.of())) {
            do {
                shrinker.removeChunks();
            } while (shrinker.findsSmallSubset());
        }
        return shrinker.best;
    }

    private void removeChunks() {
        int size = Math.ceilDiv(best.size(), 2);
        while (size > 0 && !isExhausted()) {
            int before = best.size();
            // From the end, since a step cannot change those before it.
            for (int end = best.size(); end > 0 && !isExhausted(); end = Math.min(end - size, best.size())) {
                List<Integer> rest = new ArrayList<>(best);
                rest.subList(Math.max(0, end - size), end).clear();
                improves(rest);
            }
            size = size > 1 ? Math.ceilDiv(Math.min(size, best.size()), 2) : best.size() < before ? 1 : 0;
        }
    }

    private boolean findsSmallSubset() {
        List<Integer> steps = best;
        for (int first = 0; steps.size() <= FEW && first < steps.size(); first++) {
            for (int second = first; second < steps.size(); second++) {
                List<Integer> subset =
                        first == second ? List.of(steps.get(first)) : List.of(steps.get(first), steps.get(second));
                if (subset.size() < steps.size() && improves(subset)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean improves(List<Integer> fewer) {
        Optional<List<Integer>> taken = !isExhausted() && tried.add(fewer) ? replay.apply(fewer) : Optional.empty();
        best = taken.orElse(best);
        return taken.isPresent();
    }

    private boolean isExhausted() {
        return tried.size() >= MOST_RUNS
                || System.nanoTime() - start > PATIENCE.toNanos()
                || Thread.currentThread().isInterrupted();
    }
}
