package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class TimeoutTest {
    private static final Duration SOON = ofMillis(5);
    private static final Duration NEVER = ofHours(1);

    @Test
    void bodyThatIsInTimeReturnsItsResult() throws Exception {
        assertThat(Weft.run(() -> Weft.timeout(NEVER, () -> "quick"))).isEqualTo("quick");
    }

    @Test
    void timeoutEndsAnyWaitAndLeavesTheTaskletFit() throws Exception {
        Weft.run(() -> {
            assertThatThrownBy(() -> Weft.timeout(SOON, () -> new Channel<String>().receive()))
                    .isInstanceOf(TimeoutException.class)
                    .hasCauseInstanceOf(TaskletExit.class);
            assertThatThrownBy(() -> Weft.timeout(SOON, () -> Thread.sleep(NEVER)))
                    .isInstanceOf(TimeoutException.class)
                    .hasCauseInstanceOf(InterruptedException.class);
            assertThatThrownBy(() -> Weft.timeout(SOON, () -> new LinkedBlockingQueue<String>().take()))
                    .isInstanceOf(TimeoutException.class);
            Thread.sleep(SOON);
            Weft.sleep(SOON);
        });
    }

    @Test
    void outerTimeoutPassesThroughAnInnerOne() {
        assertThatThrownBy(() -> Weft.run(() -> Weft.timeout(SOON, () -> {
                    try {
                        Weft.timeout(NEVER, () -> Weft.sleep(NEVER));
                    } catch (TimeoutException _) {
                        throw new AssertionError("the inner time-out took the outer one's place");
                    }
                })))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void timeoutKeepsAnInterruptThatIsNotItsOwn() throws Exception {
        boolean kept = Weft.run(() -> {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> Weft.timeout(SOON, () -> Weft.sleep(NEVER)))
                    .isInstanceOf(TimeoutException.class);
            return Thread.interrupted();
        });
        assertThat(kept).isTrue();
    }

    @Test
    void timeoutAroundAScopeKillsItsTasklets() throws Exception {
        List<Tasklet<?>> tasklets = new ArrayList<>();
        Weft.run(() -> {
            assertThatThrownBy(() -> Weft.timeout(
                            SOON, () -> Weft.scope(() -> tasklets.add(Weft.spawn(() -> Weft.sleep(NEVER))))))
                    .isInstanceOf(TimeoutException.class);
            assertThat(tasklets).hasSize(1).noneMatch(Tasklet::isAlive);
        });
    }

    @Test
    void timeoutReachesATaskletThatFeedsItself() {
        Channel<String> work = new Channel<>(1);
        assertThatThrownBy(() -> Weft.run(() -> Weft.timeout(SOON, () -> {
                    while (true) {
                        work.send("more");
                        work.receive();
                    }
                })))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void realFailureAfterTheDeadlineIsNotHidden() {
        assertThatThrownBy(() -> Weft.run(() -> Weft.timeout(SOON, () -> {
                    try {
                        Weft.sleep(NEVER);
                    } catch (TaskletExit _) {
                        throw new IOException("disk full");
                    }
                })))
                .hasMessage("disk full");
    }
}
