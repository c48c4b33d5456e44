package weft.hub;

import java.util.function.Consumer;

/**
 * Makes long waits show in thread dumps. A fiber waits by yielding, which is cheap, but which the JDK shows as RUNNABLE in
 * {@code Thread.yield}. So one that has waited from one sweep to the next is parked instead, on what it waits for.
 */
final class Settler {
    private static final long LEAST_NANOS_BETWEEN_SWEEPS = 50_000_000;

    /** This keeps the sweeps to well under a hundredth of the hub's time. */
    private static final long NANOS_PER_FIBER = 20_000;

    private static final int MOST_PER_SWEEP = 5000;

    private final Ring<Fiber> fibers;
    private long lastSweep;
    private boolean due;

    Settler(Ring<Fiber> fibers, long now) {
        this.lastSweep = now;
        this.fibers = fibers;
    }

    void fibersHaveRun() {
        due = true;
    }

    /** Sweeps if it is time to, and returns how long the hub may sleep before it should call again. */
    long sweep(long now, Consumer<Fiber> settle) {
        long interval = Math.max(LEAST_NANOS_BETWEEN_SWEEPS, fibers.size() * NANOS_PER_FIBER);
        if (due && now - lastSweep >= interval) {
            lastSweep = now;
            due = false;
            int settled = 0;
            for (Fiber fiber = fibers.first(); fiber != null; fiber = fibers.after(fiber)) {
                if (fiber.isHeldSinceLastSweep() && settled < MOST_PER_SWEEP) {
                    if (HeapReserve.isHeapNearlyFull()) {
                        // To park takes memory, and without any the JDK would park the carrier, for good.
                        due = false;
                        break;
                    }
                    settled++;
                    settle.accept(fiber);
                }
                due |= fiber.canSettle();
            }
        }
        return due ? interval - (now - lastSweep) : Timers.FOREVER;
    }
}
