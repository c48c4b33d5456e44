package weft.http.wire;

import weft.http.FetchException;
import weft.http.FetchException.Code;
import weft.http.call.Timeouts;
import weft.hub.Timers;

/** Tells when a server is too slow: silent for too long, or dripping. Only time spent waiting for it counts. */
final class StallDetector {
    /** So much of other responses shows a line that is busy, where less may be an event stream's heartbeat. */
    private static final int BUSY_LINE = 16 * 1024;

    private Timeouts timeouts;
    private long bytesAhead;
    private long received;
    private long silentNanos;
    private long receivedBeforeWindow;
    private long windowNanos;

    StallDetector(Timeouts timeouts) {
        this.timeouts = timeouts;
    }

    void setTimeouts(Timeouts other) {
        timeouts = other;
    }

    void sentSome() {
        silentNanos = 0;
        windowNanos = 0;
    }

    /** To wait for its turn is neither silence nor dripping. */
    void othersWentAhead(long bytesByNow) {
        if (bytesByNow - bytesAhead >= BUSY_LINE) {
            bytesAhead = bytesByNow;
            sentSome();
        }
    }

    void waited(long nanos) {
        silentNanos += nanos;
        windowNanos += received > 0 ? nanos : 0;
    }

    long idleNanos() {
        return Timers.nanos(timeouts.idle());
    }

    long silentNanos() {
        return silentNanos;
    }

    boolean isSilent(long receivedByNow) {
        return receivedByNow == received && silentNanos >= idleNanos();
    }

    /** How long the next wait may be. */
    long nextWaitLimit(long receivedByNow) throws FetchException {
        if (isSilent(receivedByNow)) {
            silentNanos = 0; // A reader that tries again gets as long again.
            throw new FetchException(Code.TIMEOUT, WireFault.SILENCE);
        }
        if (receivedByNow > received) {
            received = receivedByNow;
            silentNanos = 0;
        }
        if (received - receivedBeforeWindow >= timeouts.leastBytes()) {
            receivedBeforeWindow = received;
            windowNanos = 0;
        }
        long windowLeft = Timers.nanos(timeouts.leastBytesWindow()) - windowNanos;
        if (windowLeft <= 0) {
            throw new FetchException(Code.TIMEOUT, "The server sends too slowly");
        }
        return Math.min(idleNanos() - silentNanos, windowLeft);
    }
}
