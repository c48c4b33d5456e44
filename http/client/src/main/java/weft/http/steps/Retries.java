package weft.http.steps;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import weft.http.FetchException;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.call.RetryAfter;
import weft.http.connect.Pauses;
import weft.hub.Hub;

/** Tries a fetch again after a network fault or a retryable status. */
public record Retries(int limit, Pauses pauses, Interceptor.Chain rest) {
    private static final Duration FIRST_BACK_OFF = ofMillis(250);
    private static final int MOST_DOUBLINGS = 7;

    /** Returns once a head has come that stands. To call it again, after the body has broken off, is one more retry. */
    public RealReply open(RealCall call) throws FetchException {
        while (true) {
            int made = call.trail().attempts();
            if (made > 0) {
                pauses.pause(backOff(made).toNanos()); // The scheduler sees to a Retry-After.
            }
            call.trail().beginAttempt(call.target());
            try {
                RealReply reply = rest.send(made == 0 ? call : call.retried());
                if (!isWorthRetrying(reply.head()) || isLastAttempt(call)) {
                    return reply;
                }
                reply.close();
            } catch (FetchException e) {
                throwUnlessRetried(call, e);
            }
        }
    }

    public void throwUnlessRetried(RealCall call, FetchException failure) throws FetchException {
        pauses.checkOpen();
        if (isLastAttempt(call) || !failure.isNetworkFault() || failure.hasTrail()) {
            throw failure;
        }
    }

    private boolean isLastAttempt(RealCall call) {
        return call.trail().attempts() > limit || !call.request().isIdempotent();
    }

    private static boolean isWorthRetrying(ReplyHead head) {
        return ReplyHead.isRetryable(head.status()) && !RetryAfter.isLong(head.retryAfter());
    }

    /** Doubles with each attempt, and is jittered so that requests that failed together do not return together. */
    private static Duration backOff(int attempts) {
        long most = FIRST_BACK_OFF.toMillis() << Math.min(attempts - 1, MOST_DOUBLINGS);
        return ofMillis(Hub.currentEnvironment().random().nextLong(most / 2, most + 1));
    }
}
