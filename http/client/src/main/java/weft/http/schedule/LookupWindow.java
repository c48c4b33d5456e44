package weft.http.schedule;

import weft.hub.Fiber;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * How many look-ups a list may have under way, much as TCP has a window. A look-up that is late leaves it, so dead names cannot
 * fill it. Only a name that is answered at a later try shows that the resolver has lost one: a name that is never answered may
 * be dead, and says nothing.
 */
final class LookupWindow {
    private static final int LEAST = 8;
    private static final int FIRST = 64;
    private static final int MOST = 512;
    private static final double GROWTH_PER_ANSWER = 0.25;

    /** Some loss is usual. Above this share, the resolver falters. */
    private static final double BEARABLE_LOSS = 0.15;

    /** The chance that a live name fails all of its tries. */
    private static final double RISK = 1e-6;

    private static final double WORST_LOSS = 0.5;
    private static final double MEMORY_NANOS = 4e9;
    private static final long LEAST_PATIENCE_NANOS = 1_000_000_000;

    private final Timers clock;
    private final Runnable onRoom;
    private final WaitQueue turn = WaitQueue.external("its turn at the resolver");
    private double size = FIRST;
    private int taken;

    /** The names that were answered, and those among them that had lost a try. Both fade with time. */
    private double answered;

    private double lost;
    private long countedAt;
    private long shrunkAt;
    private double usualNanos;

    LookupWindow(Timers clock, Runnable onRoom) {
        this.clock = clock;
        this.onRoom = onRoom;
        this.countedAt = clock.now();
        this.shrunkAt = countedAt;
    }

    boolean hasRoom() {
        return taken + turn.size() < size;
    }

    void enter() {
        while (taken >= size) {
            Fiber.current("A look-up").await(turn.place());
        }
        taken++;
        if (taken < size) {
            turn.wakeOne();
        }
    }

    void leave() {
        taken--;
        if (taken < size && !turn.wakeOne()) {
            onRoom.run();
        }
    }

    /** After this long a look-up is late. */
    long patienceNanos() {
        return Math.max(LEAST_PATIENCE_NANOS, (long) (4 * usualNanos));
    }

    /** How many tries in a row the resolver's present loss could not explain. */
    int triesToBeSure() {
        return (int) Math.ceil(Math.log(RISK) / Math.log(Math.min(loss(), WORST_LOSS)));
    }

    void countDuration(long nanos) {
        usualNanos += (nanos - usualNanos) / 32;
    }

    void countAnswer(boolean atFirstTry) {
        long now = clock.now();
        double fade = Math.exp((countedAt - now) / MEMORY_NANOS);
        countedAt = now;
        answered = answered * fade + 1;
        lost = lost * fade + (atFirstTry ? 0 : 1);
        if (loss() <= BEARABLE_LOSS) {
            size = atFirstTry && taken >= size / 2 ? Math.min(MOST, size + GROWTH_PER_ANSWER) : size;
        } else if (!atFirstTry && now - shrunkAt > patienceNanos()) { // Only then can the last change show.
            size = Math.max(LEAST, size / 2);
            shrunkAt = now;
        }
    }

    /** A few answers alone count for little. */
    private double loss() {
        return lost / (answered + LEAST);
    }
}
