package weft.http.wire;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.hub.Fiber;

class HubExecutorTest {
    @Test
    void hubKeepsNoTaskOfOneThatHasFinished() throws Exception {
        Weft.run(() -> {
            WeakReference<Runnable> late = scheduleAndFinish();
            for (int tries = 0; !late.refersTo(null); tries++) {
                assertThat(tries).isLessThan(100);
                Weft.sleep(Duration.ofMillis(2));
                System.gc();
            }
        });
    }

    private static WeakReference<Runnable> scheduleAndFinish() {
        HubExecutor executor = new HubExecutor(Fiber.current("A test").hub());
        Runnable task = new StringBuilder()::reverse;
        executor.schedule(task, 1, DAYS);
        executor.runHere(executor::finish);
        executor.schedule(task, 1, DAYS);
        return new WeakReference<>(task);
    }
}
