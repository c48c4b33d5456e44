package weft.spin;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import weft.Weft;
import weft.hub.Fiber;

/** The programs of {@link SpinTest}. Each loop waits for another tasklet as some library does. */
final class Spins {
    private static final Object MONITOR = new Object();
    private static final List<String> KINDS = List.of(
            "monitor", "method", "block", "hint", "helper", "ownHandler", "readLock", "park", "sleep", "queue", "lock");

    private static volatile boolean done;
    private static int ticks;

    private Spins() {}

    static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        CompletableFuture.delayedExecutor(40, TimeUnit.SECONDS).execute(() -> runtime.halt(1));
        switch (args[0]) {
            case "computations" ->
                Weft.hub().stallThreshold(Duration.ofHours(1)).run(Spins::computations);
            case "initialiser" -> Weft.run(Spins::initialiser);
            case "all" -> {
                free(KINDS);
                IO.println(socketsAreCooperative() ? "cooperative" : "the JDK's");
            }
            default -> free(List.of(args[0]));
        }
    }

    /** Were each later spin to cost as much as the first, this would not end in time. */
    private static void free(List<String> kinds) throws Exception {
        for (String hint : kinds.stream()
                .filter(Set.of("hint", "helper", "lambda")::contains)
                .toList()) {
            // So that the loop is compiled before it first spins on a hub.
            done = false;
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(() -> done = true);
            spin(hint);
        }
        for (String kind : kinds) {
            for (int round = 0; round < 100; round++) {
                done = false;
                Weft.run(() -> {
                    Weft.spawn(() -> spin(kind));
                    Weft.spawn(() -> done = true);
                });
            }
        }
        IO.println("freed");
    }

    private static void spin(String kind) {
        switch (kind) {
            case "monitor" -> {
                while (!done) {
                    Instant now = Instant.now();
                    synchronized (MONITOR) {
                        ticks += now.hashCode();
                    }
                }
            }
            case "method" -> {
                while (!isDone()) {
                    ticks += Instant.now().hashCode();
                }
            }
            case "block" -> {
                while (!peek()) {
                    ticks += Instant.now().hashCode();
                }
            }
            case "hint" -> {
                while (!done) {
                    Thread.onSpinWait();
                }
            }
            case "helper" -> {
                while (!done) {
                    pause();
                }
            }
            case "lambda" -> {
                Runnable pause = () -> Thread.onSpinWait();
                while (!done) {
                    pause.run();
                }
            }
            case "ownHandler" -> {
                Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {});
                relock(new ReentrantLock());
            }
            case "readLock" -> relock(new ReentrantReadWriteLock().readLock());
            case "park" -> {
                Thread.currentThread().interrupt();
                while (!done) {
                    LockSupport.parkNanos(10_000);
                }
            }
            case "sleep" -> retryInterrupted(() -> Thread.sleep(1));
            case "queue" -> retryInterrupted(new LinkedBlockingQueue<>()::take);
            default -> relock(new ReentrantLock());
        }
    }

    private static void pause() {
        Thread.onSpinWait();
    }

    private static void relock(Lock lock) {
        while (!done) {
            lock.lock();
            try {
                ticks++;
            } finally {
                lock.unlock();
            }
        }
    }

    private static boolean peek() {
        synchronized (MONITOR) {
            return done;
        }
    }

    private static synchronized boolean isDone() {
        return done;
    }

    private static void retryInterrupted(Weft.Action<InterruptedException> wait) {
        Thread.currentThread().interrupt();
        while (!done) {
            try {
                wait.run();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void computations() {
        long turns = Weft.current().runCount();
        compute(Duration.ofMillis(700));
        for (int round = 0; round < 2; round++) {
            synchronized (MONITOR) {
                compute(Duration.ofMillis(350));
            }
        }
        computeWithRareLocks();
        computeBesideAnUnusedCase();
        IO.println(Weft.current().runCount() - turns + " switches");
    }

    private static void compute(Duration time) {
        for (Instant end = Instant.now().plus(time); Instant.now().isBefore(end); ) {
            ticks++;
        }
    }

    private static void computeWithRareLocks() {
        for (Instant end = Instant.now().plusMillis(700); Instant.now().isBefore(end); ) {
            if (++ticks % 100_000 == 0) {
                synchronized (MONITOR) {
                    ticks++;
                }
            }
        }
    }

    private static void computeBesideAnUnusedCase() {
        for (Instant end = Instant.now().plusMillis(200); Instant.now().isBefore(end); ) {
            switch (KINDS.size()) {
                case 0 -> {
                    synchronized (MONITOR) {
                        ticks--;
                    }
                }
                default -> ticks++;
            }
        }
    }

    private static void initialiser() {
        Object loud = new Object() {
            @Override
            public String toString() {
                Weft.sleep(Duration.ofHours(1));
                return "";
            }
        };
        Weft.spawn(() -> System.err.printf("%s", loud));
        Weft.spawn(() -> Table.ROWS.size());
    }

    private static final class Table {
        static final List<String> ROWS = load();

        private static List<String> load() {
            System.err.println("loading");
            return List.of();
        }
    }

    private static boolean socketsAreCooperative() throws Exception {
        return Weft.run(() -> {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                    Socket peer = server.accept()) {
                Weft.spawn(() -> client.getOutputStream().write(1));
                return peer.getInputStream().read() == 1
                        && Fiber.current("The test").hub().socketEvents() > 0;
            }
        });
    }
}
