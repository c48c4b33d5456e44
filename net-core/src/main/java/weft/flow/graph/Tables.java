package weft.flow.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A graph as the scheduler reads it: in arrays, by step. */
final class Tables {
    /** An edge into a map. {@code path} has the elements on the way from the source of {@code from} to {@code to}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record SideEdge(int from, int to, boolean optional, int[] path) {}

    static final int OPTIONAL = 1;
    static final int TO_SPECIAL = 2;

    /** How many inputs each step waits for. */
    final int[] inputCounts;

    /** The edges within an epoch, packed: the target times 4, and the two bits above. */
    final int[][] edges;

    final SideEdge[][] sideEdgesFrom;

    /** By source: the side edges that end in its epochs. */
    final SideEdge[][] sideEdgesInto;

    /** By source: how many steps its epochs have. */
    final int[] stepCounts;

    /** For a split and a gather, their map's element. */
    final int[] elements;

    /** By element. */
    final int[] gathers;

    /** Whether a step is in a map's way or has a limit, an order or a side edge. Most have none, and take the fast path. */
    final boolean[] special;

    Tables(Graph graph) {
        List<Graph.Step> steps = graph.steps;
        int size = steps.size();
        inputCounts = steps.stream().mapToInt(step -> step.inputs.size()).toArray();
        gathers = steps.stream().mapToInt(step -> step.gather).toArray();
        edges = new int[size][];
        stepCounts = new int[size];
        elements = new int[size];
        special = new boolean[size];
        for (int id = 0; id < size; id++) {
            special[id] = isSpecial(steps.get(id), graph);
        }
        List<SideEdge> sideEdges = new ArrayList<>();
        for (int id = 0; id < size; id++) {
            Graph.Step step = steps.get(id);
            stepCounts[step.source]++;
            edges[id] = step.outputs.stream()
                    .filter(edge -> graph.source(edge.step()) == step.source)
                    .mapToInt(edge -> 4 * edge.step()
                            + (edge.optional() ? OPTIONAL : 0)
                            + (special[edge.step()] ? TO_SPECIAL : 0))
                    .toArray();
            for (Graph.Edge edge : step.outputs) {
                if (graph.source(edge.step()) != step.source) {
                    sideEdges.add(
                            new SideEdge(id, edge.step(), edge.optional(), graph.pathDown(step.source, edge.step())));
                }
            }
            if (step.gather != Graph.NONE) {
                elements[step.split] = id;
                elements[step.gather] = id;
            }
        }
        sideEdgesFrom = grouped(sideEdges, SideEdge::from, size);
        sideEdgesInto = grouped(sideEdges, edge -> graph.source(edge.to), size);
    }

    private static SideEdge[][] grouped(List<SideEdge> edges, Function<SideEdge, Integer> key, int size) {
        Map<Integer, List<SideEdge>> groups = edges.stream().collect(Collectors.groupingBy(key));
        return IntStream.range(0, size)
                .mapToObj(id -> groups.getOrDefault(id, List.of()).toArray(SideEdge[]::new))
                .toArray(SideEdge[][]::new);
    }

    private static boolean isSpecial(Graph.Step step, Graph graph) {
        return step.ordered
                || step.limit != Integer.MAX_VALUE
                || step.split != Graph.NONE
                || step.outputs.stream().anyMatch(edge -> graph.source(edge.step()) != step.source);
    }
}
