package weft.bench;

import static java.time.Duration.ofSeconds;

import java.util.concurrent.atomic.LongAdder;
import weft.Weft;

/** Counts a contestant's work. After the warm-up and the measurement, it prints the rate and ends the JVM. */
final class Meter {
    private final LongAdder done = new LongAdder();

    private Meter() {}

    /** Takes the times from the first two of {@link Contest}'s arguments. */
    static Meter start(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> abort(failure));
        Meter meter = new Meter();
        Thread.ofPlatform().start(() -> {
            try {
                Thread.sleep(ofSeconds(Integer.parseInt(args[0])));
                long before = meter.done.sum();
                long start = System.nanoTime();
                Thread.sleep(ofSeconds(Integer.parseInt(args[1])));
                IO.println((meter.done.sum() - before) * 1e9 / (System.nanoTime() - start));
                System.exit(0);
            } catch (InterruptedException e) {
                abort(e);
            }
        });
        return meter;
    }

    void count() {
        done.increment();
    }

    /** Repeats one unit of work for the rest of the JVM's life. Any failure voids the run. */
    void repeat(Weft.Action<?> work) {
        try {
            while (true) {
                work.run();
                count();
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
