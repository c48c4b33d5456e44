package weft.http.call;

import org.jspecify.annotations.Nullable;

/** Adds up the time that a fetch spends in each phase, over all of its redirects and attempts. */
public final class PhaseClock {
    public enum Phase {
        QUEUE,
        DNS,
        CONNECT,
        TLS,
        FIRST_BYTE,
        BODY
    }

    private static final int PHASES = Phase.values().length;

    private final long[] nanos = new long[PHASES];
    private @Nullable Phase current;
    private long since;

    /** With null, the clock stops. */
    @SuppressWarnings("EnumOrdinal") // A map would box each time.
    void enter(@Nullable Phase next, long now) {
        if (current != null) {
            nanos[current.ordinal()] += now - since;
        }
        current = next;
        since = now;
    }

    @SuppressWarnings("EnumOrdinal")
    long nanosIn(Phase phase, long now) {
        return nanos[phase.ordinal()] + (phase == current ? now - since : 0);
    }

    void copy(PhaseClock other) {
        System.arraycopy(other.nanos, 0, nanos, 0, PHASES);
        current = other.current;
        since = other.since;
    }
}
