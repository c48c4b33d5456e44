package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weft.env.Environment;
import weft.hub.Timers;

class LookupWindowTest {
    private long now;

    private final LookupWindow window = new LookupWindow(
            new Timers(
                    new Environment() {
                        @Override
                        public long nanoTime() {
                            return now;
                        }
                    },
                    false),
            () -> {});

    /** Fills the window four times a second, and loses every look-up beyond what the resolver bears. Returns the last fill. */
    private int run(int seconds, int bearable) {
        int count = 0;
        for (int round = 0; round < 4 * seconds; round++) {
            for (count = 0; window.hasRoom(); count++) {
                window.enter();
            }
            now += 250_000_000;
            for (int i = 0; i < count; i++) {
                window.countAnswer(i < bearable);
                window.leave();
            }
        }
        return count;
    }

    @Test
    void followsWhatTheResolverBears() {
        assertThat(run(10, 10_000)).isEqualTo(512);
        assertThat(window.triesToBeSure()).isZero();
        assertThat(run(60, 20)).isBetween(8, 40);
        assertThat(window.triesToBeSure()).isGreaterThan(3);
        assertThat(run(30, 10_000)).isEqualTo(512);
    }
}
