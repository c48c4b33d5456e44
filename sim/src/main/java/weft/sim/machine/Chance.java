package weft.sim.machine;

import java.util.Arrays;

/**
 * A strand's random numbers. Each depends on the strand, the time, its use, and how many of that use were drawn at this time.
 * So a draw that only some runs make, such as one to fill a cache, changes no other strand's numbers, and no later ones.
 */
public final class Chance {
    /** What a number is for. */
    public enum Use {
        TURN,
        RANDOM,
        THREAD_LOCAL_RANDOM,
        SKIP_LIST,
        SECURE_RANDOM
    }

    private static final int USES = Use.values().length;

    private final Machine machine;
    private final long key;
    private final int[] drawn = new int[USES];
    private long instant;

    Chance(Machine machine, long key) {
        this.machine = machine;
        this.key = key;
    }

    /** Any change to either number changes half the bits of the result. */
    public static long mix(long one, long other) {
        long bits = one * 0x9E3779B97F4A7C15L + other;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    @SuppressWarnings("EnumOrdinal") // Only an index.
    public long next(Use use) {
        if (instant != machine.elapsedNanos()) {
            instant = machine.elapsedNanos();
            Arrays.fill(drawn, 0);
        }
        return mix(mix(key, instant), (long) drawn[use.ordinal()]++ * USES + use.ordinal());
    }
}
