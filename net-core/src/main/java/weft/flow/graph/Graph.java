package weft.flow.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The shape of a flow. A step is a dense int, and can depend only on earlier ones, so there is no cycle.
 *
 * <p>Each step has a <i>source</i>, which stands for the kind of epoch that it runs in. That is {@link #INPUT} for a root
 * epoch. A map has three steps: its split, in the parent; its element, the source of its subepochs; and its gather,
 * in the parent again. A step's source is the innermost of its inputs' sources.
 */
public final class Graph {
    public static final int INPUT = 0;
    public static final int NONE = -1;

    /** One end of an edge. */
    public record Edge(int step, boolean optional) {
        public static Edge required(int step) {
            return new Edge(step, false);
        }
    }

    static final class Step {
        final int source;
        final List<Edge> inputs;
        final List<Edge> outputs = new ArrayList<>();
        String name;
        int limit = Integer.MAX_VALUE;
        boolean ordered;

        /** For an element and a gather, the split of their map. */
        int split = NONE;

        /** For an element, the gather of its map, once that is closed. */
        int gather = NONE;

        Step(String name, int source, List<Edge> inputs) {
            this.name = name;
            this.source = source;
            this.inputs = inputs;
        }
    }

    final List<Step> steps = new ArrayList<>(List.of(new Step("input", INPUT, List.of())));

    public int size() {
        return steps.size();
    }

    public String name(int step) {
        return steps.get(step).name;
    }

    public int source(int step) {
        return steps.get(step).source;
    }

    /** Adds a step, and returns the int that stands for its name from here on. */
    public int add(String name, Edge... inputs) {
        int source = INPUT;
        for (Edge input : inputs) {
            if (steps.get(source(input.step)).gather != NONE) {
                throw new IllegalArgumentException(
                        "'" + name(input.step) + "' is inside an each that has ended. Use the list that each returns");
            }
            if (isWithin(source(input.step), source)) {
                source = source(input.step);
            } else if (!isWithin(source, source(input.step))) {
                throw new IllegalArgumentException(
                        "'" + name(input.step) + "' is in another each than the step that it is joined with");
            }
        }
        return add(new Step(name, source, List.of(inputs)));
    }

    /** Opens a map, and returns its element, which is the step after the split. That says how many subepochs there are: {@link Scheduler#expand}. */
    public int openMap(int split) {
        Step element = new Step("element", size(), List.of());
        element.split = split;
        return add(element);
    }

    /** Returns the gather, which is ready once every subepoch has ended. */
    public int closeMap(int element) {
        Step opened = steps.get(element);
        Step gather = new Step("gather", source(opened.split), List.of(Edge.required(opened.split)));
        gather.split = opened.split;
        opened.gather = size();
        return add(gather);
    }

    public void rename(int step, String name) {
        steps.get(step).name = name;
    }

    /** The step runs in at most so many epochs at once. */
    public void limit(int step, int atOnce) {
        steps.get(step).limit = atOnce;
    }

    /** The step runs in one epoch at a time, in the order of the inputs and then of the elements. */
    public void order(int step) {
        steps.get(step).ordered = true;
    }

    /** The elements on the way from an outer source, which is left out, in to that step. */
    int[] pathDown(int outer, int step) {
        return IntStream.iterate(source(step), source -> source != outer, this::parentOf)
                .sorted()
                .toArray();
    }

    private int parentOf(int element) {
        return source(steps.get(element).split);
    }

    private boolean isWithin(int source, int outer) {
        return source == outer || (source != INPUT && isWithin(parentOf(source), outer));
    }

    private int add(Step step) {
        step.inputs.forEach(input -> steps.get(input.step).outputs.add(new Edge(size(), input.optional)));
        steps.add(step);
        return size() - 1;
    }
}
