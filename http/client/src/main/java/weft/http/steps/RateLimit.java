package weft.http.steps;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Consumer;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.wire.BodyStream;
import weft.hub.Hub;
import weft.hub.Outcome;

/** Holds all of a fetcher's bodies together to a rate. A reader pauses after each read, and so holds its server back. */
public final class RateLimit implements Interceptor {
    private static final int READS_PER_SECOND = 20;
    private static final int LARGEST_READ = 64 * 1024;

    /** Time that has gone unused may be made up for, up to this. Otherwise each late wake-up would lower the rate. */
    private static final long SLACK_NANOS = 50_000_000;

    private final long bytesPerSecond;
    private final Consumer<Duration> pause;
    private boolean begun;
    private long paidUntil;

    public RateLimit(long bytesPerSecond, Consumer<Duration> pause) {
        this.bytesPerSecond = bytesPerSecond;
        this.pause = pause;
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        InputStream paced = new BodyStream() {
            @Override
            protected int readSome(byte[] bytes, int offset, int length) {
                return readAndPause(reply.body(), bytes, offset, length);
            }
        };
        return reply.wrapped(paced, reply::close);
    }

    private int readAndPause(InputStream body, byte[] bytes, int offset, int length) {
        try {
            int count = body.read(
                    bytes, offset, Math.min(length, Math.clamp(bytesPerSecond / READS_PER_SECOND, 1, LARGEST_READ)));
            long nanos = count > 0 ? charge(count) : 0;
            if (nanos > 0) {
                pause.accept(Duration.ofNanos(nanos));
            }
            return count;
        } catch (IOException e) {
            throw Outcome.rethrow(e);
        }
    }

    /** Returns how long to pause. */
    private synchronized long charge(int bytes) {
        long now = Hub.currentEnvironment().nanoTime();
        long behind = begun ? Math.min(now - paidUntil, SLACK_NANOS) : 0;
        begun = true;
        paidUntil = now - behind + bytes * 1_000_000_000L / bytesPerSecond;
        return paidUntil - now;
    }
}
