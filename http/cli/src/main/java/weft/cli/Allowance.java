package weft.cli;

import java.util.List;
import weft.ParkingLot;

/** Bounds the bytes that wait between two stages of a run. For the tasklets of one hub. */
final class Allowance {
    private static final int STRING_OVERHEAD = 64;

    private final long bytes;
    private final ParkingLot waiting;
    private long taken;

    Allowance(String subject, long bytes) {
        this.bytes = bytes;
        this.waiting = new ParkingLot(subject);
    }

    static long weigh(String text) {
        return STRING_OVERHEAD + 2L * text.length();
    }

    static long weigh(List<String> texts) {
        long weight = 0;
        for (String text : texts) {
            weight += weigh(text);
        }
        return weight;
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
