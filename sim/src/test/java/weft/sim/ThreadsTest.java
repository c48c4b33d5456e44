package weft.sim;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static weft.sim.Programs.PORT;
import static weft.sim.Programs.ask;
import static weft.sim.Programs.echo;
import static weft.sim.Programs.replayed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weft.DeadlockException;
import weft.Weft;

class ThreadsTest {
    private static volatile boolean flag;

    private static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static Named<Executor> starter(String name, Executor executor) {
        return Named.of(name, executor);
    }

    static Stream<Named<Executor>> starters() {
        return Stream.of(
                starter("a platform thread", task -> new Thread(task).start()),
                starter("a virtual thread", Thread::startVirtualThread),
                starter("a pool", task -> Executors.newCachedThreadPool().execute(task)),
                starter(
                        "a pool of virtual threads",
                        task -> Executors.newVirtualThreadPerTaskExecutor().execute(task)),
                starter("a fork-join pool", task -> new ForkJoinPool().execute(task)),
                starter("the common pool", task -> ForkJoinPool.commonPool().execute(task)),
                starter("the common pool, as kept outside", ForkJoinPool.commonPool()),
                starter(
                        "a delayed future",
                        task -> CompletableFuture.delayedExecutor(1, SECONDS).execute(task)),
                starter("a second hub", task -> {
                    var _ = Weft.hub().start().submit(() -> {
                        task.run();
                        return true;
                    });
                }),
                starter(
                        "a timer",
                        task -> new Timer()
                                .schedule(
                                        new TimerTask() {
                                            @Override
                                            public void run() {
                                                task.run();
                                            }
                                        },
                                        1000)));
    }

    @ParameterizedTest
    @MethodSource("starters")
    void threadBelongsToItsHostAndStopsWithIt(Executor starter) throws Exception {
        replayed(1, sim -> {
            AtomicInteger beats = new AtomicInteger();
            CompletableFuture<String> host = new CompletableFuture<>();
            sim.host("echo.test", echo());
            sim.host(
                    "worker.test",
                    () -> starter.execute(() -> {
                        try {
                            host.complete(
                                    ask("echo.test", InetAddress.getLocalHost().getHostName()));
                            while (true) {
                                Thread.sleep(ofMinutes(1));
                                beats.incrementAndGet();
                            }
                        } catch (IOException | InterruptedException e) {
                            host.completeExceptionally(e);
                        }
                    }));
            Thread.sleep(ofHours(1).plusSeconds(30));
            sim.crash("worker.test");
            Thread.sleep(ofHours(1));
            assertThat(host).isCompletedWithValue("worker.test");
            assertThat(beats).hasValue(60);
        });
    }

    @Test
    void defaultHandlerIsItsHostsOwn() throws Exception {
        Thread.UncaughtExceptionHandler real = Thread.getDefaultUncaughtExceptionHandler();
        List<String> handled = new ArrayList<>();
        Weft.Action<Exception> failInAThread = () -> Thread.ofPlatform()
                .start(() -> {
                    throw new IllegalStateException("broken");
                })
                .join();
        Simulation.run(1, _ -> {
            Thread.setDefaultUncaughtExceptionHandler((_, failure) -> handled.add(failure.getMessage()));
            failInAThread.run();
        });
        assertThat(handled).containsExactly("broken");
        assertThat(Thread.getDefaultUncaughtExceptionHandler()).isSameAs(real);
        assertThatThrownBy(() -> Simulation.run(1, sim -> {
                    Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
                    sim.host("other.test", failInAThread);
                    Thread.sleep(ofSeconds(1));
                }))
                .hasMessage("broken");
    }

