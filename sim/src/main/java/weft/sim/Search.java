package weft.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weft.hub.CarriedContext;
import weft.hub.Outcome;
import weft.sim.trace.Steps;

/** Tries the seeds from 1 up, and adds up what they have tested. Thread-safe. */
final class Search {
    private static final int MOST_ESCAPES = 20;

    private final long seeds;
    private final Map<Fault, Long> hits = new EnumMap<>(Fault.class);
    private final Map<String, Long> reached = new TreeMap<>();
    private final Set<String> escapes = new TreeSet<>();
    private final ReadWriteLock sideBySide = new ReentrantReadWriteLock(true);
    private long lastSeedBegun;
    private long faults;
    private long switches;
    private @Nullable Run firstFailure;

    Search(long seeds) {
        this.seeds = seeds;
    }

    /** Runs seeds on every core until one fails. Returns the lowest that does, so the number of cores has no say. */
    Optional<Run> findFailure(Function<Steps, Run> script) throws Exception {
        List<Callable<?>> workers = new ArrayList<>();
        while (workers.size() < Math.min(seeds, Runtime.getRuntime().availableProcessors())) {
            workers.add(CarriedContext.around(Executors.callable(() -> work(script))));
        }
        try (ExecutorService pool = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().name("weft-search").daemon().factory())) {
            try {
                for (Future<?> worker : workers.stream().map(pool::submit).toList()) {
                    worker.get();
                }
            } finally {
                pool.shutdownNow();
            }
        } catch (ExecutionException e) {
            throw Outcome.rethrow(Objects.requireNonNull(e.getCause()));
        }
        synchronized (this) {
            return Optional.ofNullable(firstFailure);
        }
    }

    synchronized void add(Run run) {
        if (run.failure() != null) {
            boolean isFirst = firstFailure == null
                    || run.steps().seed() < firstFailure.steps().seed();
            firstFailure = isFirst ? run : firstFailure;
            return;
        }
        faults += run.faults();
        switches += run.switches();
        run.hits().forEach(kind -> hits.merge(kind, 1L, Long::sum));
        run.reached().forEach((name, held) -> reached.merge(name, held ? 1L : 0L, Long::sum));
        run.result().escapes().stream()
                .takeWhile(_ -> escapes.size() < MOST_ESCAPES)
                .forEach(escapes::add);
    }

    /** For a search in which no seed has failed. Throws if a condition has held in none. */
    synchronized SearchResult conclude() {
        SearchResult result = new SearchResult(
                seeds,
                faults,
                Collections.unmodifiableMap(hits),
                switches,
                Collections.unmodifiableMap(reached),
                List.copyOf(escapes));
        List<String> missed = reached.entrySet().stream()
                .filter(goal -> goal.getValue() == 0)
                .map(goal -> "'" + goal.getKey() + "'")
                .toList();
        if (!missed.isEmpty()) {
            throw new AssertionError(
                    String.join(" and ", missed) + " never held, so the search has not tested that. " + result);
        }
        return result;
    }

    private void work(Function<Steps, Run> script) {
        for (long seed = takeSeed(); seed > 0; seed = takeSeed()) {
            Run run = runUnder(sideBySide.readLock(), script, seed);
            // Two runs can hold each other up at a library's static lock. That says nothing of either.
            add(hasNewEscape(run) ? runUnder(sideBySide.writeLock(), script, seed) : run);
        }
    }

    private static Run runUnder(Lock lock, Function<Steps, Run> script, long seed) {
        lock.lock();
        try {
            return script.apply(Steps.searching(seed));
        } finally {
            lock.unlock();
        }
    }

    private synchronized boolean hasNewEscape(Run run) {
        return !run.wasInterrupted()
                && escapes.size() < MOST_ESCAPES
                && !escapes.containsAll(run.result().escapes());
    }

    /** Returns 0 when there is no more to do. */
    private synchronized long takeSeed() {
        return firstFailure == null
                        && lastSeedBegun < seeds
                        && !Thread.currentThread().isInterrupted()
                ? ++lastSeedBegun
                : 0;
    }
}
