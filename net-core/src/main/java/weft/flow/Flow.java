package weft.flow;

import java.util.function.Function;
import weft.Generator;
import weft.flow.graph.Graph;

/**
 * A graph of blocking steps. Each input is an {@link Epoch}, in which a step runs once its inputs are decided.
 *
 * {@snippet :
 * Flow<String, Integer> sizes = Flow.of(url -> url.then(http::get).limit(8).then(page -> page.bytes().length));
 * try (Generator<Epoch<String, Integer>> epochs = sizes.run(urls, 64)) {
 *     epochs.forEach(IO::println);
 * }
 * }
 *
 * @param <I> the input
 * @param <O> the output
 */
public final class Flow<I, O> {
    private final Wiring wiring;
    private final int output;

    private Flow(Wiring wiring, int output) {
        this.wiring = wiring;
        this.output = output;
    }

    /** {@code wire} is called once, now. It gets the input's node, and returns the output's. Every step that it makes will run. */
    public static <I, O> Flow<I, O> of(Function<Node<I>, Node<O>> wire) {
        Wiring wiring = new Wiring();
        int output = wiring.own(wire.apply(new Node<>(wiring, Graph.INPUT)));
        wiring.finish();
        if (wiring.graph.source(output) != Graph.INPUT) {
            throw new IllegalArgumentException("A flow's output cannot be a node inside an each");
        }
        return new Flow<>(wiring, output);
    }

    /**
     * Yields each epoch as it ends. To close the generator kills those in flight. A flow can be run many times, and each
     * run has limits of its own.
     *
     * @param inputs read lazily, and never null. What they throw reaches the loop after the epochs before it
     * @param window how many epochs may have begun, and not yet been handed to the loop
     */
    public Generator<Epoch<I, O>> run(Iterable<? extends I> inputs, int window) {
        if (window < 1) {
            throw new IllegalArgumentException("A flow's window must be at least 1, not " + window);
        }
        return Generator.of(out -> new FlowRun<I, O>(wiring, output).run(inputs, window, out));
    }
}
