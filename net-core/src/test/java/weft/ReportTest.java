package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import weft.sync.Mutex;

class ReportTest {
    private static final Logger LOGGER = Logger.getLogger("weft");

    private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord report) {
            reports.add(report.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(handler);
    }

    @AfterEach
    void stopListening() {
        LOGGER.removeHandler(handler);
    }

    private static void eat(Mutex first, Mutex second) {
        try (var _ = first.lock()) {
            Weft.schedule();
            second.lock().close();
        }
    }

    private void hog(Duration afterReport) {
        while (reports.isEmpty()) {
            // A plain computation holds the hub.
        }
        for (long start = System.nanoTime(); System.nanoTime() - start < afterReport.toNanos(); ) {
            // A plain computation holds the hub.
        }
    }

    @Test
    void deadlockListsEachTaskletItsWaitAndItsStack() {
        Mutex fork = new Mutex();
        Mutex knife = new Mutex();
        assertThatThrownBy(() -> Weft.hub().name("table").run(() -> {
                    Weft.spawn(() -> eat(fork, knife)).named("left");
                    Weft.spawn(() -> eat(knife, fork)).named("right");
                    Weft.spawn(() -> Weft.current().pause()).named("idler");
                    new Channel<String>().named("bill").receive();
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll(
                        "Deadlock on hub 'table':",
                        "tasklet 1 waits on a receive from Channel 'bill'",
                        "tasklet 'left' waits on a mutex held by tasklet 'right'",
                        "tasklet 'right' waits on a mutex held by tasklet 'left'",
                        "tasklet 'idler' is paused",
                        "ReportTest.eat(ReportTest.java:");
    }

    @Test
    void dumpShowsEveryKindOfWaitAndDisturbsNone() throws Exception {
        String dump = Weft.run(() -> {
            Tasklet<?> sleeper = Weft.spawnDaemon(() -> Weft.sleep(ofHours(1)));
            Weft.spawnDaemon(() -> Thread.sleep(ofHours(1)));
            Weft.schedule();
            Weft.spawn(() -> {});
            String text = Weft.dump();
            Weft.sleep(ofMillis(5));
            assertThat(sleeper.state()).isEqualTo(Tasklet.State.WAITING);
            assertThat(sleeper.runCount()).isEqualTo(1);
            return text;
        });
        assertThat(dump).contains("1 is running", "2 waits on a timer", "3 waits outside Weft", "4 is ready to run");
    }

    @Test
    void stallIsReportedOnceWithItsTaskletAndLine() throws Exception {
        Weft.hub()
                .stallThreshold(ofMillis(40))
                .run(() -> Weft.spawn(() -> hog(ofMillis(200))).named("hog"));
        assertThat(reports)
                .filteredOn(report -> report.startsWith("tasklet 'hog' has held hub"))
                .singleElement()
                .asString()
                .contains("over 40 ms", "ReportTest.hog(ReportTest.java:");
    }

    @Test
    void idleHubAndBusyTaskletsThatTakeTurnsAreNoStall() throws Exception {
        Weft.hub().stallThreshold(ofMillis(400)).run(() -> {
            Weft.sleep(ofMillis(600));
            while (Weft.elapsed().toMillis() < 1200) {
                Weft.schedule();
            }
        });
        assertThat(reports).isEmpty();
    }

    /** To the watchdog, a stopped process is what a long collection is: every thread stands still, and the clock runs. */
    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void pauseOfTheWholeJvmIsNoStall() throws Exception {
        long pid = ProcessHandle.current().pid();
        Process pauser =
                new ProcessBuilder("sh", "-c", "read go; kill -STOP $0; sleep 1; kill -CONT $0", "" + pid).start();
        Weft.hub().stallThreshold(ofMillis(500)).run(() -> {
            pauser.getOutputStream().close();
            assertThat(pauser.getInputStream().read()).isEqualTo(-1);
        });
        assertThat(reports).isEmpty();
    }
}
