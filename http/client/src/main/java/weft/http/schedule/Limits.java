package weft.http.schedule;

import java.time.Duration;

/**
 * What a {@link HostScheduler} keeps to.
 *
 * @param concurrency requests in flight, over all hosts
 * @param delay the least time between two requests to one host
 * @param concurrencyIsDefault whether the user has left it unset, so that it does not hold for verbatim requests
 * @param perHostIsDefault likewise
 * @param separatesPorts whether single calls to each port of a host have limits and pauses of their own
 */
public record Limits(
        int concurrency,
        int perHost,
        Duration delay,
        boolean concurrencyIsDefault,
        boolean perHostIsDefault,
        boolean separatesPorts) {
    /** Limits that hold for every request, and count all ports of a host together, as a crawl's do. */
    public Limits(int concurrency, int perHost, Duration delay) {
        this(concurrency, perHost, delay, false, false, false);
    }
}
