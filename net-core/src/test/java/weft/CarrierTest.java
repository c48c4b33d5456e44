package weft;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.InputStream;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** The hazards of sharing a carrier with the JDK's own machinery. */
class CarrierTest {
    @Test
    void virtualThreadStartedByATaskletOutlivesTheHub() throws Exception {
        CountDownLatch hubEnded = new CountDownLatch(1);
        FutureTask<String> stray = new FutureTask<>(() -> {
            hubEnded.await();
            Thread.sleep(1);
            return catchThrowable(Weft::current).getMessage();
        });
        Weft.run(() -> Thread.ofVirtual().start(stray));
        hubEnded.countDown();
        assertThat(stray.get()).contains("works only in a tasklet");
    }

    /** Nothing else in this JVM does I/O on a virtual thread, so it is a tasklet that starts the JDK's pollers. */
    @Test
    void theJdksPollersOutliveTheHubThatStartedThem() throws Exception {
        Callable<Integer> slowRead = () -> {
            try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                    Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                    Socket peer = server.accept()) {
                Thread.ofPlatform().start(new FutureTask<>(() -> {
                    Thread.sleep(30);
                    peer.getOutputStream().write(42);
                    return null;
                }));
                return client.getInputStream().read();
            }
        };
        assertThat(Weft.run(slowRead)).isEqualTo(42);
        FutureTask<Integer> afterwards = new FutureTask<>(slowRead);
        Thread.ofVirtual().start(afterwards);
        assertThat(afterwards.get()).isEqualTo(42);
    }

    /** An interrupt closes the channel, and this channel's close needs a lock that another tasklet holds. */
    @Test
    void killRunsNoUserCodeOnTheBareCarrier() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        List<String> events = new ArrayList<>();
        InputStream stream = new InputStream() {
            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws InterruptedIOException {
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
                throw new InterruptedIOException();
            }

            @Override
            public void close() {
                lock.lock();
                try {
                    events.add("closed on a virtual thread: "
                            + Thread.currentThread().isVirtual());
                } finally {
                    lock.unlock();
                }
            }
        };
        Weft.run(() -> {
            Weft.spawn(() -> assertThatThrownBy(() -> Weft.timeout(
                            ofMillis(1), () -> Channels.newChannel(stream).read(ByteBuffer.allocate(1))))
                    .isInstanceOf(TimeoutException.class));
            lock.lock();
            try {
                while (!lock.hasQueuedThreads()) {
                    Weft.sleep(ofMillis(1));
                }
            } finally {
                lock.unlock();
            }
        });
        assertThat(events).containsExactly("closed on a virtual thread: true");
    }

    @Test
    void idleHubBlocksInItsSelector() throws Exception {
        long cpuTimeAtRest = Weft.run(() -> {
            Thread carrier = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("weft-hub-"))
                    .findFirst()
                    .orElseThrow();
            Thread.currentThread().interrupt(); // A flag that reached the carrier would make its selector spin.
            return Weft.offload(() -> {
                // A thread that spins never stops using processor time, so this would never end.
                var threads = ManagementFactory.getThreadMXBean();
                long before;
                long after = threads.getThreadCpuTime(carrier.threadId());
                do {
                    before = after;
                    Thread.sleep(300);
                    after = threads.getThreadCpuTime(carrier.threadId());
                } while (after != before);
                return after;
            });
        });
        assertThat(cpuTimeAtRest).isPositive();
    }
}
