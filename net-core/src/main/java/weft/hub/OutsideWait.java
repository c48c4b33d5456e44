package weft.hub;

import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulated fiber's wait on something of the JDK's.
 *
 * @param site where in the caller's code it waits
 * @param since in real time
 */
record OutsideWait(Kind kind, String site, long since) {
    enum Kind {
        LOCK("a lock"),
        MONITOR("a monitor"),
        /** A queue, a latch or a condition, which is as a rule for another tasklet to end. */
        SIGNAL("a wait on a queue, latch or condition"),
        FUTURE("a wait for a future"),
        SLEEP("Thread.sleep"),
        TIMED("a wait with a time limit of the JDK's"),
        CHANNEL("an NIO channel, which is on the real network");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private static final Pattern PLUMBING = Pattern.compile("(java|jdk|sun)\\..*|weft\\.hub\\..*");

    /** That of a fiber which has just left its carrier, and may be ready again already; or null if it has only yielded. */
    static @Nullable OutsideWait of(Fiber fiber) {
        Thread thread = fiber.thread();
        Thread.State state = thread.getState();
        StackTraceElement[] stack = thread.getStackTrace();
        if (stack.length == 0 || isInside(stack, "yield")) {
            return null;
        }
        return new OutsideWait(kindOf(state, LockSupport.getBlocker(thread), stack), siteIn(stack), System.nanoTime());
    }

    static String siteIn(StackTraceElement[] stack) {
        return Stream.of(stack)
                .filter(frame -> !PLUMBING.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(frame -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":"
                        + frame.getLineNumber() + ")")
                .orElse("an unknown place");
    }

    boolean isForLock() {
        return kind == Kind.LOCK || kind == Kind.MONITOR;
    }

    /** Whether the real world decides when it ends. */
    boolean isReal() {
        return kind == Kind.SLEEP || kind == Kind.TIMED || kind == Kind.CHANNEL;
    }

    @Override
    public String toString() {
        return kind.words + ", at " + site;
    }

    private static Kind kindOf(Thread.State state, @Nullable Object blocker, StackTraceElement[] stack) {
        String blockerName = blocker == null ? "" : blocker.getClass().getName();
        if (isInside(stack, "sleep")) {
            return Kind.SLEEP;
        }
        if (isInside(stack, "parkNanos") || isInside(stack, "parkUntil") || state == Thread.State.TIMED_WAITING) {
            return Kind.TIMED;
        }
        if (blockerName.startsWith("java.util.concurrent.locks.Reentrant")) {
            return Kind.LOCK;
        }
        if (jdkFrames(stack).anyMatch(frame -> frame.getClassName().equals("sun.nio.ch.Poller"))) {
            return Kind.CHANNEL;
        }
        if (jdkFrames(stack).anyMatch(frame -> frame.getClassName().matches(".*(Future|ForkJoinTask).*"))
                && isInside(stack, "park")) {
            return Kind.FUTURE;
        }
        return isInside(stack, "park") || isInside(stack, "wait") ? Kind.SIGNAL : Kind.MONITOR;
    }

    /** Whether the innermost call into the JDK has passed through a method of that name. */
    private static boolean isInside(StackTraceElement[] stack, String method) {
        return jdkFrames(stack).anyMatch(frame -> frame.getMethodName().equals(method));
    }

    private static Stream<StackTraceElement> jdkFrames(StackTraceElement[] stack) {
        return Stream.of(stack).takeWhile(frame -> "java.base".equals(frame.getModuleName()));
    }
}
