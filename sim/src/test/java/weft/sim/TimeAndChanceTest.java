package weft.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.replayed;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.sim.machine.Internals;

class TimeAndChanceTest {
    private static final Random OLDER = new Random();
    private static final List<Supplier<Long>> OLDER_CLOCKS = olderClocks();

    private interface Ticker {
        long millis();

        default long negated() {
            return -millis();
        }
    }

    /** They are made before the first simulation, and so before the hooks. */
    private static List<Supplier<Long>> olderClocks() {
        LongSupplier nanos = System::nanoTime;
        DoubleSupplier widened = System::currentTimeMillis;
        Ticker ticker = System::currentTimeMillis;
        LongSupplier forwarded = ticker::millis;
        return List.of(
                forwarded::getAsLong,
                () -> (long) widened.getAsDouble(),
                () -> -ticker.negated(),
                System::currentTimeMillis,
                () -> nanos.getAsLong() - System.nanoTime() + System.currentTimeMillis());
    }

    @SuppressWarnings("JavaUtilDate")
    private static List<Long> clocks() {
        LongSupplier byReference = System::currentTimeMillis;
        return List.of(
                System.currentTimeMillis(),
                byReference.getAsLong(),
                Instant.now().toEpochMilli(),
                Clock.systemUTC().millis(),
                new Date().getTime());
    }

    private static List<Object> draws() {
        return List.of(
                new Random().nextLong(),
                OLDER.nextLong(),
                OLDER.nextGaussian(),
                Math.random(),
                ThreadLocalRandom.current().nextLong(),
                new SplittableRandom().nextLong(),
                RandomGenerator.getDefault().nextLong(),
                RandomGenerator.of("Xoshiro256PlusPlus").nextLong(),
                new SecureRandom().nextLong(),
                UUID.randomUUID());
    }

    private static List<Object> drawsIn(long seed) throws Exception {
        List<Object> drawn = new ArrayList<>();
        Simulation.run(
                seed,
                _ -> drawn.addAll(
                        CompletableFuture.supplyAsync(TimeAndChanceTest::draws).get()));
        return drawn;
    }

    @Test
    void everyClockAndTimedWaitIsVirtual() throws Exception {
        SimulationResult result = replayed(1, sim -> {
            long start = System.nanoTime();
            Object monitor = new Object();
            Thread.sleep(ofHours(1));
            assertThat(new CountDownLatch(1).await(1, HOURS)).isFalse();
            assertThat(new CompletableFuture<>()
                            .completeOnTimeout("late", 1, HOURS)
                            .get())
                    .isEqualTo("late");
            assertThat(Executors.newScheduledThreadPool(1)
                            .schedule(() -> true, 1, HOURS)
                            .get())
                    .isTrue();
            waitOnce(monitor);
            assertThat(System.nanoTime() - start).isEqualTo(ofHours(5).toNanos());
            assertThat(clocks())
                    .containsOnly(Instant.parse("2025-01-01T05:00:00Z").toEpochMilli());
            assertThat(sim.now()).isEqualTo(Instant.now());
            RuntimeMXBean jvm = ManagementFactory.getRuntimeMXBean();
            assertThat(jvm.getUptime()).isEqualTo(ofHours(5).toMillis());
            assertThat(jvm.getStartTime() + jvm.getUptime()).isEqualTo(System.currentTimeMillis());
        });
        assertThat(result.elapsed()).isEqualTo(ofHours(5));
    }

    @SuppressWarnings("WaitNotInLoop")
    private static void waitOnce(Object monitor) throws InterruptedException {
        synchronized (monitor) {
            monitor.wait(ofHours(1).toMillis());
        }
    }

    @Test
    void referenceToAClockThatIsOlderThanTheAgentIsVirtualInsideAlone() throws Exception {
        long before = System.currentTimeMillis();
        replayed(
                1,
                sim -> assertThat(OLDER_CLOCKS)
                        .allMatch(clock -> clock.get() == sim.now().toEpochMilli()));
        assertThat(OLDER_CLOCKS.get(1).get()).isGreaterThanOrEqualTo(before);
    }

    /** It keeps its first reading, whose fraction of a second would move the expiry of idle connections. */
    @Test
    void clockOfTheJdksHttpClientOwesNothingToTheRealOne() throws Exception {
        MethodHandle now = Internals.method("jdk.internal.net.http.common.TimeSource", "now");
        Supplier<String> reading = () -> Internals.call(() -> now.invoke().toString());
        assertThat(reading.get()).doesNotContain("2025-01-01");
        replayed(1, _ -> assertThat(reading.get()).contains("2025-01-01T00:00:00"));
    }

    @Test
    void olderGeneratorThatJumpsInsideIsWholeAfterwards() throws Exception {
        var older = RandomGenerator.JumpableGenerator.of("Xoshiro256PlusPlus");
        Simulation.run(1, _ -> older.jump());
        assertThat(older.longs(3)).doesNotHaveDuplicates();
    }

