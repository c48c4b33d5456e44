package weft.examples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weft.Weft;
import weft.http.FetchException;
import weft.http.Fetcher;
import weft.http.Request;
import weft.sim.Fault;
import weft.sim.Simulation;
import weft.sim.SimulationReport;
import weft.sim.SimulationResult;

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
        int[] seeds = options.text("--seed", "").isEmpty()
                ? IntStream.rangeClosed(1, SEEDS).toArray()
                : new int[] {options.number("--seed", 0, 0, Integer.MAX_VALUE)};
        for (int seed : seeds) {
            try {
                Simulation.run(seed, sim -> checkOut(sim, fixed));
            } catch (AssertionError bug) {
                SimulationResult failed = SimulationReport.of(bug).result();
                IO.println("Seed " + seed + ": " + bug.getMessage());
                failed.trace().forEach(IO::println);
                IO.println("Replay it with --seed " + seed + ", or try --fixed, which sends an Idempotency-Key.");
                return;
            }
        }
        IO.println(
                "Nobody was charged twice, in " + (seeds.length == 1 ? "seed " + seeds[0] + "." : SEEDS + " seeds."));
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
        sim.chaos(Duration.ofSeconds(1), Fault.RESET, Fault.CRASH);
        try (Fetcher http = Fetcher.create()) {
            Request payment = Request.of("POST", "http://bank.test/charges").body("text/plain", "25 euros");
            pay(http, fixed ? payment.header("Idempotency-Key", "order-1") : payment);
        }
        if (ledger.size() > 1) {
            throw new AssertionError("one order was charged " + ledger.size() + " times");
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
