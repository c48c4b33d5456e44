package weft.http;

import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weft.http.call.Arguments;
import weft.http.call.ReplyHead;

/**
 * When a fetch is tried again: after a network fault or one of these statuses. That is done only for a request that can
 * safely be sent twice, which is one with an idempotent method or an {@code Idempotency-Key} header.
 *
 * @param retries the attempts after the first
 * @param firstPause doubles with each retry. The pause that is taken is between half of it and all of it, at random
 */
public record RetryPolicy(int retries, Set<Integer> statuses, Duration firstPause, Duration longestPause) {
    /** Two retries, after status 408, 429, 500 or 502 to 504, with pauses from 250 ms up to 32 seconds. */
    public static final RetryPolicy DEFAULT =
            new RetryPolicy(2, ReplyHead.RETRYABLE, Duration.ofMillis(250), Duration.ofSeconds(32));

    public RetryPolicy {
        Arguments.atLeast(0, retries, "retries");
        if (firstPause.isNegative() || longestPause.compareTo(firstPause) < 0) {
            throw new IllegalArgumentException("The first pause must be between zero and the longest");
        }
        statuses = Set.copyOf(statuses);
    }

    public RetryPolicy withRetries(int count) {
        return new RetryPolicy(count, statuses, firstPause, longestPause);
    }

    /** These take the place of the present ones. With none, only network faults are retried. */
    public RetryPolicy withStatuses(int... retried) {
        return new RetryPolicy(
                retries, IntStream.of(retried).boxed().collect(Collectors.toSet()), firstPause, longestPause);
    }

    public RetryPolicy withPauses(Duration first, Duration longest) {
        return new RetryPolicy(retries, statuses, first, longest);
    }
}