    @Test
    void groupKnowsItsThreads() throws Exception {
        Simulation.run(1, _ -> {
            ThreadGroup group = new ThreadGroup("parked");
            Thread thread = Thread.ofPlatform().group(group).start(() -> LockSupport.park(group));
            Thread.sleep(ofHours(1));
            Thread[] found = new Thread[group.activeCount()];
            group.enumerate(found);
            assertThat(found).containsExactly(thread);
            assertThat(LockSupport.getBlocker(thread)).isSameAs(group);
            group.interrupt();
            thread.join();
            assertThat(group.activeCount()).isZero();
        });
    }

    @Test
    void threadReadsTheSameInEveryRun() throws Exception {
        replayed(1, sim -> sim.log(Thread.ofPlatform().unstarted(() -> {}).toString()));
    }

    @Test
    void subclassSeesItself() throws Exception {
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        replayed(1, sim -> {
            List<Object> seen = new ArrayList<>();
            inherited.set("from the script");
            Thread thread = new Thread("named") {
                @Override
                public void run() {
                    seen.add(currentThread().equals(this) && !isVirtual() && isAlive());
                    seen.add(inherited.get());
                    LockSupport.park();
                    seen.add(isInterrupted());
                    sim.log(this + " " + threadId() + " " + new Thread().getName());
                }
            };
            thread.start();
            Thread.sleep(1);
            assertThat(thread.getState()).isEqualTo(Thread.State.WAITING);
            assertThat(thread.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("park"));
            thread.interrupt();
            thread.join();
            assertThat(seen).containsExactly(true, "from the script", true);
            assertThat(thread.getState()).isEqualTo(Thread.State.TERMINATED);
            assertThatThrownBy(thread::start).isInstanceOf(IllegalThreadStateException.class);
        });
    }

    @Test
    void seedChoosesWhichThreadRunsNext() throws Exception {
        Set<String> orders = new HashSet<>();
        for (int seed = 0; seed < 60; seed++) {
            StringBuilder order = new StringBuilder();
            Simulation.run(seed, _ -> {
                List.of("a", "b", "c").forEach(name -> new Thread(() -> order.append(name)).start());
                Thread.sleep(1);
            });
            orders.add(order.toString());
        }
        assertThat(orders).containsExactlyInAnyOrder("abc", "acb", "bac", "bca", "cab", "cba");
    }

    @Test
    void monitorsAndLocksAreHandedOnAsTheSeedSays() throws Exception {
        for (int seed = 0; seed < 10; seed++) {
            replayed(seed, sim -> {
                ArrayDeque<Integer> slot = new ArrayDeque<>();
                try (ExecutorService pool = Executors.newCachedThreadPool()) {
                    for (int i = 0; i < 20; i++) {
                        int number = i;
                        var _ = pool.submit(() -> {
                            synchronized (slot) {
                                while (slot.size() != number % 2) {
                                    slot.wait(number * 7L);
                                }
                                sleep(ofMillis(3));
                                sim.log(number % 2 == 0 ? "puts " + slot.add(number) : "takes " + slot.remove());
                                slot.notifyAll();
                            }
                            return true;
                        });
                    }
                }
                assertThat(slot).isEmpty();
            });
        }
    }

    @Test
    void crashFreesTheLocksThatItsThreadsHoldOrWaitFor() throws Exception {
        replayed(1, sim -> {
            Object monitor = new Object();
            BlockingQueue<String> mailbox = new LinkedBlockingQueue<>();
            sim.host("worker.test", () -> {
                new Thread(() -> {
                            synchronized (monitor) {
                                sleep(ofHours(5));
                            }
                        })
                        .start();
                var _ = Executors.newSingleThreadExecutor().submit(mailbox::take);
            });
            Thread.sleep(1);
            sim.crash("worker.test");
            synchronized (monitor) {
                CompletableFuture.delayedExecutor(1, SECONDS).execute(() -> mailbox.add("for the living"));
                assertThat(mailbox.take()).isEqualTo("for the living");
            }
            assertThat(Weft.elapsed()).isLessThan(ofSeconds(2));
        });
    }

