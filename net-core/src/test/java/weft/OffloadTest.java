package weft;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import weft.hub.Workers;

class OffloadTest {
    @Test
    void hubGoesOnWhileThePoolWorks() throws Exception {
        CountDownLatch hubRan = new CountDownLatch(1);
        boolean onVirtualThread = Weft.run(() -> {
            Weft.spawn(hubRan::countDown);
            return Weft.offload(() -> {
                hubRan.await();
                return Thread.currentThread().isVirtual();
            });
        });
        assertThat(onVirtualThread).isFalse();
    }

    @Test
    void exceptionComesBackUnwrapped() {
        IOException failure = new IOException("boom");
        assertThatThrownBy(() -> Weft.run(() -> Weft.offload(() -> {
                    throw failure;
                })))
                .isSameAs(failure);
    }

    @Test
    void poolIsBoundedAndQueuesTheRest() throws Exception {
        Workers pool = new Workers("test", 64); // Other tests leave work that has been killed on the shared one.
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CountDownLatch full = new CountDownLatch(64);
        AtomicInteger done = new AtomicInteger();
        Weft.run(() -> {
            for (int i = 0; i < 500; i++) {
                Weft.spawn(() -> pool.call(() -> {
                    threads.add(Thread.currentThread());
                    full.countDown();
                    full.await();
                    return done.incrementAndGet();
                }));
            }
        });
        assertThat(done).hasValue(500);
        assertThat(threads).hasSize(64);
    }

    @Test
    void killInterruptsTheWork() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Throwable> ending = new CompletableFuture<>();
        Weft.run(() -> {
            Tasklet<?> tasklet = Weft.spawn(() -> Weft.offload(() -> {
                started.countDown();
                return ending.complete(catchThrowable(() -> Thread.sleep(ofHours(1))));
            }));
            started.await();
            tasklet.kill();
        });
        assertThat(ending.get()).isInstanceOf(InterruptedException.class);
    }

    @Test
    void noWakeUpIsLost() throws Exception {
        int sum = Weft.run(() -> {
            int total = 0;
            for (int i = 0; i < 20_000; i++) {
                total += Weft.offload(() -> 1);
            }
            return total;
        });
        assertThat(sum).isEqualTo(20_000);
    }

    @Test
    void fileReadThatBlocksInTheKernelStallsNoOtherTasklet() throws Exception {
        Process cat = new ProcessBuilder("cat").start();
        try {
            int echoed = Weft.run(() -> {
                Weft.spawn(() -> {
                    Weft.sleep(ofMillis(20));
                    cat.getOutputStream().write(42);
                    cat.getOutputStream().flush();
                });
                return Weft.offload(() -> cat.getInputStream().read());
            });
            assertThat(echoed).isEqualTo(42);
        } finally {
            cat.destroy();
        }
    }

    @Test
    void workThatIgnoresItsKillStarvesNoOtherAndIsReported() throws Exception {
        Semaphore stuck = new Semaphore(0);
        CompletableFuture<String> report = new CompletableFuture<>();
        Logger logger = Logger.getLogger("weft");
        logger.setFilter(record -> !report.complete(record.getMessage()));
        try {
            Weft.run(() -> {
                for (int i = 0; i < 70; i++) {
                    CountDownLatch started = new CountDownLatch(1);
                    Tasklet<?> tasklet = Weft.spawn(() -> Weft.offload(() -> {
                        started.countDown();
                        stuck.acquireUninterruptibly();
                    }));
                    started.await();
                    tasklet.kill();
                }
                assertThat(Weft.offload(() -> "served")).isEqualTo("served");
            });
            assertThat(report.get()).contains("70 offload threads ignore the interrupt");
        } finally {
            logger.setFilter(null);
            stuck.release(70);
        }
    }
}
