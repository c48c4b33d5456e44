package weft.bench;

import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import picocli.CommandLine.Command;
import weft.Channel;
import weft.Weft;
import weft.net.CooperativeSockets;

@Command(name = "parked", description = "The heap of a million parked tasklets, and the CPU time of an idle hub.")
final class ParkedBenchmark implements Callable<Integer> {
    private static final int COUNT = 1_000_000;
    private static final Duration IDLE = Duration.ofSeconds(5);

    @Override
    public Integer call() throws Exception {
        double tasklets = Weft.hub().stallThreshold(Duration.ofMinutes(1)).run(ParkedBenchmark::bytesPerTasklet);
        double threads = bytesPerVirtualThread();
        IO.println(String.format(
                Locale.ROOT,
                "Bytes of heap, parked: %.0f for a tasklet, %.0f for a virtual thread: %.2fx",
                tasklets,
                threads,
                tasklets / threads));
        Weft.run(ParkedBenchmark::idle);
        return 0;
    }

    private static double bytesPerTasklet() throws InterruptedException {
        long before = Heap.settled();
        try (Channel<String> never = new Channel<>()) {
            for (int i = 0; i < COUNT; i++) {
                Weft.spawn(() -> never.iterator().hasNext());
            }
            Weft.schedule();
            return (double) (Heap.settled() - before) / -never.balance();
        }
    }

    private static double bytesPerVirtualThread() throws InterruptedException {
        long before = Heap.settled();
        CountDownLatch started = new CountDownLatch(COUNT);
        Semaphore gate = new Semaphore(0);
        for (int i = 0; i < COUNT; i++) {
            Thread.startVirtualThread(() -> {
                started.countDown();
                gate.acquireUninterruptibly();
            });
        }
        started.await();
        return (double) (Heap.settled() - before) / COUNT;
    }

    /** Measures from a pool thread, so that the hub has no cause to wake. */
    private static void idle() throws Exception {
        try (ServerSocket server =
                CooperativeSockets.serverFactory().createServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Weft.scope(() -> {
                Weft.spawnDaemon(() -> server.accept());
                Weft.spawnDaemon(() -> Weft.sleep(Duration.ofHours(1)));
                long nanos = Weft.offload(() -> {
                    Thread.sleep(500);
                    long before = cpuOfWeftsThreads();
                    Thread.sleep(IDLE);
                    return cpuOfWeftsThreads() - before;
                });
                IO.println("CPU time of Weft's threads in " + IDLE.toSeconds() + " idle seconds: " + nanos + " ns");
            });
        }
    }

    private static long cpuOfWeftsThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("weft-") && !thread.equals(Thread.currentThread()))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }
}
