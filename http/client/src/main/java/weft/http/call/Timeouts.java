package weft.http.call;

import java.time.Duration;

/**
 * How long a fetch waits for a server.
 *
 * @param leastBytes what a response that has begun must bring in each {@code leastBytesWindow}
 */
public record Timeouts(Duration connect, Duration idle, Duration attempt, long leastBytes, Duration leastBytesWindow) {

    /** Stands for no limit. */
    public static final Duration NEVER = Duration.ofDays(50 * 365);

    Timeouts withConnect(Duration limit) {
        return new Timeouts(limit, idle, attempt, leastBytes, leastBytesWindow);
    }

    Timeouts withIdle(Duration limit) {
        return new Timeouts(connect, limit, attempt, leastBytes, leastBytesWindow);
    }
}
