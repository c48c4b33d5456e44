package weft.http.steps;

import com.google.common.math.IntMath;
import java.util.Objects;
import weft.http.FetchException;
import weft.http.RetryPolicy;
import weft.http.call.Option;
import weft.http.call.PhaseClock.Phase;
import weft.http.call.RealCall;
import weft.http.call.RealReply;
import weft.http.call.ReplyHead;
import weft.http.call.RetryAfter;
import weft.http.connect.UnresolvedName;
import weft.hub.Hub;
import weft.hub.Timers;

/** Tries a fetch again after a network fault or a retryable status. */
public record Retries(RetryPolicy policy) {
    private static final int EXTRA_WHILE_SLOWING_DOWN = 6;

    /** Returns once a head has come that stands. To call it again, after the body has broken off, is one more retry. */
    public RealReply open(RealCall call, Interceptor.Chain rest) throws FetchException {
        while (true) {
            boolean first = call.trail().attempts() == 0;
            awaitAttempt(call);
            call.trail().beginAttempt(call.target());
            try {
                RealCall attempt = first ? call : call.retried();
                if (call.request().has(Option.RESUMABLE)) {
                    attempt.attempt().setFirstCall(call);
                }
                RealReply reply = rest.send(attempt);
                if (!isWorthRetrying(reply.head()) || isLastAttempt(call, reply.head())) {
                    call.trail().answered(reply.status());
                    return reply;
                }
                reply.close();
            } catch (FetchException e) {
                if (!isRetried(call, e)) {
                    throw e;
                }
            }
        }
    }

    public boolean isRetried(RealCall call, FetchException failure) {
        call.cancellation().throwIfCancelled();
        return failure.isNetworkFault()
                && !(failure.getCause() instanceof UnresolvedName)
                && !failure.hasTrail()
                && !isLastAttempt(call);
    }

    /** Backs off if the attempt before has failed. The scheduler sees to a Retry-After. */
    void awaitAttempt(RealCall call) {
        int failed = call.retries().attempts();
        if (failed > 0) {
            call.trail().enter(Phase.QUEUE);
            call.fetch().pause(backOffNanos(failed));
        }
        call.retries().countAttempt();
    }

    boolean isWorthRetrying(ReplyHead head) {
        return head.status() != 200
                && policy.statuses().contains(head.status())
                && !RetryAfter.isLong(head.retryAfter());
    }

    private boolean isLastAttempt(RealCall call) {
        return call.retries().isOver(limitOf(call)) || !call.request().isRepeatable();
    }

    /** A 429 says that the server has not acted, so any request may be sent again, unless it had been answered with a redirect. A list goes on trying while its host slows it down. */
    private boolean isLastAttempt(RealCall call, ReplyHead head) {
        if (head.status() != 429
                || !(call.request().isRepeatable() || call.trail().redirects().isEmpty())) {
            return isLastAttempt(call);
        }
        int limit = limitOf(call);
        boolean slowsDown = limit > 0
                && call.caller().waitsOutOutages()
                && head.retryAfter().isZero();
        return call.retries().isOver(slowsDown ? IntMath.saturatedAdd(limit, EXTRA_WHILE_SLOWING_DOWN) : limit)
                || call.request().isSpent();
    }

    public int limitOf(RealCall call) {
        return Objects.requireNonNullElse(call.request().get(Option.RETRIES), policy.retries());
    }

    /** Doubles with each attempt, and is jittered so that requests that failed together do not return together. */
    public long backOffNanos(int attempts) {
        long most = (long) Math.min(Math.scalb((double) Timers.nanos(policy.firstPause()), attempts - 1), (double)
                Timers.nanos(policy.longestPause()));
        return most - Hub.currentEnvironment().random().nextLong(most / 2 + 1);
    }
}
