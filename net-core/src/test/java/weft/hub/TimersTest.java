package weft.hub;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.env.Environment;

class TimersTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void timersThatSurviveRandomCancellingFireInTheOrderSet(long seed) {
        Random random = new Random(seed);
        Timers timers = new Timers(Environment.SYSTEM, false);
        Map<Integer, Timers.Timer> pending = new TreeMap<>();
        List<Integer> fired = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            int id = i;
            if (random.nextInt(3) == 0) {
                timers.schedule(Timers.nanos(ofHours(random.nextInt(1, 100))), () -> fired.add(-1));
            }
            pending.put(id, timers.schedule(0, () -> fired.add(id)));
            Timers.Timer victim = pending.remove(random.nextInt(id + 1));
            if (victim != null) {
                assertThat(victim.cancel()).isTrue();
                assertThat(victim.cancel()).isFalse();
            }
        }
        timers.fireDue();
        assertThat(fired).containsExactlyElementsOf(pending.keySet());
    }

    @Test
    void endlessDelayDoesNotOverflow() {
        Timers timers = new Timers(Environment.SYSTEM, false);
        timers.schedule(Timers.nanos(Duration.ofSeconds(Long.MAX_VALUE)), () -> {});
        assertThat(timers.nanosUntilNext()).isGreaterThan(Timers.nanos(Duration.ofDays(10_000)));
    }
}
