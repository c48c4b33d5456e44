package weft.flow;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import weft.flow.graph.Graph;

/** A graph, and what each of its steps computes. */
final class Wiring {
    /** What a step does. Its inputs are steps. */
    sealed interface Work {}

    /** The user's code, which runs in a tasklet. The second argument of one with a single input is the same as the first. */
    record Call(int first, int second, Node.Joiner<Object, Object, Object> code, boolean splits) implements Work {}

    record Wrap(int input) implements Work {}

    record Gather(int split, int result) implements Work {}

    final Graph graph = new Graph();
    private final Map<Integer, Work> work = new HashMap<>();
    private boolean built;

    int add(String kind, Work does, Graph.Edge... inputs) {
        checkOpen();
        return define(graph.add(kind + " #" + graph.size(), inputs), does);
    }

    int define(int step, Work does) {
        work.put(step, does);
        return step;
    }

    Work workOf(int step) {
        return Objects.requireNonNull(work.get(step));
    }

    void finish() {
        built = true;
    }

    void checkOpen() {
        if (built) {
            throw new IllegalStateException("This flow has been built, and its nodes can no longer be wired");
        }
    }

    /** Returns the node's step. */
    int own(Node<?> node) {
        Objects.requireNonNull(node, "A flow is wired of nodes, and null is none");
        if (!equals(node.wiring)) {
            throw new IllegalArgumentException("That node belongs to another flow");
        }
        return node.step;
    }
}
