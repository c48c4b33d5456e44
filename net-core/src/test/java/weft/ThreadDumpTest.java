package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ThreadDumpTest {
    private static Thread threadOnceItShowsAsWaiting(Weft.Action<?> wait) {
        List<Thread> thread = new ArrayList<>();
        Weft.spawnDaemon(() -> {
            thread.add(Thread.currentThread());
            wait.run();
        });
        do {
            Weft.sleep(ofMillis(10));
        } while (thread.getFirst().getState() != Thread.State.WAITING);
        return thread.getFirst();
    }

    @Test
    void waitingTaskletIsParkedOnWhatItWaitsFor() throws Exception {
        Weft.run(() -> {
            Channel<String> plate = new Channel<String>().named("plate");
            Thread thread = threadOnceItShowsAsWaiting(plate::receive);
            assertThat(LockSupport.getBlocker(thread)).asString().contains("plate");
            assertThat(thread.getStackTrace())
                    .extracting(StackTraceElement::getMethodName)
                    .contains("park", "receive")
                    .doesNotContain("yield");
        });
    }

    @Test
    void parkingChangesNeitherTheOrderNorAPermitNorAnInterrupt() throws Exception {
        List<String> events = new ArrayList<>();
        Weft.run(() -> {
            Channel<String> plate = new Channel<>();
            Thread receiver = threadOnceItShowsAsWaiting(() -> {
                LockSupport.unpark(Thread.currentThread());
                events.add(plate.receive());
                LockSupport.park();
                events.add("had its permit");
            });
            Thread sleeper = threadOnceItShowsAsWaiting(() -> {
                try {
                    Weft.sleep(ofHours(1));
                } finally {
                    events.add("interrupted " + Thread.interrupted());
                }
            });
            sleeper.interrupt();
            Weft.spawn(() -> events.add("queued"));
            plate.send("egg");
            assertThat(receiver.isAlive()).isFalse();
        });
        assertThat(events).containsExactly("egg", "had its permit", "queued", "interrupted true");
    }
}
