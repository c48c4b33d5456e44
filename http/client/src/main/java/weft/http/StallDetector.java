package weft.http;

import weft.http.FetchException.Code;
import weft.hub.Timers;

/** Tells when a server is too slow: silent for too long, or dripping. Only time spent waiting for it counts. */
final class StallDetector {
    private final Settings settings;
    private long received;
    private long silentNanos;
    private long receivedBeforeWindow;
    private long windowNanos;

    StallDetector(Settings settings) {
        this.settings = settings;
    }

    void sentSome() {
        silentNanos = 0;
    }

    void waited(long nanos) {
        silentNanos += nanos;
        windowNanos += received > 0 ? nanos : 0;
    }

    boolean isSilent(long receivedByNow) {
        return receivedByNow == received && silentNanos >= Timers.nanos(settings.idleTimeout());
    }

    /** How long the next wait may be. */
    long nextWaitLimit(long receivedByNow) throws FetchException {
        if (isSilent(receivedByNow)) {
            throw new FetchException(Code.TIMEOUT, "The server has sent nothing for too long");
        }
        if (receivedByNow > received) {
            received = receivedByNow;
            silentNanos = 0;
        }
        if (received - receivedBeforeWindow >= settings.leastBytes()) {
            receivedBeforeWindow = received;
            windowNanos = 0;
        }
        long windowLeft = Timers.nanos(settings.leastBytesWindow()) - windowNanos;
        if (windowLeft <= 0) {
            throw new FetchException(Code.TIMEOUT, "The server sends too slowly");
        }
        return Math.min(Timers.nanos(settings.idleTimeout()) - silentNanos, windowLeft);
    }
}
