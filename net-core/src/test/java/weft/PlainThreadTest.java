package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The calls of {@link Weft} that work outside a tasklet. */
class PlainThreadTest {
    private static void sleepForEver() {
        Weft.sleep(ofHours(1));
    }

    @Test
    void timeoutKeepsItsBodyOnTheThreadAndLeavesNoInterrupt() throws Exception {
        assertThat(Weft.timeout(ofHours(1), Thread::currentThread)).isSameAs(Thread.currentThread());
        assertThatThrownBy(() -> Weft.timeout(ofMillis(5), PlainThreadTest::sleepForEver))
                .isInstanceOf(TimeoutException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void timeoutInterruptsAgainIfItsBodySwallowsThat() {
        assertThatThrownBy(() -> Weft.timeout(ofMillis(5), () -> {
                    assertThatThrownBy(() -> Thread.sleep(ofHours(1))).isInstanceOf(InterruptedException.class);
                    Thread.sleep(ofHours(1));
                }))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void outerTimeoutIsNotTakenForTheInner() {
        assertThatThrownBy(
                        () -> Weft.timeout(ofMillis(5), () -> Weft.timeout(ofHours(1), PlainThreadTest::sleepForEver)))
                .hasMessage("Timed out after 5 ms");
    }

    @Test
    void shieldHoldsOffATimeoutAndAPendingInterrupt() {
        List<String> events = new ArrayList<>();
        assertThatThrownBy(() -> Weft.timeout(ofMillis(1), () -> {
                    Weft.shield(() -> Weft.sleep(ofMillis(20)));
                    events.add("shielded");
                    sleepForEver();
                }))
                .isInstanceOf(TimeoutException.class);
        Thread.currentThread().interrupt();
        Weft.shield(() -> Weft.sleep(ofMillis(1)));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(events).containsExactly("shielded");
    }

    @Test
    void applicationsInterruptIsNoTimeoutAndIsKept() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> Weft.timeout(ofHours(1), PlainThreadTest::sleepForEver))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void scopeRunsAHubWhichATimeoutStops() throws Exception {
        assertThat(Weft.scope(() -> Weft.spawn(() -> 1).join())).isOne();
        assertThatThrownBy(() -> Weft.timeout(ofMillis(20), () -> Weft.scope(PlainThreadTest::sleepForEver)))
                .isInstanceOf(TimeoutException.class);
    }
}
