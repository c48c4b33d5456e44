package weft.hub;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import weft.spin.Loop;
import weft.spin.LoopFinder;
import weft.spin.SpinHooks;

/**
 * Hears from the {@link SpinHooks} what the running fiber calls, and has it give way if it spins. A wait or a lock may
 * always switch. A reading of the clock may only in a loop that takes a monitor in every round, where no hook can stand.
 */
final class SpinBreaker {
    /** A wait that waits ends the turn, so all of these have returned at once. */
    private static final int MOST_WAITS_PER_TURN = 16;

    /** To look at the stack costs as much as a thousand readings of the clock, so the looks grow further apart. */
    private static final int CALLS_BEFORE_FIRST_LOOK = 128;

    private static final int MOST_CALLS_BETWEEN_LOOKS = 1 << 16;

    /** A loop that has once held the hub for so long is known to spin, and from then on gives way at the first look. */
    private static final long PROOF_NANOS = 50_000_000;

    private static final Set<String> KNOWN_SPINS = ConcurrentHashMap.newKeySet();

    private final LoopFinder loops = new LoopFinder();
    private long fiberId = -1;
    private long turn;
    private int waits;
    private long calls;
    private long nextLook;
    private long firstLookNanos;
    private boolean looking;

    void onCall(Fiber fiber, int kind) {
        if (looking) {
            return;
        }
        if (fiber.id() != fiberId || fiber.turns() != turn) {
            fiberId = fiber.id();
            turn = fiber.turns();
            waits = 0;
            calls = 0;
            nextLook = CALLS_BEFORE_FIRST_LOOK;
        }
        boolean spins = kind == SpinHooks.WAIT ? ++waits > MOST_WAITS_PER_TURN : ++calls == nextLook && look(kind);
        if (spins) {

            fiber.yieldTurn();
        }
    }

    private boolean look(int kind) {
        if (calls == CALLS_BEFORE_FIRST_LOOK) {
            firstLookNanos = System.nanoTime();
        }
        // An odd distance, or a loop that alternates two calls would always be looked at in the same one.
        nextLook += Math.min(calls, MOST_CALLS_BETWEEN_LOOKS) | 1;
        boolean proven = System.nanoTime() - firstLookNanos > PROOF_NANOS;
        if (!proven && KNOWN_SPINS.isEmpty()) {
            return false;
        }
        Optional<String> site = innermostLoop()
                .filter(loop -> kind == SpinHooks.LOCK || loop.takesMonitor())
                .map(Loop::site);
        if (proven) { // A loop of the JDK's, such as forEach, is everybody's.
            site.filter(name -> !name.startsWith("java/")).ifPresent(KNOWN_SPINS::add);
        }
        return site.filter(name -> proven || KNOWN_SPINS.contains(name)).isPresent();
    }

    /** To read a class may switch, and the fibers that run meanwhile must leave the finder alone. */
    private Optional<Loop> innermostLoop() {
        looking = true;
        try {
            List<StackTraceElement> stack = Stream.of(new Throwable().getStackTrace())
                    .dropWhile(frame -> frame.getClassName().startsWith("weft.hub."))
                    .toList();
            return loops.innermost(stack, Thread.currentThread().getContextClassLoader());
        } finally {
            looking = false;
        }
    }
}
