package weft.sim.search;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import weft.sim.trace.Steps;

/**
 * Cuts a failure's steps down by delta debugging, until none can be left out, also in a few variants of the seed. If many are left, as when
 * threads have gone in lockstep, it looks for the same failure in later seeds.
 */
public final class Shrinker {
    /** For a program that takes seconds to start. What is left by then still fails. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final int MOST_RUNS = 3000;
    private static final int FEW_STEPS = 3;
    private static final int MOST_STEPS_FOR_VARIANTS = 16;

    private record Trial(long seed, int variant, List<Integer> ids) {}

    private final Predicate<Steps> fails;
    private final Set<Trial> tried = new HashSet<>();
    private final long start = System.nanoTime();
    private int laterSeeds;
    private Steps best;

    private Shrinker(Steps failed, Predicate<Steps> fails) {
        this.best = failed;
        this.fails = fails;
    }

    /**
     * Returns the steps of the smallest run that it has seen fail.
     *
     * @param fails runs the script with those steps, and tells whether it has failed as before
     */
    public static Steps shrink(Steps failed, Predicate<Steps> fails) {
        Shrinker shrinker = new Shrinker(failed, fails);
        Steps smallest = shrinker.minimise(failed);
        for (long seed = failed.seed() + 1; smallest.taken().size() > FEW_STEPS && !shrinker.isExhausted(); seed++) {
            Steps later = Steps.searching(seed);
            shrinker.laterSeeds++;
            if (fails.test(later)
                    && shrinker.minimise(later).taken().size()
                            < smallest.taken().size()) {
                smallest = shrinker.best;
            }
        }
        return smallest;
    }

    private Steps minimise(Steps failed) {
        best = failed;
        if (count() > 0 && !improves(List.of(), failed.variant())) {
            do {
                removeChunks();
            } while (improvesInAVariant());
        }
        return best;
    }

    private void removeChunks() {
        int size = Math.ceilDiv(count(), 2);
        while (size > 0 && !isExhausted()) {
            int before = count();
            // From the end, since a step cannot change those before it.
            for (int end = count(); end > 0 && !isExhausted(); end = Math.min(end - size, count())) {
                improves(without(Math.max(0, end - size), end), best.variant());
            }
            size = size > 1 ? Math.ceilDiv(Math.min(size, count()), 2) : count() < before ? 1 : 0;
        }
    }

    private boolean improvesInAVariant() {
        for (int variant = 0;
                variant <= Steps.VARIANTS && count() > 1 && count() <= MOST_STEPS_FOR_VARIANTS;
                variant++) {
            for (int i = 0; i < count(); i++) {
                if (improves(List.of(best.taken().get(i)), variant) || improves(without(i, i + 1), variant)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean improves(List<Integer> fewer, int variant) {
        Steps trial = best.only(fewer, variant);
        boolean improves = !isExhausted() && tried.add(new Trial(best.seed(), variant, fewer)) && fails.test(trial);
        best = improves ? trial : best;
        return improves;
    }

    private List<Integer> without(int from, int to) {
        List<Integer> rest = new ArrayList<>(best.taken());
        rest.subList(from, to).clear();
        return rest;
    }

    private int count() {
        return best.taken().size();
    }

    private boolean isExhausted() {
        return laterSeeds + tried.size() >= MOST_RUNS
                || System.nanoTime() - start > PATIENCE.toNanos()
                || Thread.currentThread().isInterrupted();
    }
}
