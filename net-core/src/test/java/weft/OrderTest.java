package weft;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderTest {
    private final List<String> events = new ArrayList<>();

    @Test
    void spawnQueuesAtTheBackWithoutSwitching() throws Exception {
        Weft.run(() -> {
            Weft.spawn(() -> events.add("a"));
            Weft.spawn(() -> events.add("b"));
            events.add("main");
        });
        assertThat(events).containsExactly("main", "a", "b");
    }

    @Test
    void scheduleTakesTurns() throws Exception {
        Weft.run(() -> {
            for (String name : List.of("a", "b")) {
                Weft.spawn(() -> {
                    for (int turn = 1; turn <= 3; turn++) {
                        events.add(name + turn);
                        Weft.schedule();
                    }
                });
            }
        });
        assertThat(events).containsExactly("a1", "b1", "a2", "b2", "a3", "b3");
    }

    @Test
    void equalSleepsEndInTheOrderInWhichTheyBegan() throws Exception {
        List<String> names = IntStream.range(0, 500).mapToObj(String::valueOf).toList();
        Weft.run(() -> {
            for (String name : names) {
                Weft.spawn(() -> {
                    Weft.sleep(ofMillis(5));
                    events.add(name);
                });
            }
        });
        assertThat(events).isEqualTo(names);
    }

    @Test
    void sleepNeverEndsEarly() throws Exception {
        long start = System.nanoTime();
        Weft.run(() -> Weft.sleep(ofMillis(30)));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(30));
    }

    @Test
    void taskletsThatNeverWaitStillLetTimersFire() throws Exception {
        Weft.run(() -> {
            Weft.spawnDaemon(() -> {
                while (true) {
                    Weft.schedule();
                }
            });
            Weft.sleep(ofMillis(5));
            events.add("woke");
        });
        assertThat(events).containsExactly("woke");
    }

    @Test
    void codeBetweenWaitsIsAtomic() throws Exception {
        int[] counter = {0};
        Weft.run(() -> {
            for (int tasklet = 0; tasklet < 100; tasklet++) {
                Weft.spawn(() -> {
                    for (int round = 0; round < 10; round++) {
                        for (int i = 0; i < 1000; i++) {
                            counter[0]++;
                        }
                        Thread.sleep(1);
                    }
                });
            }
        });
        assertThat(counter[0]).isEqualTo(1_000_000);
    }

    @Test
    void theJdksOwnWaitsYieldToTheHub() throws Exception {
        Object monitor = new Object();
        BlockingQueue<String> queue = new SynchronousQueue<>();
        ThreadLocal<String> name = new ThreadLocal<>();
        Weft.run(() -> {
            Weft.spawn(() -> {
                name.set("holder");
                synchronized (monitor) {
                    events.add(queue.take() + " reached " + name.get());
                }
            });
            Weft.spawn(() -> {
                name.set("contender");
                synchronized (monitor) {
                    events.add(name.get());
                }
            });
            Weft.spawn(() -> queue.put("word"));
        });
        assertThat(events).containsExactly("word reached holder", "contender");
    }
}