    @Test
    void poolOfVirtualThreadsStopsWithItsHost() throws Exception {
        replayed(1, sim -> {
            Weft.Action<Exception> working =
                    () -> Executors.newFixedThreadPool(2, Thread.ofVirtual().factory())
                            .submit(() -> sim.log("works"))
                            .get();
            sim.host("pool.test", working);
            working.run();
            sim.crash("pool.test");
            Thread.sleep(1);
        });
    }

    @Test
    void threadThatSwallowsEverythingStillStops() throws Exception {
        replayed(1, sim -> {
            AtomicInteger served = new AtomicInteger();
            sim.host("stubborn.test", () -> {
                ServerSocket server = new ServerSocket(PORT);
                new Thread(() -> {
                            while (true) {
                                try (var _ = server.accept()) {
                                    served.incrementAndGet();
                                } catch (Throwable _) {
                                    // As many servers do.
                                }
                            }
                        })
                        .start();
            });
            sim.restart("stubborn.test");
            Thread.sleep(1);
            assertThat(ask("stubborn.test", "")).isEmpty();
            Thread.sleep(1000);
            assertThat(served).hasValue(1);
        });
    }

    @Test
    void spinsGiveWay() throws Exception {
        replayed(1, _ -> {
            flag = false;
            AtomicBoolean answered = new AtomicBoolean();
            new Thread(() -> {
                        while (!flag) {
                            // With no hint at all.
                        }
                        long end = System.nanoTime() + 50_000_000;
                        while (System.nanoTime() - end < 0) {
                            // Only the clock can end it.
                        }
                        answered.set(true);
                    })
                    .start();
            Thread.sleep(10);
            flag = true;
            while (!answered.get()) {
                Thread.onSpinWait();
            }
            assertThat(Weft.elapsed()).isBetween(ofMillis(60), ofMillis(70));
        });
    }

    @Test
    void exceptionThatEndsAThreadFailsTheSimulation() {
        IllegalStateException thrown = new IllegalStateException("nobody catches this");
        Runnable failing = () -> {
            throw thrown;
        };
        for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            assertThatThrownBy(() -> Simulation.run(1, _ -> {
                        kind.start(failing);
                        Thread.sleep(1000);
                    }))
                    .isSameAs(thrown);
        }
    }

    @Test
    void deadlockListsTheThreads() {
        assertThatThrownBy(() -> Simulation.run(1, _ -> {
                    Object one = new Object();
                    Object other = new Object();
                    Thread.ofPlatform().name("left").start(() -> takeBoth(one, other));
                    Thread.ofPlatform()
                            .name("right")
                            .start(() -> takeBoth(other, one))
                            .join();
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll("thread 'left' on main waits for a lock", "thread 'right'", "takeBoth");
    }

    private static void takeBoth(Object first, Object second) {
        synchronized (first) {
            sleep(ofMillis(1));
            synchronized (second) {
                sleep(ofMillis(1));
            }
        }
    }

    @Test
    void exitCrashesTheHost() throws Exception {
        SimulationResult result = replayed(1, sim -> {
            sim.host("quitter.test", () -> new Thread(() -> System.exit(3)).start());
            sim.host("sudden.test", () -> System.exit(4));
            Thread.sleep(1);
        });
        assertThat(String.join("\n", result.trace()))
                .contains("quitter.test  exits with status 3", "quitter.test  crashes", "sudden.test  crashes");
    }

    @Test
    void threadsMayUseTheSimulationAndWeft() throws Exception {
        replayed(
                1,
                sim -> CompletableFuture.runAsync(() -> {
                            sim.host("echo.test", echo());
                            sim.restart("echo.test");
                            assertThatThrownBy(() -> Weft.timeout(ofHours(1), () -> Thread.sleep(ofHours(2))))
                                    .isInstanceOf(TimeoutException.class);
                            assertThat(catchThrowable(
                                            () -> Weft.run(() -> sim.log(ask("echo.test", "from a second hub")))))
                                    .isNull();
                        })
                        .get());
    }
}
