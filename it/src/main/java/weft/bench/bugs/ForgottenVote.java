package weft.bench.bugs;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import weft.sim.Simulation;

/** Two nodes vote for themselves, and an arbiter decides. It saves the term but not its vote, so after a restart it votes again. */
final class ForgottenVote {
    private ForgottenVote() {}

    private static final String NOBODY = "";

    private static final class Disk {
        volatile Ballot saved = new Ballot(0, NOBODY);
    }

    private record Ballot(int term, String candidate) {}

    private static final class Arbiter {
        private final Disk disk;
        private final boolean fixed;
        private Ballot ballot;

        Arbiter(Disk disk, boolean fixed) {
            this.disk = disk;
            this.fixed = fixed;
            ballot = disk.saved;
        }

        synchronized String vote(String line) {
            String[] words = line.split(" ", -1);
            Ballot asked = new Ballot(Integer.parseInt(words[1]), words[2]);
            if (asked.term() > ballot.term() || ballot.equals(new Ballot(asked.term(), NOBODY))) {
                disk.saved = fixed ? asked : new Ballot(asked.term(), NOBODY);
                ballot = asked;
            }
            return asked.equals(ballot) ? "YES" : "NO";
        }
    }

    private static void campaign(String name, Map<Integer, String> leaders) throws InterruptedException {
        for (int term = 1; term <= 5; term++) {
            Thread.sleep(ThreadLocalRandom.current().nextInt(1500, 2500));
            if (Lines.callAgainAndAgain("arbiter.test", "VOTE " + term + " " + name)
                    .equals("YES")) {
                String rival = leaders.putIfAbsent(term, name);
                if (rival != null) {
                    throw new AssertionError("Both " + rival + " and " + name + " lead term " + term);
                }
            }
        }
    }

    static void run(Simulation sim, boolean fixed) throws Exception {
        Disk disk = new Disk();
        Map<Integer, String> leaders = new ConcurrentHashMap<>();
        sim.host("arbiter.test", () -> Lines.serve(new Arbiter(disk, fixed)::vote));
        sim.chaos(Duration.ofSeconds(10));
        Together.run(() -> campaign("east", leaders), () -> campaign("west", leaders));
    }
}
