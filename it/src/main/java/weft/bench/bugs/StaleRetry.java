package weft.bench.bugs;

import java.time.Duration;
import weft.Tasklet;
import weft.sim.Simulation;

/** A write times out and is sent again. Its first try arrives after all, and undoes a later write. */
final class StaleRetry {
    private StaleRetry() {}

    private static final class Register {
        private int version;
        private String value = "";

        synchronized String set(int newVersion, String newValue, boolean fixed) {
            if (!fixed || newVersion > version) {
                version = newVersion;
                value = newValue;
            }
            return "OK";
        }

        synchronized String value() {
            return value;
        }
    }

    static void run(Simulation sim, boolean fixed) throws Exception {
        Register address = new Register();
        sim.host(
                "db.test",
                () -> Lines.serve(line -> {
                    String[] words = line.split(" ", -1);
                    return address.set(Integer.parseInt(words[1]), words[2], fixed);
                }));
        Tasklet<?> chaos = sim.chaos(Duration.ofSeconds(10));
        Lines.callAgainAndAgain("db.test", "SET 1 Oslo");
        Lines.callAgainAndAgain("db.test", "SET 2 Lima");
        chaos.join();
        Thread.sleep(5000);
        if (!address.value().equals("Lima")) {
            throw new AssertionError("The address is back to " + address.value());
        }
    }
}
