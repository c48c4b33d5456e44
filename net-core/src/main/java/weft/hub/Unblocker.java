package weft.hub;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;

/** The JDK's thread that wakes a virtual thread whose monitor has come free. */
final class Unblocker {
    private Unblocker() {}

    static boolean isCalling() {
        return Thread.currentThread().getName().equals("VirtualThread-unblocker");
    }

    /** Returns once it has dealt with every monitor that is free by now. For a bare carrier. */
    static void catchUp() {
        // It works in batches, each in no set order. So only the second probe shows that the batch of the first is
        // done.
        Uninterruptibly.run(Unblocker::probe);
        Uninterruptibly.run(Unblocker::probe);
    }

    /** Has one virtual thread wait for another's monitor, and runs both to their ends. */
    @SuppressWarnings("ThreadPriorityCheck") // The scheduler is the queue.
    private static void probe() throws InterruptedException {
        BlockingQueue<Runnable> ready = new LinkedTransferQueue<>();
        Runnable holdMonitor = () -> {
            synchronized (ready) {
                Thread.yield();
            }
        };
        Thread.Builder probes = VirtualThreads.scheduledBy(ready::add).inheritInheritableThreadLocals(false);
        Thread first = probes.start(holdMonitor);
        Thread second = probes.start(holdMonitor);
        while (first.isAlive() || second.isAlive()) {
            ready.take().run();
        }
    }
}
