package weft.hub;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@link Cancellation} for a thread that is no tasklet. It is delivered as an interrupt, and withdrawn when the region ends. */
public final class ThreadCancellation {
    /** The interrupt is repeated, since code may swallow it. */
    private static final long MILLIS_BETWEEN_INTERRUPTS = 50;

    private static final ThreadLocal<@Nullable ThreadCancellation> OF_THREAD = new ThreadLocal<>();
    private static final ScheduledThreadPoolExecutor TIMERS = newTimers();

    private final Thread thread = Thread.currentThread();

    @GuardedBy("this")
    private @Nullable Region innermost;

    @GuardedBy("this")
    private boolean ownsInterruptFlag;

    @GuardedBy("this")
    private @Nullable Grace grace;

    private ThreadCancellation() {}

    /** Throws what a wait of Weft's would, if the calling tasklet is cancelled or the calling thread is interrupted. */
    public static void throwIfInterrupted() {
        Fiber fiber = Fiber.currentOrNull();
        if (fiber != null) {
            fiber.exitIfCancelled();
        } else if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The call was interrupted");
        }
    }

    /** For a method that cannot throw the InterruptedException. Sets the flag again. Write {@code throw interrupted(e)}. */
    public static CancellationException interrupted(Throwable cause) {
        Thread.currentThread().interrupt();
        CancellationException cancelled = new CancellationException("The call was interrupted");
        cancelled.initCause(cause);
        return cancelled;
    }

    static CancelScope enter(boolean shield) {
        return ofCaller().push(shield, null);
    }

    static CancelScope deferring(Runnable listener) {
        return ofCaller().push(true, listener);
    }

    static boolean isActive() {
        ThreadCancellation own = OF_THREAD.get();
        return own != null && own.reachesInnermost();
    }

    /** The calling thread's grace, for its present cancellation. It begins when it is first asked for. */
    static Grace grace() {
        return ofCaller().ownGrace();
    }

    private static ThreadCancellation ofCaller() {
        ThreadCancellation own = OF_THREAD.get();
        if (own == null) {
            own = new ThreadCancellation();
            OF_THREAD.set(own);
        }
        return own;
    }

    private synchronized boolean reachesInnermost() {
        return reaches(innermost);
    }

    private synchronized Grace ownGrace() {
        if (grace == null) {
            grace = new Grace();
        }
        return grace;
    }

    private synchronized Region push(boolean shield, @Nullable Runnable listener) {
        if (shield) {
            withdrawInterrupt();
        }
        Region region = new Region(innermost, shield, listener, shield && listener == null && Thread.interrupted());
        innermost = region;
        tellDeferrals();
        return region;
    }

    private synchronized void pop(Region region) {
        innermost = region.outer;
        if (!reaches(innermost)) {
            withdrawInterrupt();
            grace = null;
        }
        if (region.heldInterrupt) {
            thread.interrupt();
        }
        deliver();
        if (innermost == null) {
            OF_THREAD.remove();
        }
    }

    /** In one step, lest the thread see the cancellation and set a flag that nobody withdraws. */
    private synchronized void stop(Region region) {
        region.cancelled = true;
        deliver();
    }

    private synchronized void deliver() {
        tellDeferrals();
        if (reaches(innermost) && !thread.isInterrupted()) {
            ownsInterruptFlag = true;
            FutureJoins.mark(thread);
            thread.interrupt();
        }
    }

    @GuardedBy("this")
    private void tellDeferrals() {
        for (Region region = innermost; region != null; region = region.outer) {
            if (region.listener != null && !region.told && reaches(outsideDeferrals(region))) {
                region.told = true;
                region.cancelAfter(CancelScope.DEFERRAL_NANOS, Hub::timers);
                region.listener.run();
            }
        }
    }

    private static @Nullable Region outsideDeferrals(Region start) {
        Region region = start;
        while (region != null && !region.cancelled && (region.listener != null || !region.shield)) {
            region = region.outer;
        }
        return region;
    }

    @GuardedBy("this")
    private void withdrawInterrupt() {
        if (ownsInterruptFlag) {
            ownsInterruptFlag = false;
            Thread.interrupted();
        }
    }

    private static boolean reaches(@Nullable Region start) {
        Region region = start;
        while (region != null && !region.cancelled && !region.shield) {
            region = region.outer;
        }
        return region != null && region.cancelled;
    }

    private static ScheduledThreadPoolExecutor newTimers() {
        ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(
                1,
                Thread.ofPlatform()
                        .name("weft-timeouts")
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .factory());
        timers.setRemoveOnCancelPolicy(true);
        timers.setKeepAliveTime(10, TimeUnit.SECONDS);
        timers.allowCoreThreadTimeOut(true);
        return timers;
    }

    final class Region implements CancelScope {
        private final @Nullable Region outer;
        private final boolean shield;
        /** Only a shield that defers has one. */
        private final @Nullable Runnable listener;
        /** Whether the application's own interrupt was pending when this shield was entered. */
        private final boolean heldInterrupt;

        private boolean told;
        private volatile boolean cancelled;
        private volatile boolean closed;
        private volatile @Nullable Future<?> timer;

        private Region(@Nullable Region outer, boolean shield, @Nullable Runnable listener, boolean heldInterrupt) {
            this.listener = listener;
            this.outer = outer;
            this.shield = shield;
            this.heldInterrupt = heldInterrupt;
        }

        @Override
        public void cancel() {
            if (!closed) {
                stop(this);
                var _ = TIMERS.schedule(this::cancel, MILLIS_BETWEEN_INTERRUPTS, TimeUnit.MILLISECONDS);
            }
        }

        @Override
        public void cancelAfter(long nanos, Function<Hub, Timers> clock) {
            timer = TIMERS.schedule(this::cancel, nanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public boolean caused(Throwable thrown) {
            return cancelled && !reaches(outer) && Cancellation.blamesInterrupt(thrown);
        }

        @Override
        public void close() {
            closed = true;
            pop(this);
            Future<?> pending = timer;
            if (pending != null) {
                pending.cancel(false);
            }
        }
    }
}
