package weft.http.wire;

import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;
import weft.hub.Fiber;
import weft.hub.Hub;
import weft.hub.Timers;
import weft.hub.WaitQueue;

/**
 * Jetty's executor and scheduler: one tasklet that runs its tasks in batches. Jetty's code takes locks and logs, so it
 * must not run on the bare carrier, where sockets and timers fire.
 */
public final class HubExecutor extends AbstractLifeCycle implements Executor, Scheduler {
    /** Readers get their turn after so many bytes, while those are still in the processor's cache. */
    private static final int BYTES_PER_BATCH = 512 * 1024;

    private Hub hub;
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Set<Scheduled> scheduled = new LinkedHashSet<>();
    private final WaitQueue idle = WaitQueue.internal("work for the fetcher");
    private long bytesRead;
    private boolean finished;
    private @Nullable Thread thread;

    HubExecutor(Hub hub) {
        this.hub = hub;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        idle.wakeOne();
    }

    @Override
    public Task schedule(Runnable task, long delay, TimeUnit unit) {
        return finished ? () -> false : new Scheduled(task, unit.toNanos(delay));
    }

    Hub hub() {
        return hub;
    }

    /** The timers that were set on the hub before are lost. */
    void moveTo(Hub next) {
        hub = next;
        scheduled.clear();
    }

    /** Runs the task and one batch of others in the calling thread, while no fiber is in {@link #runTasks}. */
    void runHere(Runnable task) {
        thread = Thread.currentThread();
        task.run();
        runBatch(Long.MAX_VALUE);
        thread = null;
    }

    /** Runs tasks in the calling fiber, until {@link #finish} or the end of the hub. */
    void runTasks() {
        Fiber fiber = Fiber.current("Jetty's executor");
        thread = Thread.currentThread();
        while (!finished) {
            runBatch(BYTES_PER_BATCH);
            if (!tasks.isEmpty()) {
                fiber.yieldTurn();
            } else if (!finished) {
                fiber.await(idle.place());
            }
        }
    }

    /** The end of the hub is no connection's fault. */
    static void passOnKill(Throwable thrown) {
        if (thrown instanceof TaskletExit kill) {
            throw kill;
        }
    }

    void countRead(int bytes) {
        bytesRead += bytes;
    }

    boolean isRunningTasks() {
        return Thread.currentThread().equals(thread);
    }

    /** Ends {@link #runTasks} after the tasks that are queued now. A timer would keep all that is closed in memory, if its hub lives on. */
    void finish() {
        execute(() -> {
            finished = true;
            if (hub.isCurrent()) { // Otherwise it has ended, and its timers with it.
                List.copyOf(scheduled).forEach(Scheduled::cancel);
            }
        });
    }

    private void runBatch(long mostBytes) {
        bytesRead = 0;
        for (int batch = tasks.size(); batch > 0 && bytesRead < mostBytes; batch--) {
            try {
                tasks.remove().run();
            } catch (RuntimeException | Error e) { // One connection's trouble must not end the others.
                passOnKill(e);
                System.getLogger("weft.http").log(Level.WARNING, "A task of Jetty's failed", e);
            }
        }
    }

    private final class Scheduled implements Task {
        private final Timers.Timer timer;

        Scheduled(Runnable task, long nanos) {
            timer = hub.ioTimers().schedule(nanos, () -> {
                scheduled.remove(this);
                execute(task);
            });
            scheduled.add(this);
        }

        @Override
        public boolean cancel() {
            scheduled.remove(this);
            return timer.cancel();
        }
    }
}
