package weft.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.sim.Programs.PORT;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weft.DeadlockException;
import weft.Tasklet;
import weft.Weft;

@SuppressWarnings("AddressSelection") // A simulated host has one address.
class SearchTest {
    private static final boolean HAS_CORES = Runtime.getRuntime().availableProcessors() > 1;

    private static SimulationReport failureOf(Simulation.Script script) {
        Throwable failure = catchThrowable(() -> Simulation.explore(1000, script));
        assertThat(failure).as("what the search has found").isNotNull();
        return SimulationReport.of(failure);
    }

    private static void together(Runnable... pieces) throws InterruptedException {
        List<Thread> threads = Stream.of(pieces).map(Thread::new).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void loseAnUpdate(Simulation sim) throws InterruptedException {
        int[] count = {0};
        together(() -> count[0]++, () -> count[0]++);
        assertThat(count[0]).isEqualTo(2);
    }

    /** Returns whether the answer came. */
    private static boolean asksOnce(String host) {
        try (Socket socket = new Socket(host, PORT)) {
            socket.setSoTimeout(1000);
            return ask(socket, "hello").equals("hello");
        } catch (IOException _) {
            return false;
        }
    }

    @Test
    void raceIsShrunkToOneSwitchWithItsLineAndReplaysFromItsToken() {
        SimulationReport report = failureOf(SearchTest::loseAnUpdate);
        assertThat(report.steps()).isOne();
        assertThat(report.token()).matches("\\d+[a-z]?-\\w{6}");
        assertThat(report.getMessage())
                .contains("Simulation.replay(\"" + report.token() + "\", ...)")
                .containsPattern(
                        "(?s)is switched out, at SearchTest.lambda.*SearchTest.java:\\d+.*goes on, after thread.*! .*Assertion");
        assertThat(report.page().orElseThrow()).content().contains("is switched out");

        Throwable again =
                catchThrowable(() -> Simulation.replay(" " + report.token() + "\n", SearchTest::loseAnUpdate));
        assertThat(SimulationReport.of(again).token()).isEqualTo(report.token());
        assertThat(failureOf(SearchTest::loseAnUpdate).token()).isEqualTo(report.token());
    }

    @Test
    void singleRunsSwitchInTheProjectsCodeToo() {
        assertThat(LongStream.rangeClosed(1, 200))
                .anyMatch(seed ->
                        catchThrowable(() -> Simulation.run(seed, SearchTest::loseAnUpdate)) instanceof AssertionError);
    }

    @Test
    void scriptRacesWithItsThreads() {
        assertThat(failureOf(_ -> {
                            AtomicInteger count = new AtomicInteger();
                            Thread other = Thread.ofVirtual().start(count::incrementAndGet);
                            count.set(count.get() + 1);
                            other.join();
                            assertThat(count).hasValue(2);
                        })
                        .getMessage())
                .contains("tasklet 'main' is switched out");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void taskletsOfOneHubKeepTheirOrderAndTheirTurnsBesideThreads(boolean onAFurtherHub) throws Exception {
        SearchResult result = Simulation.explore(200, _ -> {
            AtomicInteger noise = new AtomicInteger();
            Thread.ofPlatform().start(() -> IntStream.range(0, 50).forEach(_ -> noise.incrementAndGet()));
            Queue<String> events = new ConcurrentLinkedQueue<>();
            Weft.Action<RuntimeException> both = () -> Stream.of("a", "b")
                    .forEach(name -> Weft.spawn(() -> {
                        events.add(name + 1);
                        events.add(name + 2);
                        Weft.schedule();
                        events.add(name + 3);
                    }));
            if (onAFurtherHub) {
                FutureTask<Boolean> hub = new FutureTask<>(() -> {
                    Weft.run(both);
                    return true;
                });
                together(hub);
                hub.get();
            } else {
                Weft.scope(both);
            }
            assertThat(events).containsExactly("a1", "a2", "b1", "b2", "a3", "b3");
        });
        assertThat(result.switches()).isPositive();
    }

    @Test
    void threadThatSpinsDoesNotStarveOneThatIsSwitchedOut() throws Exception {
        SearchResult result = Simulation.explore(40, _ -> {
            AtomicBoolean done = new AtomicBoolean();
            together(() -> done.set(true), () -> {
                while (!done.get()) {
                    Thread.onSpinWait();
                }
            });
        });
        assertThat(result.switches()).isPositive();
    }

    @Test
    void stallsAreShortAndLeaveTheScriptsTimeExact() throws Exception {
        Simulation.explore(100, sim -> {
            AtomicInteger beats = new AtomicInteger();
            ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
            var _ = pool.scheduleAtFixedRate(() -> beats.set(beats.get() + 1), 0, 5, MILLISECONDS);
            Future<Instant> due = pool.schedule(sim::now, 500, MILLISECONDS);
            Instant start = sim.now();
            Thread.sleep(900);
            assertThat(sim.now()).isEqualTo(start.plusMillis(900));
            assertThat(due.get()).isBetween(start.plusMillis(500), start.plusMillis(620));
        });
    }

    @Test
    void invariantIsCheckedBetweenAnyTwoTurnsAndAfterTheLast() {
        assertThat(failureOf(sim -> {
                            Set<String> leaders = new HashSet<>();
                            sim.always("one leader", () -> leaders.size() <= 1);
                            leaders.addAll(List.of("a", "b"));
                            Weft.schedule();
                            leaders.remove("a");
                        })
                        .getMessage())
                .contains("\"1-none\"", "'one leader' does not hold, at SearchTest.");
        assertThatThrownBy(() -> Simulation.run(1, sim -> sim.always("nothing", () -> false)))
                .hasMessage("'nothing' does not hold");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void invariantIsNotCheckedHalfwayThroughACriticalSection(boolean withMonitor, boolean conditionLocks)
            throws Exception {
        SearchResult result = Simulation.explore(200, sim -> {
            AtomicIntegerArray accounts = new AtomicIntegerArray(2);
            ReentrantLock lock = new ReentrantLock();
            Function<BooleanSupplier, Boolean> guarded = work -> {
                if (withMonitor) {
                    synchronized (accounts) {
                        return work.getAsBoolean();
                    }
                }
                lock.lock();
                try {
                    return work.getAsBoolean();
                } finally {
                    lock.unlock();
                }
            };
            BooleanSupplier balanced = () -> accounts.get(0) + accounts.get(1) == 0;
            sim.always("balanced", conditionLocks ? () -> guarded.apply(balanced) : balanced);
            Runnable transfer =
                    () -> assertThat(guarded.apply(() -> accounts.decrementAndGet(0) == -accounts.incrementAndGet(1)))
                            .isTrue();
            together(transfer, transfer, transfer);
        });
        assertThat(result.switches()).isPositive();
    }

    @Test
    void searchFailsIfAConditionHoldsInNoSeed() throws Exception {
        Function<Boolean, Simulation.Script> script = withChaos -> sim -> {
            AtomicBoolean unanswered = new AtomicBoolean();
            sim.sometimes("a call fails", unanswered::get);
            sim.host("echo.test", echo());
            if (withChaos) {
                sim.chaos(ofSeconds(1));
            }
            unanswered.set(!asksOnce("echo.test"));
        };
        assertThat(Simulation.explore(100, script.apply(true)).reached().get("a call fails"))
                .isBetween(1L, 99L);
        assertThatThrownBy(() -> Simulation.explore(100, script.apply(false)))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("'a call fails' never held");
    }

    @Test
    void resultCountsOnlyTheFaultsThatHitSomething() throws Exception {
        Function<Boolean, Simulation.Script> script = talks -> sim -> {
            sim.host("echo.test", echo());
            Tasklet<?> chaos = sim.chaos(ofSeconds(1));
            while (talks && chaos.isAlive()) {
                asksOnce("echo.test");
            }
            chaos.join();
        };
        SearchResult idle = Simulation.explore(100, script.apply(false));
        assertThat(idle.faults()).isPositive();
        assertThat(idle.hits()).isEmpty();

        SearchResult busy = Simulation.explore(100, script.apply(true));
        assertThat(busy.hits()).containsOnlyKeys(EnumSet.complementOf(EnumSet.of(Fault.DATAGRAM_LOSS)));
        assertThat(busy.faultsThatHit()).isLessThan(busy.faults());
    }

    @Test
    void aimedFaultsAreOfTheKindsAskedForAndAreMendedWithTheChaos() throws Exception {
        SearchResult result = Simulation.explore(200, sim -> {
            sim.host("echo.test", echo());
            try (Socket socket = new Socket("echo.test", PORT)) {
                sim.chaos(ofSeconds(2), Fault.PARTITION);
                for (int i = 0; i < 5; i++) {
                    assertThat(ask(socket, "n" + i)).isEqualTo("n" + i);
                }
            }
            assertThat(Weft.elapsed()).isLessThan(ofMillis(2200));
        });
        assertThat(result.hits()).containsOnlyKeys(Fault.PARTITION);
    }

    @Test
    void answerCanComeInTheLastMicrosecondBeforeItsTimeOut() {
        SimulationReport report = failureOf(sim -> {
            sim.host("echo.test", echo());
            try (Socket socket = new Socket("echo.test", PORT)) {
                sim.chaos(ofSeconds(5), Fault.LATENCY);
                Weft.schedule();
                Instant start = sim.now();
                socket.setSoTimeout(1000);
                ask(socket, "?");
                assertThat(Duration.between(start, sim.now()))
                        .isLessThan(ofSeconds(1).minusNanos(2000));
            } catch (SocketTimeoutException _) {
                // That is not what it looks for.
            }
        });
        assertThat(report.getMessage()).contains("echo.test  its message to main is held up");
    }

    @Test
    void datagramCanBeHeldUpOrLost() {
        for (Fault kind : List.of(Fault.LATENCY, Fault.DATAGRAM_LOSS)) {
            SimulationReport report = failureOf(sim -> {
                AtomicInteger heard = new AtomicInteger();
                sim.host("log.test", () -> {
                    try (DatagramSocket socket = new DatagramSocket(PORT)) {
                        while (true) {
                            socket.receive(new DatagramPacket(new byte[1], 1));
                            heard.incrementAndGet();
                        }
                    }
                });
                try (DatagramSocket socket = new DatagramSocket()) {
                    socket.connect(InetAddress.getByName("log.test"), PORT);
                    sim.chaos(ofSeconds(1000), kind);
                    Weft.sleep(ofMillis(1));
                    socket.send(new DatagramPacket(new byte[1], 1));
                    socket.send(new DatagramPacket(new byte[1], 1));
                }
                Weft.sleep(ofMillis(50));
                assertThat(heard).hasPositiveValue();
            });
            assertThat(report.getMessage()).contains(kind == Fault.LATENCY ? "is held up" : "is lost");
        }
    }

    @Test
    void reportOfALongRunIsAFewLinesAndKeepsAnEarlyFault() {
        SimulationReport report = failureOf(sim -> {
            sim.host("echo.test", echo());
            Tasklet<?> chaos = sim.chaos(ofSeconds(1), Fault.RESET);
            boolean answered = asksOnce("echo.test");
            chaos.kill();
            IntStream.range(0, answered ? 0 : 12_000).forEach(line -> sim.log("line " + line));
            assertThat(answered).isTrue();
        });
        assertThat(report.getMessage().lines())
                .hasSizeLessThan(30)
                .anyMatch(line -> line.matches("\\*.*reset, at .*java:\\d+\\)"));
    }

    @Test
    void seedThatDoesNotRepeatIsReportedWithItsFirstDifference() {
        AtomicInteger runs = new AtomicInteger();
        Throwable failure = catchThrowable(() -> Simulation.explore(1, sim -> {
            sim.log("the same");
            sim.log("run " + runs.incrementAndGet());
            assertThat(runs).hasValueGreaterThan(1);
        }));
        assertThat(SimulationReport.of(failure).getMessage())
                .containsPattern("first event to differ was '.*run 2', in place of '.*run 1'");
    }

    @Test
    void seedsRunSideBySideAndTheLowestFailureIsThrown() {
        AtomicLong highestBegun = new AtomicLong();
        SimulationReport report = failureOf(sim -> {
            highestBegun.accumulateAndGet(sim.seed(), Math::max);
            while (sim.seed() == 40 && highestBegun.get() == 40 && HAS_CORES) {
                Thread.onSpinWait();
            }
            assertThat(sim.seed()).isLessThan(40);
        });
        assertThat(report.result().seed()).isEqualTo(40);
    }

    @Test
    void interruptEndsASearch() throws Exception {
        AtomicInteger begun = new AtomicInteger();
        FutureTask<SearchResult> search =
                new FutureTask<>(() -> Simulation.explore(Integer.MAX_VALUE, _ -> begun.incrementAndGet()));
        Thread caller = Thread.ofPlatform().start(search);
        while (begun.get() == 0) {
            Thread.sleep(1);
        }
        caller.interrupt();
        assertThatThrownBy(search::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> Simulation.explore(0, _ -> {})).hasMessage("A search needs at least 1 seed, not 0");
        for (String token : List.of("", "17-", "17-abc", "1z-000000", "1-zzzzzz", "seed", "99999999999999999999")) {
            assertThatThrownBy(() -> Simulation.replay(token, _ -> {}))
                    .hasMessageContaining("is neither a seed nor a token");
        }
        assertThatThrownBy(() -> Simulation.run(1, _ -> Simulation.explore(2, _ -> {})))
                .hasMessage("A simulation cannot run inside another");
    }

    @Test
    void invariantWaitsOutAStampedLockAndAnInnerLock() throws Exception {
        Simulation.explore(300, sim -> {
            AtomicIntegerArray accounts = new AtomicIntegerArray(2);
            StampedLock outer = new StampedLock();
            AtomicInteger audits = new AtomicInteger();
            Runnable audit = () -> {
                synchronized (audits) {
                    audits.incrementAndGet();
                }
            };
            sim.always("balanced", () -> accounts.get(0) + accounts.get(1) == 0);
            together(audit, audit, () -> {
                long stamp = outer.writeLock();
                accounts.decrementAndGet(0);
                audit.run();
                accounts.incrementAndGet(1);
                outer.unlockWrite(stamp);
            });
        });
    }

    @Test
    void conditionThatWaitsForALockDoesNotBlindTheOthers() {
        assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    List<String> leaders = Collections.synchronizedList(new ArrayList<>());
                    AtomicBoolean broken = new AtomicBoolean();
                    sim.always("locks", leaders::isEmpty);
                    sim.always("whole", () -> !broken.get());
                    synchronized (leaders) {
                        Thread.sleep(1);
                        broken.set(true);
                        Thread.sleep(1);
                        broken.set(false);
                    }
                }))
                .hasMessage("'whole' does not hold");
    }

    @Test
    void scriptThatSpinsForEverIsGivenUpOn() {
        assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    sim.timeLimit(ofMillis(10));
                    while (sim.seed() == 1) {
                        Thread.onSpinWait();
                    }
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("Still running");
    }

    @Test
    void failureThatTakesNoSuppressedOneStillHasItsReport() {
        class Quiet extends RuntimeException {
            private static final long serialVersionUID = 1;

            Quiet() {
                super("quiet", null, false, true);
            }
        }
        assertThat(failureOf(_ -> {
                            throw new Quiet();
                        })
                        .token())
                .isEqualTo("1-none");
    }
}
