package weft.examples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.sim.Simulation;
import weft.sim.SimulationReport;

/**
 * A shop tries a payment again when it hears nothing back. That passes every test on a healthy network, and charges twice if
 * the answer, and not the request, is what was lost.
 */
final class DoubleCharge {
    private static final int SEEDS = 200;

    private DoubleCharge() {}

    static void main(String[] args) throws Exception {
        boolean fixed = List.of(args).contains("--fixed");
        String[] others = Stream.of(args).filter(arg -> !arg.equals("--fixed")).toArray(String[]::new);
        Options options = new Options(others, "--seed").withoutWords();
        String token = options.text("--seed", "");
        try {
            Simulation.Script script = sim -> checkOut(sim, fixed);
            IO.println(token.isEmpty() ? Simulation.explore(SEEDS, script) : Simulation.replay(token, script));
        } catch (AssertionError bug) {
            SimulationReport report = SimulationReport.of(bug);
            IO.println(report.getMessage());
            IO.println("Replay it with --seed " + report.token() + ", or try --fixed, which sends an Idempotency-Key.");
        }
    }

    private static void checkOut(Simulation sim, boolean fixed) {
        List<String> ledger = new ArrayList<>();
        sim.httpHost("bank.test", exchange -> {
            if (exchange.header("Idempotency-Key").filter(ledger::contains).isEmpty()) {
                ledger.add(exchange.header("Idempotency-Key").orElse("no key"));
                sim.log("charges " + exchange.text());
            }
            exchange.reply(200, "paid");
        });
        sim.always("one order is charged once", () -> ledger.size() <= 1);
        sim.chaos(Duration.ofSeconds(1));
        try (Fetcher http = Fetcher.create()) {
            Request payment = Request.of("POST", "http://bank.test/charges").body("text/plain", "25 euros");
            pay(http, fixed ? payment.header("Idempotency-Key", "order-1") : payment);
        }
    }

    /** A fetcher never repeats a plain POST by itself. This loop is the bug. */
    private static void pay(Fetcher http, Request payment) {
        for (int attempt = 0; attempt < 3; attempt++) {
            try {
                http.send(payment);
                return;
            } catch (FetchException _) {
                Weft.sleep(Duration.ofSeconds(1));
            }
        }
    }
}
