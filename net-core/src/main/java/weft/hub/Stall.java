package weft.hub;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.spin.AgentLoader;
import weft.spin.Loop;
import weft.spin.LoopFinder;
import weft.spin.SpinHooks;

/** One long turn, as the watchdog sees it: what the fiber's stack shows, and what can be done about that. */
final class Stall {
    /** A loop is taken for a spin once so many looks have found the fiber in it, and they are a third of all. */
    private static final int LOOKS_AT_A_SPIN = 5;

    private static final int MOST_REHOOKS = 8;

    /** The native methods that a spin passes through. In any other, the fiber is doing I/O. */
    private static final Pattern QUICK_NATIVE =
            Pattern.compile("fillInStackTrace|getNanoTimeAdjustment|nanoTime|currentTimeMillis|interrupt0|wait0");

    private final Fiber fiber;
    private final LoopFinder loops;
    private final Map<String, Integer> looksByLoop = new HashMap<>();
    private final Set<String> loopsThatWait = new HashSet<>();
    private int looks;
    private boolean spins;
    private @Nullable Loop hinting;
    private int rehooks;

    Stall(Fiber fiber, LoopFinder loops) {
        this.fiber = fiber;
        this.loops = loops;
    }

    /** Returns true when it has just had the hooks put in that should free a spin. */
    boolean look() {
        looks++;
        if (spins) {
            return hookAgain();
        }
        List<StackTraceElement> stack = List.of(fiber.thread().getStackTrace());
        if (stack.isEmpty() || isBlocked(stack) || Dump.initialiserIn(stack).isPresent()) {
            return false;
        }
        Optional<Loop> innermost = loops.innermost(stack, fiber.thread().getContextClassLoader());
        innermost.ifPresent(loop -> count(loop, stack));
        if (!spins || !AgentLoader.hookInto(innermost.orElseThrow())) {
            return false;
        }
        hinting = innermost.filter(loop -> !loop.hintingClasses().isEmpty()).orElse(null);
        return true;
    }

    /**
     * A compilation that was queued before the hooks went in still drops the hook of {@code Thread.onSpinWait}. If it ends
     * after the loop's code was thrown away, that must be done once more.
     */
    private boolean hookAgain() {
        return hinting != null
                && looks % LOOKS_AT_A_SPIN == 0
                && ++rehooks <= MOST_REHOOKS
                && AgentLoader.hookInto(hinting);
    }

    /** The cause, and the cure. */
    String diagnosis() {
        List<StackTraceElement> stack = List.of(fiber.thread().getStackTrace());
        Optional<String> initialiser = Dump.initialiserIn(stack);
        if (initialiser.isPresent() && fiber.thread().getState() != Thread.State.RUNNABLE && !isWeftsWait(stack)) {
            return "It waits inside the static initialiser of " + initialiser.get() + ", where it cannot give way. If"
                    + " another tasklet holds that lock, or is first in line for it, the wait can never end. Load the"
                    + " class before the hub starts";
        }
        if (!spins) {
            return "Move this call into Weft.offload";
        }
        return AgentLoader.ensureSpinHooks()
                .map(why -> "This is a spin, which Weft could free if the JVM let it load its agent (" + why
                        + "). Start the JVM with -javaagent: and the path of weft-net-core's jar")
                .orElse(
                        "This is a spin, in a loop that has no call at which Weft could switch. Move it into Weft.offload");
    }

    private void count(Loop loop, List<StackTraceElement> stack) {
        if (loop.waits() || loop.takesMonitor() || stack.stream().anyMatch(Stall::locksOrWaits)) {
            loopsThatWait.add(loop.site());
        }
        int inLoop = looksByLoop.merge(loop.site(), 1, Integer::sum);
        spins = loopsThatWait.contains(loop.site()) && inLoop >= LOOKS_AT_A_SPIN && 3 * inLoop >= looks;
    }

    private boolean isBlocked(List<StackTraceElement> stack) {
        StackTraceElement top = stack.getFirst();
        return top.isNativeMethod()
                && !QUICK_NATIVE.matcher(top.getMethodName()).matches();
    }

    /** Sleep, sockets and offloads work in an initialiser, and only stall the others. */
    private static boolean isWeftsWait(List<StackTraceElement> stack) {
        return stack.stream()
                .takeWhile(frame -> !frame.getMethodName().equals("<clinit>"))
                .anyMatch(frame -> frame.getClassName().startsWith("weft.hub.")
                        || frame.getMethodName().startsWith("sleep"));
    }

    private static boolean locksOrWaits(StackTraceElement frame) {
        int kind = SpinHooks.kindOf(frame.getClassName(), frame.getMethodName());
        return kind == SpinHooks.WAIT || kind == SpinHooks.LOCK;
    }
}
