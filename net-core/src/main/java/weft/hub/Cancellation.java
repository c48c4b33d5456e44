package weft.hub;

import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLockInterruptionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.TaskletExit;

/**
 * Whether a fiber has been told to stop, and how it is told. A kill stops all of the fiber, while a failed scope or a
 * time-out stops one {@link Region} of its stack. Either is sticky: it ends every wait until the fiber has left.
 *
 * <p>An exception that is {@linkplain #raise raised} acts as a kill until a call of Weft's has thrown it.
 */
public final class Cancellation {
    private static final long FIRST_RETRY_NANOS = 500_000;
    private static final int MOST_DOUBLINGS = 7;
    private static final int DEEPEST_CAUSE = 100;
    private static final int MOST_EXITS_SOFTENED = 100;

    private final Fiber fiber;
    private @Nullable Region innermost;
    private @Nullable Throwable knownFailure;
    private @Nullable Throwable raised;
    private boolean killed;
    private boolean active;
    private int interruptsSent;
    private int exitsSoftened;
    private int deferrals;
    private @Nullable Grace grace;
    private boolean ownsInterruptFlag;
    private boolean interruptScheduled;

    Cancellation(Fiber fiber) {
        this.fiber = fiber;
    }

    /** Does not switch. */
    public void kill() {
        killed = true;
        fiber.setPaused(false);
        update();
    }

    /** Whether the fiber has been told to unwind, which no pause may hold up. */
    public boolean mustUnwind() {
        return killed || (active && raised == null);
    }

    /** Has the fiber throw the exception, once. Does not switch. */
    public void raise(Throwable exception) {
        raised = Outcome.combine(raised, exception);
        update();
    }

    /** For the fiber itself: the raised exception that it has yet to throw, which from now on is its to throw. */
    public @Nullable Throwable takeRaised() {
        Throwable exception = raised;
        if (exception != null) {
            raised = null;
            update();
            calmDown();
        }
        return exception;
    }

    /** Enters a region that can be cancelled by itself. */
    public Region enter() {
        return push(false);
    }

    /** Enters a region that no cancellation from outside it reaches. */
    public Region shield() {
        return push(true);
    }

    /** See {@link CancelScope#deferring}. */
    Region deferring(Runnable listener) {
        Region region = push(true);
        deferrals++;
        region.defers = true;
        region.listener = listener;
        update();
        return region;
    }

    /** Whether this cancellation explains the exception, which is then no failure. */
    public boolean caused(Throwable thrown) {
        return active
                && causes(thrown)
                        .takeWhile(cause -> !cause.equals(knownFailure))
                        .anyMatch(cause ->
                                cause instanceof TaskletExit || (interruptsSent > 0 && followsInterrupt(cause)));
    }

    /**
     * What counts as a failure in an exception that ends a fiber's work: all of it, or if the fiber's cancellation
     * caused it, only what went wrong while it unwound.
     */
    public @Nullable Throwable failureIn(Throwable thrown) {
        if (thrown instanceof VirtualMachineError) {
            HeapReserve.spendOn(thrown);
            fiber.hub().suspectDamage();
        }
        if (!caused(thrown)) {
            return thrown instanceof TaskletExit ? strayExit(thrown) : thrown;
        }
        Throwable failure = null;
        for (Throwable suppressed : causes(thrown)
                .flatMap(cause -> Stream.of(cause.getSuppressed()))
                .toList()) {
            if (!caused(suppressed)) {
                failure = Outcome.combine(failure, suppressed);
            }
        }
        return failure;
    }

    /**
     * Turns the fiber's exit into a CancellationException, for a call that libraries wrap and whose Error they would not expect.
     * A loop that swallows every exception and tries again would never end, so in the end it gets the Error after all.
     */
    public Throwable soften(TaskletExit exit) {
        // Libraries answer that exception by setting the interrupt flag, which must end with the cancellation too.
        claimInterruptFlag();
        return ++exitsSoftened > MOST_EXITS_SOFTENED
                ? exit
                : new CancellationException("The call was cancelled").initCause(exit);
    }

    /** The shield, if any, that the fiber has entered since {@code outer}. Of several, the one that ends last. */
    public @Nullable Region shieldInside(Region outer) {
        Region shield = null;
        for (Region region = innermost; region != null && !region.equals(outer); region = region.outer) {
            shield = region.shield ? region : shield;
        }
        return shield;
    }

    /** Notes a failure on its way out of this fiber, so that no cancellation that comes later is blamed for it. */
    public void noteFailure(@Nullable Throwable failure) {
        knownFailure = failure;
    }

