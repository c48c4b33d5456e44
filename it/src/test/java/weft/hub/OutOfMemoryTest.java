package weft.hub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weft.Weft;
import weft.it.Program;

class OutOfMemoryTest {
    /** It is never emptied, and its pieces are small, so that the heap stays full while the tasklets unwind. */
    private static Object leak = "";

    private static int unwound;

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseG1GC, none",
        "-XX:+UseG1GC, spawn",
        "-XX:+UseSerialGC, sleep",
        "-XX:+UseSerialGC, spawn",
        "-XX:+UseSerialGC, linger"
    })
    void everyTaskletUnwindsThoughTheHeapStaysFull(String collector, String call) throws Exception {
        List<String> command = Program.command(OutOfMemoryTest.class.getName(), call);
        command.addAll(1, List.of("-Xmx24m", collector));
        Program program = Program.run(command, new byte[0]);
        assertThat(program.lines()).as(program.err()).containsExactly("200 unwound");
    }

    static void main(String[] args) throws Exception {
        CompletableFuture.delayedExecutor(40, TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
        try {
            Weft.hub().stallThreshold(Duration.ofHours(1)).run(() -> {
                for (int i = 0; i < 200; i++) {
                    boolean inWeft = i % 2 == 0;
                    Weft.spawn(() -> sleep(inWeft));
                }
                Weft.spawn(() -> {
                    if (args[0].equals("linger")) {
                        lingerInFullHeap();
                    } else {
                        fillHeap(args[0]);
                    }
                });
            });
        } catch (OutOfMemoryError _) {
            leak = "";
            IO.println(unwound + " unwound");
        }
    }

    private static void sleep(boolean inWeft) throws InterruptedException {
        try {
            if (inWeft) {
                Weft.sleep(Duration.ofHours(1));
            }
            Thread.sleep(Duration.ofHours(1));
        } finally {
            unwound++;
        }
    }

    private static void fillHeap(String call) {
        for (int i = 0; ; i++) {
            leak = new Object[] {leak, new long[8]};
            if (i % 100 == 0 && call.equals("spawn")) {
                Weft.spawn(() -> {});
            } else if (i % 100 == 0 && call.equals("sleep")) {
                Weft.sleep(Duration.ZERO);
            }
        }
    }

    /** Leaves just room for a sleep, which is long enough for the hub to park the others for thread dumps. */
    private static void lingerInFullHeap() {
        Duration pause = Duration.ofMillis(400);
        Weft.sleep(Duration.ofMillis(1));
        byte[][] spare = {new byte[4000]};
        try {
            fillHeap("none");
        } catch (OutOfMemoryError e) {
            spare[0] = null;
            Weft.sleep(pause);
            throw e;
        }
    }
}
