package weft.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weft.TaskletExit;
import weft.Weft;
import weft.net.CooperativeSockets;

/** The clock is virtual. */
class FlowTest {
    private final List<Object> events = new ArrayList<>();

    private static <I, O> List<Epoch<I, O>> run(List<I> inputs, int window, Function<Node<I>, Node<O>> wire)
            throws Exception {
        return Weft.hub().virtualClock().run(() -> {
            List<Epoch<I, O>> epochs = new ArrayList<>();
            Flow.of(wire).run(inputs, window).forEach(epochs::add);
            return epochs;
        });
    }

    private static <T> T after(int seconds, T value) {
        Weft.sleep(Duration.ofSeconds(seconds));
        return value;
    }

    private static List<Integer> upTo(int end) {
        return IntStream.range(0, end).boxed().toList();
    }

    @Test
    void epochsEndAsTheyFinishWithValueSkipOrFailure() throws Exception {
        List<Epoch<Integer, Integer>> epochs = run(
                List.of(3, 1, 0),
                3,
                n -> n.then(x -> after(x, x))
                        .filter(x -> x != 1)
                        .then(x -> 6 / x)
                        .named("divide"));
        assertThat(epochs.getFirst()).isInstanceOfSatisfying(Epoch.Failed.class, failed -> {
            assertThat(failed.step()).isEqualTo("divide");
            assertThat(failed.failure()).isInstanceOf(ArithmeticException.class);
        });
        assertThat(epochs).endsWith(new Epoch.Skipped<>(1, 1), new Epoch.Value<>(0, 3, 2));
    }

    @Test
    void failureKillsItsOwnEpochOnlyAndPassesItsTurn() throws Exception {
        run(upTo(3), 3, (Node<Integer> n) -> {
            n.then(x -> after(1, x)).then(x -> 1 / x);
            return n.then(x -> {
                        try {
                            return after(10 - x, x);
                        } finally {
                            events.add(x + " ends at " + Weft.elapsed().toSeconds());
                        }
                    })
                    .then(events::add)
                    .ordered();
        });
        assertThat(events).containsExactly("0 ends at 1", "2 ends at 8", "1 ends at 9", 1, 2);
    }

    @Test
    void killOfSocketWaitIsNoSecondFailureButOneInCleanUpIs() throws Exception {
        try (ServerSocket server =
                CooperativeSockets.serverFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Epoch<Integer, Object> epoch = run(upTo(1), 1, (Node<Integer> n) -> {
                        n.then(_ -> server.accept());
                        n.then(_ -> {
                            try {
                                return after(1, 1);
                            } catch (TaskletExit _) {
                                throw new IllegalStateException("clean-up");
                            }
                        });
                        return n.then(_ -> {
                            throw new IOException("first");
                        });
                    })
                    .getFirst();
            assertThat(((Epoch.Failed<?, ?>) epoch).failure().getSuppressed())
                    .extracting(Throwable::getMessage)
                    .containsExactly("clean-up");
        }
    }

    @Test
    void failureOfTaskletThatStepSpawnedFailsThatEpoch() throws Exception {
        assertThat(run(upTo(2), 2, (Node<Integer> n) -> n.then(x -> Weft.spawn(() -> 1 / x))))
                .hasExactlyElementsOfTypes(Epoch.Failed.class, Epoch.Value.class);
    }

    @Test
    void nestedMapsReadTheirParentsAndKeepTheirOrder() throws Exception {
        assertThat(run(List.of(4), 1, (Node<Integer> n) -> {
                    Node<String> late = n.then(_ -> after(9, "!"));
                    return n.each(
                            FlowTest::upTo,
                            row -> row.each(
                                    FlowTest::upTo,
                                    cell -> cell.filter(x -> x != 1)
                                            .join(row, (x, y) -> after(5 - x, y + "" + x))
                                            .join(late, String::concat)));
                }))
                .containsExactly(new Epoch.Value<>(
                        0, 4, List.of(List.of(), List.of("10!"), List.of("20!"), List.of("30!", "32!"))));
    }

    @Test
    void windowBoundsWhatIsReadAndClosingKillsTheRest() throws Exception {
        Iterable<Integer> endless =
                () -> Stream.iterate(0, n -> n + 1).peek(events::add).iterator();
        Weft.hub().virtualClock().run(() -> {
            try (var epochs = Flow.of((Node<Integer> n) -> n.then(x -> after(x == 0 ? 1 : 1000, x)))
                    .run(endless, 3)) {
                Weft.sleep(Duration.ofSeconds(10));
                assertThat(events).hasSize(3);
                assertThat(epochs.iterator().next().index()).isZero();
            }
            assertThat(Weft.elapsed()).hasSeconds(10);
        });
    }

    @Test
    void failureOfTheInputComesAfterTheEpochsBeforeIt() {
        Flow<Integer, Integer> flow = Flow.of(n -> n.then(x -> after(1, x)));
        assertThatThrownBy(() -> Weft.hub()
                        .virtualClock()
                        .run(() -> flow.run(Arrays.asList(1, 2, null), 5).forEach(epoch -> events.add(epoch.input()))))
                .hasMessageContaining("cannot be null");
        assertThat(events).containsExactly(1, 2);
    }

    @Test
    void nodeCannotBeUsedOutsideItsEachOrItsFlow() {
        List<Node<Integer>> leaked = new ArrayList<>();
        assertThatThrownBy(() -> Flow.of((Node<Integer> n) -> {
                    n.each(FlowTest::upTo, element -> {
                        leaked.add(element);
                        return element;
                    });
                    return n.join(leaked.getFirst(), Integer::sum);
                }))
                .hasMessageContaining("inside an each that has ended");
        assertThatThrownBy(() -> Flow.of((Node<Integer> n) -> n.join(leaked.getFirst(), Integer::sum)))
                .hasMessageContaining("another flow");
        Flow.of((Node<Integer> n) -> {
            leaked.add(n);
            return n;
        });
        assertThatThrownBy(() -> leaked.getLast().then(x -> x)).hasMessageContaining("has been built");
    }

    @Test
    void failureInCleanUpComesOutOfClose() {
        Flow<Integer, Integer> flow = Flow.of(n -> n.then(x -> {
            try {
                return after(9, x);
            } catch (TaskletExit _) {
                throw new IOException("clean-up");
            }
        }));
        assertThatThrownBy(() -> Weft.hub().virtualClock().run(() -> {
                    try (var _ = flow.run(upTo(1), 1)) {
                        after(1, 0);
                    }
                }))
                .hasMessage("clean-up");
    }

    @Test
    void nullElementOrNodeIsNamed() throws Exception {
        assertThat(run(upTo(1), 1, (Node<Integer> n) -> n.each(x -> Arrays.asList(x, null), element -> element))
                        .toString())
                .contains("An element of an each cannot be null");
        assertThatThrownBy(() -> Flow.of(_ -> null)).hasMessageContaining("null is none");
    }
}
