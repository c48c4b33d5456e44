package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.Iterator;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.ThreadReport;
import weft.sim.rewrite.Hook;

/** Gives each host a common pool of its own, and keeps its work from the pools of others. */
public final class PoolHooks {
    private static final String FORK_JOIN = ForkJoinPool.class.getName();
    private static final MethodHandle NEW_COMMON_POOL = Internals.constructor(FORK_JOIN, byte.class);
    private static final VarHandle WORKER_PREFIX = Internals.field(FORK_JOIN, "workerNamePrefix");
    private static final VarHandle WORKERS = Internals.field(ThreadPoolExecutor.class.getName(), "workers");
    private static final VarHandle WORKERS_LOCK = Internals.field(ThreadPoolExecutor.class.getName(), "mainLock");
    private static final VarHandle WORKER_THREAD =
            Internals.field(ThreadPoolExecutor.class.getName() + "$Worker", "thread");
    private static final VarHandle TIMER_THREAD = Internals.field(Timer.class.getName(), "thread");
    private static final Object POOL_NUMBER = new Object();

    private PoolHooks() {}

    @Hook(
            kind = RESULT,
            at = {"java/util/concurrent/Executors$DefaultThreadFactory.poolNumber", "java/util/Timer.nextSerialNumber"})
    public static AtomicInteger poolNumber(@Nullable Machine machine, AtomicInteger real) {
        return machine != null && !machine.isInitialising()
                ? machine.running().host().locals().get(real, () -> new AtomicInteger(1))
                : real;
    }

    @Hook(kind = RESULT, at = "java/util/concurrent/ForkJoinPool.getAndAddPoolIds")
    public static int forkJoinPoolNumber(@Nullable Machine machine, int real) {
        return machine != null && !machine.isInitialising()
                ? machine.running()
                        .host()
                        .locals()
                        .get(POOL_NUMBER, AtomicInteger::new)
                        .getAndIncrement()
                : real;
    }

    @Hook(
            kind = RESULT,
            at = {"java/util/concurrent/ForkJoinPool.common", "java/util/concurrent/CompletableFuture.ASYNC_POOL"})
    public static ForkJoinPool commonPool(@Nullable Machine machine, ForkJoinPool real) {
        return machine != null && !machine.isInitialising()
                ? machine.running()
                        .host()
                        .locals()
                        .get(real, () -> Internals.call(() -> (ForkJoinPool) NEW_COMMON_POOL.invoke((byte) 0)))
                : real;
    }

    /** Much code keeps the common pool in a field, so one that is not the host's own passes its work on. */
    @Hook(kind = ENTRY, at = "java/util/concurrent/ForkJoinPool.poolSubmit")
    public static @Nullable Object submitToCommonPool(
            @Nullable Machine machine, ForkJoinPool pool, boolean signal, ForkJoinTask<?> task) {
        ForkJoinPool own = ForkJoinPool.commonPool();
        return pool.equals(own) || WORKER_PREFIX.get(pool) != null ? null : own.submit(task);
    }

    /** It decides which of a pool's queues a thread uses. */
    @Hook(kind = RESULT, at = "java/util/concurrent/ThreadLocalRandom.getProbe", in = "java/util/concurrent/ForkJoin")
    public static int probe(@Nullable Machine machine, int real) {
        return machine != null ? 2 : real;
    }

    /** Parallel streams split by it. */
    @Hook(kind = RESULT, at = "java/util/stream/AbstractTask.LEAF_TARGET")
    public static int leafTarget(@Nullable Machine machine, int real) {
        return machine != null && !machine.isInitialising() ? ForkJoinPool.getCommonPoolParallelism() << 2 : real;
    }

    @Hook(
            kind = ENTRY,
            at = {
                "java/util/concurrent/ThreadPoolExecutor.execute",
                "java/util/concurrent/ScheduledThreadPoolExecutor.delayedExecute"
            })
    public static void refuseOutsidePool(@Nullable Machine machine, ThreadPoolExecutor pool) {
        if (machine != null && !machine.isInitialising()) {
            refuseIfOutside(machine, "ThreadPoolExecutor.execute", anyWorkerOf(pool));
        }
    }

    @Hook(kind = ENTRY, at = "java/util/Timer.sched")
    public static void refuseOutsideTimer(@Nullable Machine machine, Timer timer) {
        if (machine != null && !machine.isInitialising()) {
            refuseIfOutside(machine, "Timer.schedule", (Thread) TIMER_THREAD.get(timer));
        }
    }

    private static @Nullable Thread anyWorkerOf(ThreadPoolExecutor pool) {
        Lock lock = (Lock) WORKERS_LOCK.get(pool);
        lock.lock();
        try {
            Iterator<?> workers = ((Set<?>) WORKERS.get(pool)).iterator();
            return workers.hasNext() ? (Thread) WORKER_THREAD.get((Object) workers.next()) : null;
        } finally {
            lock.unlock();
        }
    }

    private static void refuseIfOutside(Machine machine, String call, @Nullable Thread worker) {
        if (worker != null && worker.isAlive() && !machine.threads().isOurs(worker) && !WaitHooks.isCallerLogging()) {
            throw new RejectedExecutionException(SealHooks.refusal(
                    machine,
                    call,
                    "its " + ThreadReport.describe(worker)
                            + " runs outside. Make the pool, or what owns it, in the script"));
        }
    }
}
