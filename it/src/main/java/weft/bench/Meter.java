package weft.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import weft.Weft;

/**
 * Counts a contestant's work. For each line on the standard input it measures one turn and prints the rate. At the end of
 * the input it ends the JVM.
 */
final class Meter {
    static final int TURNS_A_SECOND = 5;

    /** Lets the backlog from while the process was stopped pass uncounted. */
    private static final Duration SETTLING = ofMillis(25);

    private final LongAdder done = new LongAdder();

    private Meter() {}

    static Meter start() {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> abort(failure));
        Meter meter = new Meter();
        Thread.ofPlatform().start(() -> {
            try {
                while (IO.readln() != null) {
                    Thread.sleep(SETTLING);
                    long before = meter.done.sum();
                    long start = System.nanoTime();
                    Thread.sleep(ofSeconds(1).dividedBy(TURNS_A_SECOND));
                    IO.println((meter.done.sum() - before) * 1e9 / (System.nanoTime() - start));
                }
                System.exit(0);
            } catch (InterruptedException e) {
                abort(e);
            }
        });
        return meter;
    }

    /** Repeats one unit of work for the rest of the JVM's life. Any failure voids the run. */
    void repeat(Weft.Action<?> work) {
        repeatUncounted(() -> {
            work.run();
            count();
        });
    }

    void count() {
        done.increment();
    }

    void count(int units) {
        done.add(units);
    }

    /** For the other side of a conversation. */
    static void repeatUncounted(Weft.Action<?> work) {
        try {
            while (true) {
                work.run();
            }
        } catch (Exception e) {
            abort(e);
        }
    }

    private static void abort(Throwable failure) {
        System.getLogger("bench").log(System.Logger.Level.ERROR, "The run is void", failure);
        Runtime.getRuntime().halt(1);
    }
}
