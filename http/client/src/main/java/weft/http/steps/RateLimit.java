package weft.http.steps;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import weft.http.FetchException;
import weft.http.call.Fetch;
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

    @GuardedBy("this")
    private boolean begun;

    @GuardedBy("this")
    private long paidUntil;

    public RateLimit(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    @Override
    public RealReply send(RealCall call, Chain rest) throws FetchException {
        RealReply reply = rest.send(call);
        Fetch fetch = call.fetch();
        InputStream paced = new BodyStream() {
            @Override
            protected int readSome(byte[] bytes, int offset, int length) {
                return readAndPause(fetch, reply.body(), bytes, offset, length);
            }
        };
        return new RealReply(reply.head(), paced, reply::close);
    }

    private int readAndPause(Fetch fetch, InputStream body, byte[] bytes, int offset, int length) {
        try {
            int count = body.read(
                    bytes, offset, Math.min(length, Math.clamp(bytesPerSecond / READS_PER_SECOND, 1, LARGEST_READ)));
            long nanos = count > 0 ? charge(count) : 0;
            if (nanos > 0) {
                fetch.pause(nanos);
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