    /** The exception and its causes, down to a time-out: what lies under that was another cancellation's doing. */
    public static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE) // Causes can form a cycle.
                .takeWhile(cause -> !(cause instanceof TimeoutException));
    }

    /** Whether the exception is one that an interrupt leads to. */
    public static boolean blamesInterrupt(Throwable thrown) {
        return causes(thrown).anyMatch(Cancellation::followsInterrupt);
    }

    /** What a wait throws that has been cut short. */
    Throwable takeExit() {
        Throwable exception = isShielded() ? null : takeRaised();
        return exception == null ? new TaskletExit() : exception;
    }

    /** It begins when it is first asked for. */
    Grace grace() {
        if (grace == null) {
            grace = new Grace();
        }
        return grace;
    }

    boolean isActive() {
        return active;
    }

    /** Ends the fiber's wait, if it is cancelled and in one. */
    void deliver() {
        if (!active) {
            return;
        }
        if (fiber.isWaiting()) {
            fiber.wake(null, false);
        } else if (fiber.isAwayFromWeft() && !interruptScheduled) {
            interruptScheduled = true;
            if (interruptsSent == 0) {
                interruptFromAnotherFiber();
            } else {
                // The last interrupt was swallowed. Back off, since lock() swallows them all.
                long delay = FIRST_RETRY_NANOS << interruptsSent;
                fiber.hub().ioTimers().schedule(delay, this::interruptFromAnotherFiber);
            }
        }
    }

    /** Delivers the cancellation as an interrupt, which is withdrawn when the cancellation ends. */
    public void interrupt() {
        claimInterruptFlag();
        fiber.thread().interrupt();
    }

    private void claimInterruptFlag() {
        interruptsSent = Math.min(interruptsSent + 1, MOST_DOUBLINGS);
        ownsInterruptFlag |= !fiber.thread().isInterrupted();
    }

    /** An interrupt may close a channel, which takes locks and can run user code: no job for the bare carrier. */
    private void interruptFromAnotherFiber() {
        fiber.hub().spawnService(() -> {
            interruptScheduled = false;
            if (active && fiber.isAwayFromWeft()) {

                FutureJoins.mark(fiber.thread());
                interrupt();
            }
        });
    }

    private Region push(boolean shield) {
        Region region = new Region(innermost, shield);
        innermost = region;
        update();
        return region;
    }

    private void update() {
        active = reaches(innermost);
        for (Region region = innermost; deferrals > 0 && region != null; region = region.outer) {
            Runnable listener = region.listener;
            if (listener != null && reaches(outsideDeferrals(region))) {
                region.listener = null;
                region.cancelAfter(CancelScope.DEFERRAL_NANOS, Hub::timers);
                fiber.setPaused(false);
                listener.run();
            }
        }
        deliver();
    }

    private static @Nullable Region outsideDeferrals(Region start) {
        Region region = start;
        while (region != null && !region.cancelled && (region.defers || !region.shield)) {
            region = region.outer;
        }
        return region;
    }

    private boolean reaches(@Nullable Region start) {
        Region region = start;
        while (region != null && !region.cancelled && !region.shield) {
            region = region.outer;
        }
        return region == null ? killed || raised != null : region.cancelled;
    }

    private boolean isShielded() {
        Region region = innermost;
        while (region != null && !region.shield) {
            region = region.outer;
        }
        return region != null;
    }

    private void calmDown() {
        if (!active) {
            withdrawInterrupt();
            interruptsSent = 0;
            exitsSoftened = 0;
            grace = null;
        }
    }

    /** A cache or a future can pass one tasklet's exit on to another, for which it is a failure like any other. */
    private IllegalStateException strayExit(Throwable exit) {
        return new IllegalStateException(fiber + " was not killed, but threw the TaskletExit of one that was", exit);
    }

    /** Called by the fiber itself, once it is out of the cancellation's reach. */
    private void withdrawInterrupt() {
        if (ownsInterruptFlag) {
            ownsInterruptFlag = false;
            Thread.interrupted();
        }
    }

    private static boolean followsInterrupt(Throwable cause) {
        return switch (cause) {
            case SocketTimeoutException _ -> false;
            case InterruptedException _, InterruptedIOException _, FileLockInterruptionException _ -> true;
            // The interrupt closed a channel or a socket, and a library may have touched it again since.
            case ClosedChannelException _, CancellationException _ -> true;
            default -> cause.getClass() == SocketException.class;
        };
    }

    /** A stretch of the fiber's stack. The fiber itself enters and closes regions, in nested order. */
    public final class Region implements CancelScope {
        private final @Nullable Region outer;
        private final boolean shield;
        /** A time-out inside a shield must not erase why an exception is on its way through the shield's caller. */
        private final int interruptsBefore = interruptsSent;

        private boolean defers;
        private @Nullable Runnable listener;
        private boolean cancelled;
        private boolean closed;
        private Timers.@Nullable Timer timer;
        private List<Runnable> afterClose = List.of();

        private Region(@Nullable Region outer, boolean shield) {
            this.outer = outer;
            this.shield = shield;
            if (shield) {
                withdrawInterrupt();
                interruptsSent = 0;
            }
        }

        /** Does not switch. */
        @Override
        public void cancel() {
            if (!fiber.hub().isCurrent()) {
                fiber.hub().submit(this::cancel);
                return;
            }
            cancelled = true;
            update();
            if (active) {
                fiber.setPaused(false);
            }
        }

        @Override
        public void cancelAfter(long nanos, Function<Hub, Timers> clock) {
            timer = clock.apply(fiber.hub()).schedule(nanos, this::cancel);
        }

        @Override
        public boolean caused(Throwable thrown) {
            return cancelled && !reaches(outer) && Cancellation.this.caused(thrown);
        }

        /** Runs the action when the fiber has left the region, or now if it has. It must not switch. */
        public void afterClose(Runnable action) {
            if (closed) {
                action.run();
            } else {
                afterClose = afterClose.isEmpty() ? new ArrayList<>() : afterClose;
                afterClose.add(action);
            }
        }

        @Override
        public void close() {
            closed = true;
            if (timer != null) {
                timer.cancel();
            }
            afterClose.forEach(Runnable::run);
            innermost = outer;
            deferrals -= defers ? 1 : 0;
            if (shield) {
                interruptsSent = interruptsBefore;
            }
            update();
            if (cancelled) {
                calmDown();
            }
        }
    }
}
