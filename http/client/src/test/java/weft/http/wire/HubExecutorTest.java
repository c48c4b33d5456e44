package weft.http.wire;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import weft.Weft;
import weft.hub.Fiber;

class HubExecutorTest {
    @Test
    void keepsNoTaskOnceItHasFinished() throws Exception {
        Weft.run(() -> {
            HubExecutor executor = new HubExecutor(Fiber.current("A test").hub());
            var idleTimer = executor.schedule(() -> {}, 1, DAYS);
            WeakReference<Runnable> late = scheduleSoon(executor);
            executor.runHere(executor::finish);
            for (int tries = 0; !late.refersTo(null); tries++) {
                assertThat(tries).isLessThan(100);
                Weft.sleep(Duration.ofMillis(2));
                System.gc();
            }
            idleTimer.cancel();
        });
    }

    private static WeakReference<Runnable> scheduleSoon(HubExecutor executor) {
        Runnable task = new StringBuilder()::reverse;
        executor.schedule(task, 1, MILLISECONDS);
        return new WeakReference<>(task);
    }
}
