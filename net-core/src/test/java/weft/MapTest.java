package weft;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MapTest extends HubFixture {
    private int read;
    private int running;

    private static Generator<Integer> map(
            boolean ordered,
            Iterable<Integer> input,
            int limit,
            Weft.Mapper<Integer, Integer, RuntimeException> mapper) {
        return ordered ? Weft.map(input, limit, mapper) : Weft.mapUnordered(input, limit, mapper);
    }

    private int take(int seconds) {
        running++;
        try {
            sleep(seconds);
            return seconds;
        } finally {
            running--;
        }
    }

    @ParameterizedTest
    @CsvSource({"true, '[5, 1, 3]'", "false, '[1, 3, 5]'"})
    void resultsComeInInputOrCompletionOrder(boolean ordered, String expected) {
        map(ordered, List.of(5, 1, 3), 3, this::take).forEach(events::add);
        assertThat(events).hasToString(expected);
        assertThat(seconds()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void endlessInputIsReadOnlyUpToTheLimitAndCloseKillsTheRest(boolean ordered) {
        try (Generator<Integer> results =
                map(ordered, () -> Stream.generate(() -> ++read).iterator(), 4, this::take)) {
            settle();
            assertThat(List.of(read, running)).containsOnly(4);
            assertThat(results.iterator().next()).isEqualTo(1);
            settle();
            assertThat(read).isEqualTo(5);
        }
        assertThat(running).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failureKillsTheRestAndReachesTheLoop(boolean ordered) {
        Generator<Integer> results = map(ordered, List.of(1, 100, 2), 3, n -> take(n) / (n == 2 ? n - 2 : 1));
        assertThatThrownBy(() -> results.forEach(events::add)).isInstanceOf(ArithmeticException.class);
        assertThat(events).containsExactly(1);
        assertThat(running).isZero();
        assertThat(seconds()).isEqualTo(2);
    }

    @Test
    void inputMayBeAChannel() {
        Channel<Integer> input = new Channel<>();
        Iterator<Integer> results = map(true, input, 8, this::take).iterator();
        input.send(1);
        assertThat(results.next()).isEqualTo(1);
        input.close();
        assertThat(results.hasNext()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void resultsBeforeAFailureStillArrive(boolean ordered) {
        Generator<Integer> results = map(ordered, List.of(6, 3, 2, 0), 4, n -> 6 / n);
        settle();
        assertThatThrownBy(() -> results.forEach(events::add)).isInstanceOf(ArithmeticException.class);
        assertThat(events).containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failureOfTheInputLetsTheItemsBeforeItFinish(boolean ordered) {
        Generator<Integer> results = map(
                ordered, () -> Stream.of("1", "2", "x").map(Integer::valueOf).iterator(), 4, this::take);
        assertThatThrownBy(() -> results.forEach(events::add)).isInstanceOf(NumberFormatException.class);
        assertThat(events).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void killedMapperDoesNotPassForNone(boolean ordered) {
        Generator<Integer> results = map(ordered, List.of(1, 2), 1, n -> {
            Weft.current().kill();
            return take(n);
        });
        assertThatThrownBy(() -> results.forEach(events::add)).isInstanceOf(CancellationException.class);
    }

    @Test
    void timeoutInASlowLoopDoesNotHideAMappersFailure() {
        assertThatThrownBy(() -> Weft.timeout(ofSeconds(1), () -> {
                    try (Generator<Integer> results = map(true, List.of(1, 1, 0), 3, n -> 1 / n)) {
                        results.forEach(_ -> sleep(100));
                    }
                }))
                .isInstanceOf(ArithmeticException.class);
    }
}
