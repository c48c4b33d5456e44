package weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratorTest extends HubFixture {
    private void countForEver(Consumer<Integer> out) {
        try {
            Stream.iterate(0, n -> n + 1).forEach(out);
        } finally {
            events.add("finally");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void failureReachesTheLoopAfterTheValues(int buffer) throws IOException {
        try (Generator<String> words = Generator.of(buffer, out -> {
            out.accept("a");
            out.accept(null);
            throw new IOException("broken");
        })) {
            assertThatThrownBy(() -> words.forEach(events::add)).hasMessage("broken");
        }
        assertThat(events).containsExactly("a", null);
    }

    @Test
    void closeKillsTheProducerAndWaitsForIt() {
        try (Generator<Integer> numbers = Generator.of(this::countForEver)) {
            events.add(numbers.iterator().next());
            events.add(numbers.iterator().next());
        }
        assertThat(events).containsExactly(0, 1, "finally");
    }

    @Test
    void failureThatTheLoopMissesComesOutOfCloseOrTheScope() {
        Generator.Producer<String, RuntimeException> failing = _ -> Integer.parseInt("x");
        Generator<String> closed = Generator.of(failing);
        settle();
        assertThatThrownBy(closed::close).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> Weft.scope(() -> {
                    Generator.of(failing);
                    settle();
                }))
                .isInstanceOf(NumberFormatException.class);
    }

    @Test
    void generatorThatOutlivesItsScopeDoesNotPassForComplete() throws Exception {
        Generator<Integer> numbers = Weft.scope(() -> Generator.<Integer, RuntimeException>of(this::countForEver));
        assertThatThrownBy(() -> numbers.forEach(events::add)).isInstanceOf(CancellationException.class);
    }

    @Test
    void timeoutInTheLoopLosesNoValue() {
        try (Generator<String> words = Generator.of(out -> {
            sleep(5);
            out.accept("late");
        })) {
            assertTimesOut(() -> words.iterator().next());
            words.forEach(events::add);
        }
        assertThat(events).containsExactly("late");
    }

    @Test
    void loopsThatShareAGeneratorGetEachValueOnce() throws Exception {
        Generator<Integer> numbers = Generator.of(8, out -> {
            settle();
            IntStream.range(0, 100).forEach(out::accept);
        });
        Weft.scope(() -> IntStream.range(0, 3)
                .forEach(_ -> Weft.spawn(() -> numbers.forEach(number -> {
                    events.add(number);
                    sleep(1);
                }))));
        assertThat(events)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 100).boxed().toList());
    }
}
