package weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import weft.Weft;

/** A socket belongs to no hub and no thread. */
class MovingSocketTest {
    @AutoClose
    private final Sockets sockets = Sockets.cooperative();

    static Stream<Arguments> pairsOfCallers() {
        return Stream.of(Caller.values())
                .flatMap(a -> Stream.of(Caller.values()).map(b -> Arguments.of(a, b)));
    }

    private Socket echoed() throws IOException {
        Sockets.Pair pair = sockets.connect();
        var _ = Caller.TASKLET.start(
                () -> pair.peer().getInputStream().transferTo(pair.peer().getOutputStream()));
        return pair.client();
    }

    @ParameterizedTest
    @MethodSource("pairsOfCallers")
    void readerAndWriterWorkAtOnceFromDifferentPlaces(Caller reader, Caller writer) throws Exception {
        Socket socket = echoed();
        byte[] sent = new byte[20_000_000];
        new Random(1).nextBytes(sent);
        Future<?> written = writer.start(() -> {
            socket.getOutputStream().write(sent);
            return null;
        });
        assertThat(Arrays.mismatch(reader.call(() -> socket.getInputStream().readNBytes(sent.length)), sent))
                .isEqualTo(-1);
        written.get();
    }

    @Test
    void socketsPassBetweenLiveHubsAndThreadsAsInAPool() throws Exception {
        BlockingQueue<Socket> pool = new LinkedBlockingQueue<>(List.of(echoed(), echoed(), echoed()));
        List<Future<?>> borrowers = new ArrayList<>();
        for (int id = 0; id < 9; id++) {
            int mark = id;
            borrowers.add(List.of(Caller.values()).get(id % 3).start(() -> {
                for (int i = 0; i < 500; i++) {
                    Socket socket = pool.take();
                    socket.getOutputStream().write(mark);
                    assertThat(socket.getInputStream().read(new byte[2])).isEqualTo(1);
                    pool.put(socket);
                }
                return null;
            }));
        }
        for (Future<?> borrower : borrowers) {
            borrower.get();
        }
    }

    @Test
    void morePlatformThreadsThanPrivateSelectorsAreAllServed() throws Exception {
        List<Sockets.Pair> pairs = new ArrayList<>();
        List<Future<Integer>> readers = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            Sockets.Pair pair = sockets.connect();
            pairs.add(pair);
            readers.add(Caller.PLATFORM.start(pair.client().getInputStream()::read));
        }
        for (int i = 0; i < pairs.size(); i++) {
            pairs.get(i).peer().getOutputStream().write(i);
            assertThat(readers.get(i).get()).isEqualTo(i & 0xFF);
        }
    }

    @Test
    void closeDoesNotHangOnAStalledHub() throws Exception {
        Sockets.Pair pair = sockets.connect();
        AtomicBoolean closed = new AtomicBoolean();
        Weft.run(() -> {
            Weft.spawn(() -> pair.peer().getOutputStream().write(1));
            assertThat(pair.client().getInputStream().read()).isEqualTo(1);
            Thread.ofPlatform().start(new FutureTask<>(() -> {
                pair.client().close();
                closed.set(pair.peer().getInputStream().read() == -1);
                return null;
            }));
            while (!closed.get() && !Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
            }
        });
        assertThat(closed).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void racingClosesLeaveNoDescriptorBehind(Caller caller) throws Exception {
        ServerSocket server = sockets.listen(Sockets.LOOPBACK, 0);
        Callable<Long> churn = () -> {
            for (int i = 0; i < 300; i++) {
                Sockets.Pair pair = sockets.connect(server);
                InputStream in = pair.client().getInputStream();
                Future<Throwable> read = caller.start(() -> catchThrowable(in::read));
                LockSupport.parkNanos(i * 1000L);
                pair.client().close();
                assertThat(read.get()).hasMessage("Socket closed");
                pair.peer().close();
            }
            return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                    .getOpenFileDescriptorCount();
        };
        long afterWarmUp = churn.call();
        assertThat(churn.call()).isLessThanOrEqualTo(afterWarmUp + 2); // The listener may have gained a selector.
    }
}
