package weft.http.wire;

import java.time.Duration;

/**
 * How long a fetch waits for a server.
 *
 * @param leastBytes what a response that has begun must bring in each {@code leastBytesWindow}
 */
public record Timeouts(Duration connect, Duration idle, Duration attempt, long leastBytes, Duration leastBytesWindow) {}
