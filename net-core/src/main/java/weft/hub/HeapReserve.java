package weft.hub;

import org.jspecify.annotations.Nullable;

/** Memory that is given up at an OutOfMemoryError, since even to kill a tasklet and run its {@code finally} takes some. */
final class HeapReserve {
    /** A collector with regions gains nothing until a whole one is free, and has about 2,048 of them. */
    private static final int SIZE = Math.clamp(Runtime.getRuntime().maxMemory() / 2048, 1 << 20, 32 << 20);

    private static volatile byte @Nullable [] reserve;

    private HeapReserve() {}

    static void fill() {
        if (reserve == null) {
            reserve = new byte[SIZE];
        }
    }

    static void spendOn(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            reserve = null;
        }
    }

    /** Garbage counts as used, so this errs on the safe side. */
    static boolean isHeapNearlyFull() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 10 * 9;
    }
}
