package weft.hub;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weft.Channel;
import weft.Select;
import weft.Tasklet;
import weft.Weft;
import weft.it.Program;

class CancelledWaitsTest {
    private static final int WAITS = 1_000_000;

    /** A leak of even the smallest object for each wait would not fit. */
    @ParameterizedTest
    @ValueSource(strings = {"select", "timeout", "kill"})
    void millionCancelledWaitsFitInASmallHeap(String how) throws Exception {
        List<String> command = Program.commandOnCore(CancelledWaitsTest.class, how);
        command.add(1, "-Xmx12m");
        assertThat(Program.run(command, new byte[0])).isEqualTo(new Program(0, WAITS + " cancelled\n", ""));
    }

    static void main(String[] args) throws Exception {
        Channel<String> silent = new Channel<>();
        Weft.hub().virtualClock().stallThreshold(ofHours(1)).run(() -> {
            int cancelled = 0;
            for (int i = 0; i < WAITS; i++) {
                cancelled += cancelWait(args[0], silent) ? 1 : 0;
            }
            IO.println(cancelled + " cancelled");
        });
    }

    private static boolean cancelWait(String how, Channel<String> silent) throws Exception {
        Select<Boolean> select =
                new Select<Boolean>().receive(silent, _ -> false).send(silent, "unheard", () -> false);
        if (how.equals("select")) {
            return select.timeout(Duration.ZERO, () -> true).await();
        }
        select.timeout(ofHours(1), () -> false);
        if (how.equals("kill")) {
            Tasklet<Boolean> waiter = Weft.spawn(() -> select.await());
            Weft.schedule();
            waiter.kill();
            waiter.awaitEnd();
            return waiter.state() == Tasklet.State.KILLED;
        }
        try {
            return Weft.timeout(Duration.ZERO, () -> select.await());
        } catch (TimeoutException _) {
            return true;
        }
    }
}
