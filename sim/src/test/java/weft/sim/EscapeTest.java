package weft.sim;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.replayed;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weft.Weft;

/** Where a simulation meets the real world. */
class EscapeTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Object MONITOR = new Object();
    private static final Lock LOCK = new ReentrantLock();

    interface Guard {
        void around(Weft.Action<Exception> work) throws Exception;
    }

    private static void underMonitor(Weft.Action<Exception> work) throws Exception {
        synchronized (MONITOR) {
            work.run();
        }
    }

    private static void underLock(Weft.Action<Exception> work) throws Exception {
        LOCK.lock();
        try {
            work.run();
        } finally {
            LOCK.unlock();
        }
    }

    static Stream<Named<Guard>> guards() {
        return Stream.of(Named.of("a monitor", EscapeTest::underMonitor), Named.of("a lock", EscapeTest::underLock));
    }

    @ParameterizedTest
    @MethodSource("guards")
    void holderOutsideChangesNothing(Guard guard) throws Exception {
        Simulation.Script script = sim -> {
            sim.host("echo.test", echo());
            var other = CompletableFuture.runAsync(
                    () -> sim.log("meanwhile"), CompletableFuture.delayedExecutor(1, SECONDS));
            guard.around(() -> sim.log("has it"));
            Executors.newSingleThreadExecutor()
                    .submit(() -> {
                        guard.around(() -> sim.log(ask("echo.test", "a thread has it")));
                        return true;
                    })
                    .get();
            other.get();
        };
        SimulationResult alone = replayed(1, script);
        CountDownLatch held = new CountDownLatch(1);
        FutureTask<Boolean> holder = new FutureTask<>(() -> {
            guard.around(() -> {
                held.countDown();
                Thread.sleep(500);
            });
            return true;
        });
        new Thread(holder).start();
        held.await();
        assertThat(Simulation.run(1, script)).isEqualTo(alone);
        holder.get();
    }

    @Test
    void exchangeWithAThreadOutsideIsNamed() throws Exception {
        CountDownLatch question = new CountDownLatch(1);
        FutureTask<Boolean> answer = new FutureTask<>(() -> {
            question.await();
            Thread.sleep(50);
            return true;
        });
        Thread outsider = Thread.ofPlatform().name("helper-7").start(answer);
        while (outsider.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        SimulationResult result = Simulation.run(1, _ -> {
            question.countDown();
            answer.get();
        });
        assertThat(result.escapes())
                .anyMatch(escape ->
                        escape.startsWith("work for thread 'helper-N', which runs outside, from weft.sim.EscapeTest."));
        assertThat(result).asString().contains("may not replay");
    }

    @Test
    void forkJoinPoolThatIsAtWorkOutsideIsRefused() throws Exception {
        try (ForkJoinPool older = new ForkJoinPool(1)) {
            CountDownLatch working = new CountDownLatch(1);
            older.execute(working::countDown);
            working.await();
            Simulation.run(1, _ -> {
                assertThatThrownBy(() -> older.execute(() -> {}))
                        .hasMessageContaining("ForkJoinPool.submit is refused");
                assertThatThrownBy(() -> older.schedule(() -> {}, 1, SECONDS).get())
                        .hasMessageContaining("ForkJoinPool.submit is refused");
            });
        }
    }

    @Test
    void poolThatIsAtWorkOutsideIsRefused() throws Exception {
        try (ExecutorService older = Executors.newSingleThreadExecutor()) {
            older.submit(() -> {}).get();
            assertThatThrownBy(() -> Simulation.run(1, _ -> older.execute(() -> {})))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("ThreadPoolExecutor.execute is refused in a simulation");
        }
    }

    @Test
    void idlePoolServesEachRunAndThenTheRealWorld() throws Exception {
        try (ExecutorService shared = Executors.newFixedThreadPool(2)) {
            replayed(1, sim -> {
                sim.host("echo.test", echo());
                assertThat(shared.submit(() -> ask("echo.test", "hi")).get()).isEqualTo("hi");
            });
            assertThat(shared.submit(() -> Instant.now().toString()).get()).doesNotStartWith("2025-01-01");
        }
    }

    @Test
    void nothingReachesARealServer() throws Exception {
        try (ServerSocketChannel real = ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
                DatagramChannel realUdp = DatagramChannel.open().bind(real.getLocalAddress());
                SocketChannel older = SocketChannel.open();
                Selector olderSelector = Selector.open()) {
            InetSocketAddress address = (InetSocketAddress) real.getLocalAddress();
            Simulation.run(1, _ -> {
                assertThatThrownBy(() -> SocketChannel.open(address)).isInstanceOf(ConnectException.class);
                DatagramChannel.open().send(ByteBuffer.allocate(1), address);
                assertThat(InetAddress.ofLiteral("240.9.9.9").isReachable(100)).isFalse();
                assertThatThrownBy(() -> older.connect(address))
                        .hasMessageContaining("SocketChannelImpl.connect is refused");
                assertThatThrownBy(() -> realUdp.send(ByteBuffer.allocate(1), address))
                        .hasMessageContaining("send is refused");
                assertThatThrownBy(() -> new Socket(new Proxy(Proxy.Type.SOCKS, address)).connect(address))
                        .hasMessageContaining("Socket.connect is refused");
                assertThatThrownBy(olderSelector::select).hasMessageContaining("select is refused");
                assertThatThrownBy(AsynchronousSocketChannel::open)
                        .hasMessageContaining("AsynchronousSocketChannel.open is refused");
                assertThatThrownBy(() -> new ProcessBuilder("true").start())
                        .hasMessageContaining("ProcessBuilder.start is refused");
                new Thread(() -> {
                            try {
                                Thread.sleep(ofHours(1));
                            } catch (InterruptedException _) {
                                // It would go on now, if it were not stopped.
                            } finally {
                                assertThatThrownBy(() -> new Socket(LOOPBACK, address.getPort()))
                                        .isNotNull();
                            }
                        })
                        .start();
                Thread.sleep(1);
            });
            real.configureBlocking(false);
            realUdp.configureBlocking(false);
            assertThat(real.accept()).isNull();
            assertThat(realUdp.receive(ByteBuffer.allocate(1))).isNull();
        }
    }

    @Test
    void threadOfAStaticInitialiserIsKeptFromTheNetwork() throws Exception {
        Simulation.run(1, _ -> assertThat(Eager.ATTEMPT).isNotNull());
        assertThatThrownBy(Eager.ATTEMPT::get)
                .hasMessageContaining("the static initialiser of " + Eager.class.getName());
    }

    @Test
    void olderConnectionCarriesNothing(@TempDir Path folder) throws Exception {
        try (ServerSocket real = new ServerSocket(0, 1, LOOPBACK);
                SocketChannel older = SocketChannel.open(real.getLocalSocketAddress());
                Socket accepted = real.accept();
                FileChannel file = FileChannel.open(Files.writeString(folder.resolve("file"), "text"), READ, WRITE)) {
            accepted.getOutputStream().write(1);
            Simulation.run(1, _ -> {
                PrintStream printer = new PrintStream(older.socket().getOutputStream());
                printer.println("text");
                assertThat(printer.checkError()).isTrue();
                assertThatThrownBy(() -> file.transferTo(0, 1, older)).hasMessageContaining("transferTo is refused");
                assertThatThrownBy(() -> file.transferFrom(older, 0, 1))
                        .hasMessageContaining("transferFrom is refused");
            });
            older.shutdownOutput();
            assertThat(accepted.getInputStream().readAllBytes()).isEmpty();
        }
    }

    @Test
    void actionOfACleanerRunsOnlyWhenItIsCalledFor() throws Exception {
        List<String> cleaned = new CopyOnWriteArrayList<>();
        Cleaner cleaner = Cleaner.create();
        Simulation.run(1, _ -> {
            cleaner.register(new Object(), () -> cleaned.add("dropped"));
            Cleaner.Cleanable called = cleaner.register(new Object(), () -> cleaned.add("called"));
            called.clean();
            called.clean();
        });
        CountDownLatch collected = new CountDownLatch(1);
        cleaner.register(new Object(), collected::countDown);
        while (!collected.await(10, TimeUnit.MILLISECONDS)) {
            System.gc();
        }
        assertThat(cleaned).containsExactly("called");
    }

    @Test
    void initialiserHasASealedCommonPoolAndLeavesTheRealOneAlone() throws Exception {
        Simulation.run(1, _ -> assertThat(Pooled.ATTEMPT).isNotNull());
        assertThatThrownBy(Pooled.ATTEMPT::get).hasMessageContaining("the common pool of static initialisers");
        FutureTask<Object> atOnce = new FutureTask<>(new Binder());
        FutureTask<Object> delayed = new FutureTask<>(new Binder());
        Pooled.POOL.execute(atOnce);
        Pooled.POOL.schedule(delayed, 1, NANOSECONDS).get();
        ((ServerSocket) atOnce.get()).close();
        ((ServerSocket) delayed.get()).close();
    }

    @Test
    void initialiserMayStartAProcessOnlyToAttachByteBuddy() throws Exception {
        Simulation.run(1, _ -> {
            assertThat(ByteBuddyAgent.OUTCOME).isEqualTo("status 0");
            assertThat(Forking.OUTCOME).contains("ProcessBuilder.start is refused");
        });
    }

    @Test
    void portOfAnInitialiserLeavesTheFirstRunAlone() throws Exception {
        replayed(1, sim -> sim.log(Listening.PORT + " " + new ServerSocket(0).getLocalPort()));
    }

    @Test
    void threadThatALogStartsInARunServesAllLaterUse() throws Exception {
        BlockingQueue<String> queued = new LinkedBlockingQueue<>();
        FutureTask<List<String>> written = new FutureTask<>(() -> List.of(queued.take(), queued.take(), queued.take()));
        Thread writer = Thread.ofPlatform().daemon().unstarted(written);
        Logger log = Logger.getAnonymousLogger();
        log.setFilter(entry -> {
            if (writer.getState() == Thread.State.NEW) {
                writer.start();
            }
            queued.add(entry.getMessage());
            return false;
        });
        replayed(1, _ -> log.info("inside"));
        log.info("outside");
        assertThat(written.get()).containsExactly("inside", "inside", "outside");
    }

    @Test
    void logWaitsForItsThreadInNoVirtualTime() throws Exception {
        Logger log = Logger.getAnonymousLogger();
        log.setFilter(_ -> {
            Thread writer = Thread.ofPlatform().start(() -> LockSupport.parkNanos(20_000_000));
            assertThatCode(() -> writer.join(1000)).doesNotThrowAnyException();
            return false;
        });
        assertThat(replayed(1, _ -> log.info("stop")).elapsed()).isZero();
    }

    @Test
    void failureThatDoesNotReplaySaysWhereItDiffers() {
        AtomicInteger runs = new AtomicInteger();
        Throwable failure = catchThrowable(() -> Simulation.run(1, sim -> {
            sim.log("run " + runs.incrementAndGet());
            throw new IllegalStateException();
        }));
        assertThat(SimulationReport.of(failure).result().escapes())
                .singleElement()
                .asString()
                .contains("the first event to differ was '0.000000  main  run 2', in place of '0.000000  main  run 1'");
    }

    @Test
    void offloadInAStaticInitialiserDoesNotHang() throws Exception {
        Simulation.run(1, _ -> assertThat(Loaded.VALUE).isEqualTo("loaded"));
    }

    private static final class Loaded {
        static final String VALUE = Weft.offload(() -> "loaded");
    }

    private static String runProcess() {
        try {
            return "status " + new ProcessBuilder("true").start().waitFor();
        } catch (IOException | InterruptedException e) {
            return e.toString();
        }
    }

    private static int freePort() {
        try (ServerSocket probe = new ServerSocket(0)) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class ByteBuddyAgent {
        static final String OUTCOME = runProcess();
    }

    private static final class Forking {
        static final String OUTCOME = runProcess();
    }

    private static final class Listening {
        static final int PORT = freePort();
    }

    private static final class Pooled {
        static final ForkJoinPool POOL = ForkJoinPool.commonPool();
        static final FutureTask<Object> ATTEMPT = new FutureTask<>(new Binder());

        static {
            ForkJoinPool.commonPool().execute(ATTEMPT);
        }
    }

    private static final class Eager {
        static final FutureTask<Object> ATTEMPT = new FutureTask<>(new Binder());

        static {
            new Thread(ATTEMPT).start();
        }
    }

    private static final class Binder implements Callable<Object> {
        @Override
        public Object call() throws IOException {
            return new ServerSocket(0, 1, LOOPBACK);
        }
    }
}
