package weft.store.job;

import weft.ParkingLot;

/** Bounds the bytes that wait between two stages of a run. For the tasklets of one hub. */
final class Allowance {

    private final long bytes;
    private final ParkingLot waiting;
    private long taken;

    Allowance(String subject, long bytes) {
        this.bytes = bytes;
        this.waiting = new ParkingLot(subject);
    }

    /** Waits while all is taken. The last taker may overdraw, so that nothing is too heavy to pass. */
    void take(long weight) {
        while (weight > 0 && taken >= bytes) {
            waiting.park();
        }
        taken += weight;
    }

    void giveBack(long weight) {
        taken -= weight;
        waiting.unparkAll();
    }
}
