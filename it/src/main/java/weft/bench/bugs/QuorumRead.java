package weft.bench.bugs;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.atomic.AtomicInteger;
import weft.sim.Simulation;

/** A read sees a write that has reached one replica of three. The next read asks the other two. The fix is to write back what was read. */
final class QuorumRead {
    private static final List<String> REPLICAS = List.of("a.test", "b.test", "c.test");

    private QuorumRead() {}

    private static int answer(AtomicInteger version, String line) {
        return line.equals("GET")
                ? version.get()
                : version.accumulateAndGet(Integer.parseInt(line.substring("PUT ".length())), Math::max);
    }

    /** Asks every replica, and returns the newer of the first two answers. */
    private static int askMajority(String request) throws Exception {
        CompletionService<Integer> answers = new ExecutorCompletionService<>(call -> new Thread(call).start());
        for (String replica : REPLICAS) {
            var _ = answers.submit(() -> Integer.parseInt(Lines.callAgainAndAgain(replica, request)));
        }
        int first = answers.take().get();
        int second = answers.take().get();
        return Math.max(first, second);
    }

    private static void publish() throws Exception {
        for (int version = 1; version <= 3; version++) {
            Thread.sleep(1000);
            askMajority("PUT " + version);
        }
    }

    private static void watch(boolean fixed) throws Exception {
        int last = 0;
        for (int poll = 0; poll < 8; poll++) {
            Thread.sleep(500);
            int version = askMajority("GET");
            if (fixed && version > last) {
                askMajority("PUT " + version);
            }
            if (version < last) {
                throw new AssertionError("Version " + version + " was read after version " + last);
            }
            last = version;
        }
    }

    static void run(Simulation sim, boolean fixed) throws Exception {
        for (String replica : REPLICAS) {
            AtomicInteger version = new AtomicInteger();
            sim.host(replica, () -> Lines.serve(line -> String.valueOf(answer(version, line))));
        }
        sim.chaos(Duration.ofSeconds(4));
        Together.run(QuorumRead::publish, () -> watch(fixed));
    }
}
