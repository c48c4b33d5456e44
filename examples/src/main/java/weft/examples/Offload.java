package weft.examples;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import weft.Weft;

/**
 * Two tasklets each make a call that really blocks its thread. Offloaded, the calls overlap. On the hub they come one
 * after the other, and the longer one earns a stall report.
 */
final class Offload {
    private static final List<String> SECONDS = List.of("2", "0.5");

    private Offload() {}

    static void main(String[] args) throws Exception {
        time("Offloaded", () -> SECONDS.forEach(time -> Weft.spawn(() -> Weft.offload(() -> block(time)))));
        time(
                "On the hub",
                () -> SECONDS.forEach(time -> Weft.spawn(() -> block(time)).named("careless")));
    }

    /** {@code Thread.sleep} would give way to other tasklets. A read from a child process does not. */
    private static void block(String seconds) throws IOException {
        try (InputStream output = new ProcessBuilder("sleep", seconds).start().getInputStream()) {
            output.transferTo(System.out);
        }
    }

    private static void time(String label, Weft.Action<?> work) throws Exception {
        long start = System.nanoTime();
        Weft.run(work);
        IO.println(String.format(Locale.ROOT, "%.1f s  %s", (System.nanoTime() - start) / 1e9, label));
    }
}
