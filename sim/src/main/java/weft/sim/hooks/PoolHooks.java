package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.Iterator;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Quarantine;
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
    private static final VarHandle QUEUES = Internals.field(FORK_JOIN, "queues");
    private static final VarHandle QUEUE_OWNER = Internals.field(FORK_JOIN + "$WorkQueue", "owner");
    private static final VarHandle DELAY_THREAD = Internals.field(FORK_JOIN, "delayScheduler");
    private static final String DELAYED_TASK = "java.util.concurrent.DelayScheduler$ScheduledForkJoinTask";
    private static final MethodHandle SET_POOL = Internals.setter(DELAYED_TASK, "pool");
    private static final MethodHandle SCHEDULE =
            Internals.method(FORK_JOIN, "scheduleDelayedTask", Internals.type(DELAYED_TASK));
    private static final Object POOL_NUMBER = new Object();

    /** For initialisers and sealed threads, which would leave sealed workers in the real one. */
    private static final ForkJoinPool SEALED_COMMON_POOL = newCommonPool();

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
        if (machine == null) {
            return Quarantine.whyCallerIsSealed() == null ? real : SEALED_COMMON_POOL;
        }
        return machine.isInitialising()
                ? SEALED_COMMON_POOL
                : machine.running().host().locals().get(real, PoolHooks::newCommonPool);
    }

    /** Much code keeps the common pool in a field, so one that is not the host's own passes its work on. */
    @Hook(kind = ENTRY, at = "java/util/concurrent/ForkJoinPool.poolSubmit")
    public static @Nullable Object submitToForkJoinPool(
            @Nullable Machine machine, ForkJoinPool pool, boolean signal, ForkJoinTask<?> task) {
        return submitFromOutsideThePool(machine, pool, task);
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/ForkJoinPool.externalSubmit")
    public static @Nullable Object submitFromOutsideThePool(
            @Nullable Machine machine, ForkJoinPool pool, ForkJoinTask<?> task) {
        ForkJoinPool target = poolToUse(machine, pool);
        return target.equals(pool) ? null : target.submit(task);
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/ForkJoinPool.scheduleDelayedTask")
    public static @Nullable Object scheduleInForkJoinPool(
            @Nullable Machine machine, ForkJoinPool pool, ForkJoinTask<?> task) throws Throwable {
        ForkJoinPool target = poolToUse(machine, pool);
        if (target.equals(pool)) {
            return null;
        }
        SET_POOL.invoke(task, target);
        return SCHEDULE.invoke(target, task);
    }

    @Hook(kind = RESULT, at = "sun/nio/ch/SimpleAsynchronousFileChannelImpl$DefaultExecutorHolder.defaultExecutor")
    public static ExecutorService filePool(@Nullable Machine machine, ExecutorService real) {
        return machine != null && !machine.isInitialising()
                ? machine.running().host().locals().get(real, Executors::newCachedThreadPool)
                : real;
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

    private static ForkJoinPool newCommonPool() {
        return Internals.call(() -> (ForkJoinPool) NEW_COMMON_POOL.invoke((byte) 0));
    }

    private static ForkJoinPool poolToUse(@Nullable Machine machine, ForkJoinPool pool) {
        if (WORKER_PREFIX.get(pool) == null) {
            return ForkJoinPool.commonPool();
        }
        if (machine != null && !machine.isInitialising()) {
            refuseIfOutside(machine, "ForkJoinPool.submit", anyWorkerOf(pool));
        }
        return pool;
    }

    private static @Nullable Thread anyWorkerOf(ForkJoinPool pool) {
        for (Object queue : (Object[]) QUEUES.get(pool)) {
            if (queue != null && QUEUE_OWNER.get(queue) instanceof Thread worker) {
                return worker;
            }
        }
        return (Thread) DELAY_THREAD.get(pool);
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
        if (worker != null
                && worker.isAlive()
                && !machine.threads().isOurs(worker)
                && !WaitHooks.isCallerLoggingOrPrinting()) {
            throw new RejectedExecutionException(SealHooks.refusal(
                    machine,
                    call,
                    "its " + ThreadReport.describe(worker)
                            + " runs outside. Make the pool, or what owns it, in the script"));
        }
    }
}
