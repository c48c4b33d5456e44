package weft.net;

import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import weft.env.Environment;
import weft.hub.CancelScope;
import weft.hub.Hub;
import weft.hub.Readiness;

/** How long one socket call may take, its wait for its turn included. */
record SocketDeadline(String call, Environment clock, long endNanos, boolean limited) {
    static final SocketDeadline ENDLESS = new SocketDeadline("", Environment.SYSTEM, 0, false);

    /** Zero means no limit, as everywhere in {@code java.net}. */
    static SocketDeadline of(String call, int millis) {
        if (millis == 0) {
            return ENDLESS;
        }
        Environment clock = Hub.currentEnvironment();
        return new SocketDeadline(call, clock, clock.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis), true);
    }

    long nanosLeft() throws SocketTimeoutException {
        long left = remaining();
        if (left <= 0) {
            throw timedOut();
        }
        return left;
    }

    /** For a call that takes its time-out as {@code java.net} does. */
    int millisLeft() throws SocketTimeoutException {
        return limited ? (int) Math.ceilDiv(nanosLeft(), 1_000_000) : 0;
    }

    /** Never less than a moment, for a wait that comes before the first attempt. */
    long nanosLeftOrMoment() {
        return Math.max(remaining(), 1);
    }

    /** As in the JDK, an interrupt does not end the wait for a turn. A kill does. */
    void takeTurn(Lock turn) throws InterruptedIOException {
        if (turn.tryLock()) {
            return;
        }
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    if (!limited) {
                        turn.lockInterruptibly();
                    } else if (!turn.tryLock(remaining(), TimeUnit.NANOSECONDS)) {
                        throw timedOut();
                    }
                    return;
                } catch (InterruptedException _) {
                    interrupted = true;
                    if (CancelScope.isCallerCancelled()) {
                        throw new InterruptedIOException();
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long remaining() {
        return limited ? endNanos - clock.nanoTime() : Readiness.FOREVER;
    }

    private SocketTimeoutException timedOut() {
        return new SocketTimeoutException(call + " timed out");
    }
}
