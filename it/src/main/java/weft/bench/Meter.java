package weft.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import weft.Weft;

/**
 * Counts a contestant's work. For each line on the standard input, which has a turn's length in milliseconds, it prints
 * the rate and the 99th percentile of the latency. To an empty line it answers with its memory. At the end of the input it ends the JVM.
 */
final class Meter {

    private final LongAdder done = new LongAdder();
    private final long[] latencies = new long[1 << 17];
    private final AtomicInteger timed = new AtomicInteger();
    private volatile long resumed;

    private Meter() {}

    static Meter start() {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> abort(failure));
        Meter meter = new Meter();
        Thread.ofPlatform()
                .start(() -> once(() -> {
                    for (String line = IO.readln(); line != null; line = IO.readln()) {
                        IO.println(line.isEmpty() ? memory() : meter.measure(Long.parseLong(line)));
                    }
                    System.exit(0);
                }));
        return meter;
    }

    /** The wait at the start lets the backlog from while the process was stopped pass uncounted. */
    private String measure(long millis) throws InterruptedException {
        resumed = System.nanoTime();
        Thread.sleep(millis < 1000 ? millis / 5 : millis / 2);
        long before = done.sum();
        long start = System.nanoTime();
        timed.set(0);
        Thread.sleep(millis);
        double rate = (done.sum() - before) * 1e9 / (System.nanoTime() - start);
        long[] sorted = Arrays.stream(latencies, 0, Math.min(timed.get(), latencies.length))
                .sorted()
                .toArray();
        return rate + " " + (sorted.length == 0 ? millis : sorted[sorted.length * 99 / 100] / 1e6);
    }

    /** In megabytes: the live heap, and the peak of the whole process. */
    private static String memory() {
        System.gc();
        long live = ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
        return live / 1e6 + " " + Processes.peakResidentKib(ProcessHandle.current()) / 1e3;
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

    /** Counts one, and its latency unless the process was stopped meanwhile. */
    void countSince(long start) {
        count();
        int slot = start - resumed > 0 ? timed.getAndIncrement() : -1;
        if (slot >= 0 && slot < latencies.length) {
            latencies[slot] = System.nanoTime() - start;
        }
    }

    /** For the other side of a conversation. */
    static void repeatUncounted(Weft.Action<?> work) {
        once(() -> {
            while (true) {
                work.run();
            }
        });
    }

    static void once(Weft.Action<?> work) {
        try {
            work.run();
        } catch (Exception e) {
            abort(e);
        }
    }

    private static void abort(Throwable failure) {
        System.getLogger("bench").log(System.Logger.Level.ERROR, "The run is void", failure);
        Runtime.getRuntime().halt(1);
    }
}
