package weft.http.schedule;

import java.time.Duration;

/**
 * What a {@link HostScheduler} keeps to.
 *
 * @param concurrency requests in flight, over all hosts
 * @param delay the least time between two requests to one host
 */
public record Limits(int concurrency, int perHost, Duration delay) {}
