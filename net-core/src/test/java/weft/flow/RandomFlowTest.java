package weft.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weft.Weft;

/** Random graphs, with random delays, silences and failures, against plain recursion. */
class RandomFlowTest {
    /** A value, and the place of the epoch that it belongs to: the input's index, and then the elements'. */
    private record Item(List<Integer> place, int hash) {}

    /** A node, and how to work out its value at a place. */
    private record Twin(Node<Item> node, Function<List<Integer>, Item> reference, int depth) {}

    private final List<Runnable> checks = new ArrayList<>();
    private final Set<Integer> failedInputs = new HashSet<>();
    private final List<Integer> inputs = IntStream.range(0, 12).boxed().toList();
    private final Map<List<Object>, Item> known = new HashMap<>();
    private Random random;
    private Twin output;

    static IntStream seeds() {
        return IntStream.range(0, 300);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheReference(int seed) throws Exception {
        random = new Random(seed);
        Flow<Integer, Item> flow = Flow.of(input -> {
            output = grow(
                    List.of(new Twin(
                            input.then(n -> new Item(List.of(n), n)), place -> new Item(place, place.getFirst()), 1)),
                    inputs.stream().map(List::of).toList());
            return output.node;
        });
        List<Epoch<Integer, Item>> epochs = new ArrayList<>();
        Weft.hub().virtualClock().run(() -> flow.run(inputs, 1 + seed % 7).forEach(epochs::add));

        assertThat(epochs).extracting(Epoch::input).containsExactlyInAnyOrderElementsOf(inputs);
        for (Epoch<Integer, Item> epoch : epochs) {
            int n = epoch.input();
            Item expected = at(output, List.of(n));
            if (failedInputs.contains(n)) {
                assertThat(epoch).isInstanceOf(Epoch.Failed.class);
            } else {
                assertThat(epoch)
                        .isEqualTo(expected == null ? new Epoch.Skipped<>(n, n) : new Epoch.Value<>(n, n, expected));
            }
        }
        checks.forEach(Runnable::run);
    }

    /** The last of {@code outer} is the source of this level, and {@code places} are its epochs. */
    private Twin grow(List<Twin> outer, List<List<Integer>> places) {
        List<Twin> twins = new ArrayList<>(outer);
        int depth = outer.getLast().depth;
        for (int left = 1 + random.nextInt(6); left > 0; left--) {
            Twin own = twins.get(random.nextInt(outer.size() - 1, twins.size()));
            twins.add(
                    depth < 3 && random.nextInt(4) == 0
                            ? map(own, twins, places)
                            : join(own, twins.get(random.nextInt(twins.size())), places));
        }
        return twins.getLast();
    }

    private Twin join(Twin own, Twin other, List<List<Integer>> places) {
        boolean optional = random.nextBoolean();
        int salt = random.nextInt();
        BiFunction<Item, Optional<Item>, Item> pure = (first, second) -> {
            int hash = new Random(Objects.hash(salt, first, second)).nextInt(1000);
            return hash % 6 == 0 ? null : new Item(first.place, hash);
        };
        Predicate<List<Integer>> runsAt = place -> at(own, place) != null && (optional || at(other, place) != null);
        List<List<Integer>> ran = new ArrayList<>();
        AtomicInteger running = new AtomicInteger();
        int limit = random.nextInt(4);
        Node.Step<Item> step =
                own.node.join(optional ? other.node.optional() : other.node.then(Optional::of), (first, second) -> {
                    ran.add(first.place);
                    assertThat(running.incrementAndGet()).isLessThanOrEqualTo(limit == 3 ? 1000 : Math.max(1, limit));
                    try {
                        Weft.sleep(Duration.ofMillis(random.nextInt(10)));
                    } finally {
                        running.decrementAndGet();
                    }
                    if (random.nextInt(40) == 0) {
                        failedInputs.add(first.place.getFirst());
                        throw new IOException();
                    }
                    return pure.apply(first, second);
                });
        checks.add(() -> {
            Predicate<List<Integer>> whole = place -> !failedInputs.contains(place.getFirst());
            assertThat(ran)
                    .filteredOn(whole)
                    .containsExactlyInAnyOrderElementsOf(
                            places.stream().filter(whole.and(runsAt)).toList());
            assertThat(ran).isSortedAccordingTo(limit == 0 ? Comparator.comparingInt(places::indexOf) : (_, _) -> 0);
        });
        return new Twin(
                limit == 0 ? step.ordered() : limit == 3 ? step : step.limit(limit),
                place -> runsAt.test(place) ? pure.apply(at(own, place), Optional.ofNullable(at(other, place))) : null,
                own.depth);
    }

    private Twin map(Twin own, List<Twin> outer, List<List<Integer>> places) {
        List<List<Integer>> inner = places.stream()
                .flatMap(place -> Stream.ofNullable(at(own, place)))
                .flatMap(item -> elements(item).stream())
                .map(Item::place)
                .toList();
        Twin[] result = new Twin[1];
        Node<List<Item>> gathered = own.node.each(RandomFlowTest::elements, (Node<Item> element) -> {
            Twin source = new Twin(element, place -> new Item(place, place.hashCode()), own.depth + 1);
            result[0] = grow(Stream.concat(outer.stream(), Stream.of(source)).toList(), inner);
            return result[0].node;
        });
        return new Twin(
                gathered.join(own.node, RandomFlowTest::summary),
                place -> at(own, place) == null
                        ? null
                        : summary(
                                elements(at(own, place)).stream()
                                        .flatMap(element -> Stream.ofNullable(at(result[0], element.place)))
                                        .toList(),
                                at(own, place)),
                own.depth);
    }

    private Item at(Twin twin, List<Integer> place) {
        List<Object> key = List.of(twin.node, place.subList(0, twin.depth));
        if (!known.containsKey(key)) {
            known.put(key, twin.reference.apply(place.subList(0, twin.depth)));
        }
        return known.get(key);
    }

    private static List<Item> elements(Item item) {
        return IntStream.range(0, Math.floorMod(item.hash, 4))
                .mapToObj(i -> Stream.concat(item.place.stream(), Stream.of(i)).toList())
                .map(place -> new Item(place, place.hashCode()))
                .toList();
    }

    private static Item summary(List<Item> items, Item parent) {
        return new Item(parent.place, items.hashCode());
    }
}