    @Test
    void copiesAndJumpsOfANewGeneratorReplay() throws Exception {
        replayed(1, sim -> {
            var generator = RandomGenerator.JumpableGenerator.of("Xoshiro256PlusPlus");
            assertThat(generator.copy().nextLong()).isEqualTo(generator.nextLong());
            generator.jumps(3).forEach(each -> sim.log(Long.toString(each.nextLong())));
        });
    }

    @Test
    void lambdaThatServesAllRunsHasItsOwnHashCodeWhicheverRunAsksFirst() throws Exception {
        List<Integer> codes = new ArrayList<>();
        for (Runnable listener : List.<Runnable>of(Thread::yield, Thread::yield, () -> {})) {
            Simulation.run(1, _ -> {
                Thread.sleep(codes.size());
                codes.add(Objects.hashCode(listener));
            });
        }
        assertThat(codes.get(1)).isEqualTo(codes.get(0)).isNotEqualTo(codes.get(2));
    }

    @Test
    void everyDrawComesFromTheSeed() throws Exception {
        assertThat(drawsIn(1)).isEqualTo(drawsIn(1)).doesNotContainAnyElementsOf(drawsIn(2));
    }

    @Test
    void firstSignatureWithAKeyDrawsNoMoreThanLaterOnes() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        PrivateKey key = generator.generateKeyPair().getPrivate();
        replayed(1, sim -> {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key);
            sim.log(signature.sign().length + " " + UUID.randomUUID());
        });
    }

    @Test
    void generatorThatTheProgramSeedsKeepsItsSequence() throws Exception {
        Supplier<List<Long>> sequences = () -> Stream.of(
                        new Random(42),
                        new SplittableRandom(42).split(),
                        RandomGeneratorFactory.of("L32X64MixRandom").create(42),
                        RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(new byte[] {42}))
                .map(RandomGenerator::nextLong)
                .toList();
        List<Long> expected = sequences.get();
        Simulation.run(1, _ -> assertThat(sequences.get()).isEqualTo(expected));
    }

    @Test
    void nothingSeededSurvivesIntoRealUse() throws Exception {
        List<RandomGenerator> survivors = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            Simulation.run(
                    1,
                    _ -> survivors.addAll(List.of(
                            new Random(),
                            new SecureRandom(),
                            new SplittableRandom(),
                            RandomGenerator.getDefault(),
                            RandomGenerator.of("L64X1024MixRandom"))));
        }
        assertThat(survivors.stream().map(RandomGenerator::nextLong)).doesNotHaveDuplicates();
        assertThat(draws()).doesNotContainAnyElementsOf(draws());
    }

    @Test
    void otherThreadsStayRealMeanwhile() throws Exception {
        long before = System.currentTimeMillis();
        AtomicBoolean running = new AtomicBoolean();
        AtomicBoolean looked = new AtomicBoolean();
        FutureTask<SimulationResult> simulation = new FutureTask<>(() -> Simulation.run(1, _ -> {
            running.set(true);
            while (!looked.get()) {
                Thread.onSpinWait();
            }
        }));
        new Thread(simulation).start();
        try {
            while (!running.get() && !simulation.isDone()) {
                Thread.sleep(1);
            }
            assertThat(clocks()).allMatch(millis -> millis >= before);
            assertThat(draws()).doesNotContainAnyElementsOf(draws());
        } finally {
            looked.set(true);
        }
        simulation.get();
    }

    @Test
    void leaseThatIsTrustedAfterItsExpiryIsFound() {
        assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    sim.host("store.test", echo());
                    long expiry = System.currentTimeMillis() + 10_000;
                    sim.latency(ofSeconds(3), ofSeconds(4));
                    ask("store.test", "write under the lease");
                    assertThat(System.currentTimeMillis()).as("the lease").isLessThan(expiry);
                }))
                .hasMessageContaining("the lease");
    }

    @Test
    void hashTablesHaveOneOrder() throws Exception {
        replayed(1, sim -> {
            Map<Object, Integer> byIdentity = new HashMap<>();
            IntStream.range(0, 50).forEach(i -> byIdentity.put(new Object(), i));
            assertThat(byIdentity.keySet().stream().map(Object::hashCode)).doesNotHaveDuplicates();
            sim.log(byIdentity.toString());
            assertThat(Set.of(1, 2, 3, 4, 5)).containsExactly(1, 2, 3, 4, 5);
        });
    }

    @Test
    void collectorHasNoSay() throws Exception {
        Simulation.run(1, _ -> {
            WeakReference<Object> weak = new WeakReference<>(new Object());
            System.gc();
            assertThat(weak.get()).isNotNull();
        });
    }

    @Test
    void temporaryFilesOfOneSeedDoNotCollide(@TempDir Path folder) throws Exception {
        replayed(1, sim -> {
            Files.createTempFile(folder, "run", "");
            sim.log(UUID.randomUUID().toString());
        });
        assertThat(folder.toFile().list()).hasSize(2);
    }

    @Test
    void hotCodeKeepsTheStackTracesOfItsExceptions() throws Exception {
        Simulation.run(1, _ -> {});
        assertThat(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .getVMOption("OmitStackTraceInFastThrow")
                        .getValue())
                .isEqualTo("false");
    }
}
