package weft.http.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private final Throttle throttle = new Throttle();

    @Test
    void requestsThatWereUnderWayTogetherCountAsOneRefusal() {
        assertThat(throttle.refused(1, 6)).isEqualTo(Duration.ofMillis(250));
        assertThat(throttle.refused(6, 6)).isZero();
        throttle.accepted(5);
        assertThat(throttle.refused(7, 7)).isEqualTo(Duration.ofMillis(500));
    }

    @Test
    void pausesOutlastAQuotaForEachMinuteAndThenGiveUp() {
        Duration paused = LongStream.rangeClosed(1, 9)
                .mapToObj(grant -> throttle.refused(grant, grant))
                .reduce(Duration.ZERO, Duration::plus);
        assertThat(paused).isBetween(Duration.ofMinutes(2), Duration.ofMinutes(3));
        assertThat(throttle.refused(10, 10)).isEqualTo(Duration.ofMinutes(10));
    }

    @Test
    void gapClosesWhileTheHostAccepts() {
        var _ = throttle.refused(1, 1);
        assertThat(throttle.gapNanos()).isPositive();
        LongStream.range(2, 100).forEach(throttle::accepted);
        assertThat(throttle.gapNanos()).isZero();
    }

    @Test
    void urlsThatAreAlwaysRefusedDoNotSlowTheOthersForGood() {
        for (long grant = 1; grant < 1000; grant += 2) {
            assertThat(throttle.refused(grant, grant)).isEqualTo(Duration.ofMillis(250));
            throttle.accepted(grant + 1);
            throttle.refusedAgain();
        }
        assertThat(Duration.ofNanos(throttle.gapNanos())).isLessThan(Duration.ofMillis(10));
    }
}
