package weft.bench.bugs;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import weft.sim.Simulation;

/** A payment is sent again when no answer comes. If it was the answer that was lost, the card is charged twice. */
final class DoubleCharge {
    private DoubleCharge() {}

    static void run(Simulation sim, boolean fixed) throws Exception {
        Collection<String> ledger = fixed ? ConcurrentHashMap.newKeySet() : new ConcurrentLinkedQueue<>();
        sim.host(
                "bank.test",
                () -> Lines.serve(charge -> {
                    ledger.add(charge);
                    return "PAID";
                }));
        sim.always("one charge for one order", () -> ledger.size() <= 1);
        sim.chaos(Duration.ofSeconds(10));
        Lines.callAgainAndAgain("bank.test", "CHARGE order-1");
    }
}
