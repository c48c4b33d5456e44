package weft.hub;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import weft.spin.AgentLoader;
import weft.spin.JoinHook;

/** Ends a cancelled thread's wait in {@code CompletableFuture.join()}, by way of the {@link JoinHook}. */
final class FutureJoins {
    /** Most such joins end by themselves, as their own work is cancelled too. Those are not worth loading an agent for. */
    private static final long PATIENCE_NANOS = 50_000_000;

    private static final AtomicBoolean HOOK_ASKED_FOR = new AtomicBoolean();

    private FutureJoins() {}

    /** Call before each interrupt, which wakes the join to find its mark. */
    static void mark(Thread thread) {
        Object waiter = LockSupport.getBlocker(thread);
        if (waiter == null
                || !waiter.getClass().getName().equals(JoinHook.WAITER)
                || (boolean) JdkAccess.field(waiter.getClass(), "interruptible").get(waiter)) {
            return;
        }
        VarHandle markedAt = JdkAccess.field(waiter.getClass(), "nanos");
        long now = System.nanoTime() | 1;
        long before = (long) markedAt.compareAndExchange(waiter, 0L, now);
        if (before != 0
                && now - before >= PATIENCE_NANOS
                && !JoinHook.isInstalled()
                && !HOOK_ASKED_FOR.getAndSet(true)) {
            Thread.ofPlatform()
                    .name("weft-agent")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .start(FutureJoins::loadHook);
        }
    }

    private static void loadHook() {
        AgentLoader.ensureJoinHook()
                .ifPresent(why -> Warnings.log(
                        "A kill or a time-out cannot end CompletableFuture.join(), since the JVM does not let"
                                + " Weft load its agent (" + why
                                + "). Start the JVM with -javaagent: and the path of weft-net-core's jar"));
    }
}
