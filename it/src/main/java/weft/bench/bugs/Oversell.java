package weft.bench.bugs;

import java.util.concurrent.atomic.AtomicInteger;
import weft.sim.Simulation;

/** Two requests for the last seat come within milliseconds. Each handler looks, and then takes it. */
final class Oversell {
    private Oversell() {}

    private static String book(AtomicInteger seats, boolean fixed) {
        if (fixed) {
            return seats.getAndUpdate(left -> Math.max(0, left - 1)) > 0 ? "BOOKED" : "FULL";
        }
        if (seats.get() == 0) {
            return "FULL";
        }
        seats.decrementAndGet();
        return "BOOKED";
    }

    static void run(Simulation sim, boolean fixed) throws Exception {
        AtomicInteger seats = new AtomicInteger(2);
        sim.host("tickets.test", () -> Lines.serve(_ -> book(seats, fixed)));
        sim.always("no seat is sold twice", () -> seats.get() >= 0);
        Together.Work buy = () -> Lines.call("tickets.test", "BOOK");
        Together.run(buy, buy, buy);
    }
}
