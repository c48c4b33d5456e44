package weft.bench;

import static weft.bench.Processes.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.LongConsumer;
import weft.Weft;
import weft.flow.Epoch;
import weft.flow.Flow;

/** Keeps 16 epochs in flight, with each step an addition in a tasklet or a virtual thread of its own. It counts steps. */
enum PipelineContestant {
    FLOW("Flow"),
    FUTURES("CompletableFuture on virtual threads");

    private static final int WINDOW = 16;

    private final String label;

    PipelineContestant(String label) {
        this.label = label;
    }

    static void main(String[] args) throws Exception {
        Layers layers = Layers.parse(args[1]);
        Meter meter = Meter.start();
        long expected = wire(layers, 1L, Long::sum).getLast();
        LongConsumer check = result -> {
            require(result == expected, "a result is wrong");
            meter.count(layers.steps());
        };
        if (valueOf(args[0]) == FLOW) {
            Flow<Long, Long> flow = Flow.of(input -> wire(layers, input, (left, right) -> left.join(right, Long::sum))
                    .getLast());
            Weft.run(() -> flow.run(Collections.nCopies(Integer.MAX_VALUE, 1L), WINDOW)
                    .forEach(epoch -> check.accept(((Epoch.Value<Long, Long>) epoch).value())));
        } else {
            for (int i = 0; i < WINDOW; i++) {
                Thread.startVirtualThread(() -> Meter.repeatUncounted(() -> check.accept(withFutures(layers))));
            }
        }
    }

    private static long withFutures(Layers layers) {
        List<CompletableFuture<Long>> steps = wire(
                layers,
                CompletableFuture.completedFuture(1L),
                (left, right) -> left.thenCombineAsync(right, Long::sum, Thread::startVirtualThread));
        steps.subList(steps.size() - layers.width(), steps.size()).forEach(CompletableFuture::join);
        return steps.getLast().join();
    }

    private static <T> List<T> wire(Layers layers, T input, BinaryOperator<T> join) {
        List<T> steps = new ArrayList<>(List.of(input));
        for (int step = 1; step <= layers.steps(); step++) {
            steps.add(join.apply(steps.get(layers.left(step)), steps.get(layers.right(step))));
        }
        return steps;
    }

    @Override
    public String toString() {
        return label;
    }
}
