package weft;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import weft.Tasklet.State;

class TaskletTest extends HubFixture {
    @Test
    void stateAndRunCountFollowItsLife() {
        Tasklet<?> tasklet = Weft.spawn(() -> {
            events.add(Weft.current().state());
            sleep(1);
        });
        events.add(tasklet.state());
        assertThat(Weft.runnableCount()).isEqualTo(2);
        settle();
        events.add(tasklet.state());
        tasklet.awaitEnd();
        events.add(tasklet.state());
        assertThat(events).containsExactly(State.READY, State.RUNNING, State.WAITING, State.DONE);
        assertThat(tasklet.runCount()).isEqualTo(2);
    }

    @Test
    void stateSaysHowItEnded() {
        List<Tasklet<?>> tasklets = new ArrayList<>();
        assertThatThrownBy(() -> Weft.scope(() -> {
                    tasklets.add(Weft.spawn(() -> sleep(1)));
                    tasklets.add(Weft.spawn(() -> Integer.parseInt("x")));
                }))
                .isInstanceOf(NumberFormatException.class);
        assertThat(tasklets).map(Tasklet::state).containsExactly(State.KILLED, State.FAILED);
    }

    @Test
    void nameIsItsThreadsToo() throws Exception {
        Tasklet<String> tasklet = Weft.spawn(() -> Thread.currentThread().getName());
        assertThat(tasklet.name()).isEqualTo("tasklet 2");
        assertThat(tasklet.named("cook").join()).isEqualTo("cook").isEqualTo(tasklet.name());
    }

    @Test
    void raisedExceptionIsThrownOnceAndTheTaskletGoesOn() {
        Tasklet<?> tasklet = Weft.spawn(() -> {
            events.add(catchThrowable(() -> sleep(100)).getMessage());
            sleep(1);
            events.add(seconds());
        });
        settle();
        tasklet.raise(new IOException("raised"));
        tasklet.awaitEnd();
        assertThat(events).containsExactly("raised", 1L);
    }

    @Test
    void raisedExceptionEndsAForeignWaitAndFailsTheTasklet() {
        IOException raised = new IOException();
        assertThatThrownBy(() -> Weft.scope(() -> {
                    Tasklet<?> tasklet = Weft.spawn(() -> new CountDownLatch(1).await());
                    Weft.schedule();
                    tasklet.raise(raised);
                }))
                .isSameAs(raised);
    }

    @Test
    void pausedTaskletKeepsWhatItWaitedFor() {
        Channel<String> channel = new Channel<>();
        Tasklet<?> tasklet = Weft.spawn(() -> events.add(channel.receive()));
        settle();
        tasklet.pause();
        channel.send("egg");
        sleep(1);
        events.add(tasklet.state());
        tasklet.resume();
        tasklet.awaitEnd();
        assertThat(events).containsExactly(State.PAUSED, "egg");
    }

    @Test
    void killEndsAPause() {
        Tasklet<?> tasklet = Weft.spawn(() -> Weft.current().pause());
        settle();
        assertThat(tasklet.state()).isEqualTo(State.PAUSED);
        tasklet.kill();
        tasklet.awaitEnd();
        assertThat(tasklet.state()).isEqualTo(State.KILLED);
    }

    @Test
    void shieldLetsCleanUpWaitAndTheKillHoldsAfterIt() {
        Tasklet<?> tasklet = Weft.spawn(() -> {
            try {
                Thread.sleep(ofHours(1));
            } finally {
                Weft.shield(() -> {
                    Thread.sleep(1);
                    sleep(5);
                    assertTimesOut(() -> sleep(100));
                });
                events.add(seconds());
                events.add(catchThrowable(() -> sleep(1)).getClass());
            }
        });
        Weft.schedule();
        tasklet.kill();
        tasklet.awaitEnd();
        assertThat(events).containsExactly(6L, TaskletExit.class);
    }

    @Test
    void callGoesDeeperThanAStack() {
        assertThat(depth(100_000)).isEqualTo(100_000);
    }

    @Test
    void callPassesFailuresUpAndTimeoutsDown() {
        assertThatThrownBy(() -> Weft.call(() -> Weft.call(() -> Integer.parseInt("x"))))
                .isInstanceOf(NumberFormatException.class)
                .hasNoSuppressedExceptions();
        assertTimesOut(() -> Weft.call(() -> Weft.call(() -> sleep(100))));
    }

    private static int depth(int n) {
        return n == 0 ? 0 : 1 + Weft.call(() -> depth(n - 1));
    }

    @Test
    void taskletMaySetItsOwnUncaughtExceptionHandler() {
        Tasklet<?> self = Weft.current();
        Thread.currentThread().setUncaughtExceptionHandler(null);
        assertThat(Weft.current()).isSameAs(self);
    }

    @Test
    void timeoutOrAFailureInItsScopeEndsAPause() {
        assertTimesOut(() -> Weft.current().pause());
        assertThatThrownBy(() -> Weft.scope(() -> {
                    Weft.spawn(() -> Integer.parseInt("x"));
                    Weft.current().pause();
                }))
                .isInstanceOf(NumberFormatException.class);
    }

    @Test
    void callThatHasItsResultReturnsItThroughAKill() {
        Channel<String> channel = new Channel<>(1);
        Tasklet<?> caller = Weft.spawn(() -> events.add(Weft.call(() -> channel.receive())));
        settle();
        channel.send("egg");
        caller.kill();
        caller.awaitEnd();
        assertThat(events).containsExactly("egg");
    }
}
