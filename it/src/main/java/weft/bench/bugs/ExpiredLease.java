package weft.bench.bugs;

import java.io.IOException;
import java.time.Duration;
import weft.sim.Simulation;

/** A worker writes while it holds a lease. The write is slow, and lands after the next holder's. The fix is a fencing token. */
final class ExpiredLease {
    private static final long LEASE_MILLIS = 2000;

    private ExpiredLease() {}

    private static final class Leases {
        private long expiry;
        private int token;

        synchronized String acquire() {
            if (System.currentTimeMillis() < expiry) {
                return "BUSY";
            }
            expiry = System.currentTimeMillis() + LEASE_MILLIS;
            return String.valueOf(++token);
        }
    }

    private static final class Store {
        private int newestToken;
        private boolean overwritten;

        synchronized String write(int token, boolean fixed) {
            if (fixed && token < newestToken) {
                return "FENCED";
            }
            overwritten |= token < newestToken;
            newestToken = Math.max(newestToken, token);
            return "OK";
        }

        synchronized boolean isInOrder() {
            return !overwritten;
        }
    }

    private static void work() throws InterruptedException {
        String token = Lines.callAgainAndAgain("locks.test", "ACQUIRE");
        while (token.equals("BUSY")) {
            Thread.sleep(500);
            token = Lines.callAgainAndAgain("locks.test", "ACQUIRE");
        }
        try {
            Lines.call("store.test", "WRITE " + token);
        } catch (IOException _) {
            // The lease may be over by now, so it does not try again.
        }
    }

    static void run(Simulation sim, boolean fixed) throws Exception {
        Leases leases = new Leases();
        Store store = new Store();
        sim.host("locks.test", () -> Lines.serve(_ -> leases.acquire()));
        sim.host(
                "store.test",
                () -> Lines.serve(line -> store.write(Integer.parseInt(line.substring("WRITE ".length())), fixed)));
        sim.host("one.test", ExpiredLease::work);
        sim.host("two.test", ExpiredLease::work);
        sim.always("no write under an old lease", store::isInOrder);
        sim.chaos(Duration.ofSeconds(10)).join();
    }
}
