package weft.bench;

import static java.util.Objects.requireNonNull;
import static weft.bench.Processes.require;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntSupplier;
import weft.flow.graph.Graph;
import weft.flow.graph.Graph.Edge;
import weft.flow.graph.Scheduler;

/** Keeps 16 epochs in flight, with every step done as soon as it is ready. It counts steps. */
enum SchedulerContestant {
    WEFT("Weft's scheduler"),
    SETS("By name, with a set of what each step awaits"),
    COUNTS("By name, with a count of it");

    private static final int WINDOW = 16;

    private final String label;

    SchedulerContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) {
        Layers layers = Layers.parse(args[1]);
        SchedulerContestant contestant = valueOf(args[0]);
        IntSupplier round = contestant == WEFT ? dense(layers) : new ByName(layers, contestant == SETS)::round;
        Meter meter = Meter.start();
        Meter.repeatUncounted(() -> {
            require(round.getAsInt() == WINDOW * layers.steps(), "steps were lost");
            meter.count(WINDOW * layers.steps());
        });
    }

    private static IntSupplier dense(Layers layers) {
        Graph graph = new Graph();
        for (int step = 1; step <= layers.steps(); step++) {
            graph.add("step" + step, Edge.required(layers.left(step)), Edge.required(layers.right(step)));
        }
        Scheduler scheduler = new Scheduler(graph);
        return () -> {
            int steps = 0;
            for (int i = 0; i < WINDOW; i++) {
                scheduler.start();
            }
            for (long job = scheduler.nextReady(); job != Scheduler.NONE; job = scheduler.nextReady(), steps++) {
                scheduler.done(job, true);
            }
            for (int i = 0; i < WINDOW; i++) {
                require(scheduler.nextEnded() != Scheduler.NONE, "an epoch did not end");
            }
            return steps;
        };
    }

    /** The obvious scheduler, in two forms. It has no skips, limits or maps. */
    private static final class ByName {
        record Job(long epoch, String step) {}

        final Map<String, Set<String>> inputs = new HashMap<>();
        final Map<String, List<String>> outputs = new HashMap<>();
        final Map<Long, Map<String, Set<String>>> awaited = new HashMap<>();
        final Map<Long, Map<String, Integer>> counts = new HashMap<>();
        final Queue<Job> ready = new ArrayDeque<>();
        final boolean withSets;
        long lastEpoch;

        ByName(Layers layers, boolean withSets) {
            this.withSets = withSets;
            for (int step = 1; step <= layers.steps(); step++) {
                inputs.put(name(step), new HashSet<>(List.of(name(layers.left(step)), name(layers.right(step)))));
            }
            inputs.forEach((step, needs) -> needs.forEach(need ->
                    outputs.computeIfAbsent(need, _ -> new ArrayList<>()).add(step)));
        }

        static String name(int step) {
            return ("step" + step).intern();
        }

        int round() {
            int steps = 0;
            for (int i = 0; i < WINDOW; i++) {
                start(++lastEpoch);
            }
            for (; !ready.isEmpty(); steps++) {
                done(ready.remove());
            }
            return steps;
        }

        void start(long epoch) {
            if (withSets) {
                awaited.put(epoch, copy(HashSet::new));
            } else {
                counts.put(epoch, copy(Set::size));
            }
            done(new Job(epoch, "step0"));
        }

        <T> Map<String, T> copy(Function<Set<String>, T> state) {
            Map<String, T> copy = new HashMap<>();
            inputs.forEach((step, needs) -> copy.put(step, state.apply(needs)));
            return copy;
        }

        void done(Job job) {
            Map<Long, ? extends Map<String, ?>> epochs = withSets ? awaited : counts;
            Map<String, ?> undone = requireNonNull(epochs.get(job.epoch));
            for (String next : outputs.getOrDefault(job.step, List.of())) {
                if (resolve(job, next)) {
                    ready.add(new Job(job.epoch, next));
                }
            }
            undone.remove(job.step);
            if (undone.isEmpty()) {
                epochs.remove(job.epoch);
            }
        }

        boolean resolve(Job job, String next) {
            if (!withSets) {
                return requireNonNull(counts.get(job.epoch)).merge(next, -1, Integer::sum) == 0;
            }
            Set<String> needs =
                    requireNonNull(requireNonNull(awaited.get(job.epoch)).get(next));
            needs.remove(job.step);
            return needs.isEmpty();
        }
    }

    @Override
    public String toString() {
        return label;
    }
}
