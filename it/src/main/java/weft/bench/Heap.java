package weft.bench;

import java.lang.management.ManagementFactory;

/** Reads the live heap. */
final class Heap {
    private Heap() {}

    /** Pauses between collections, so that cleaners and other tasklets can let go of things. */
    static long settled() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            System.gc();
            Thread.sleep(200);
        }
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
