package weft.crawl;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A crawl's counts, all from one moment.
 *
 * @param waiting the tasks that are new
 * @param working the tasks that a crawler has taken, or had when it was killed
 * @param perSecond the tasks that ended, in the minute up to {@code lastActive}
 * @param errors the failed tasks, by error code or HTTP status, with the most frequent first
 * @param skips by {@link Skip}, likewise
 */
public record Status(
        long pages,
        long waiting,
        long working,
        long done,
        long failed,
        double perSecond,
        Optional<Instant> lastActive,
        List<Count> errors,
        List<Count> skips) {
    /** How many URLs share a cause, and one of them. The message is that of one error, or empty. */
    public record Count(String cause, long urls, String example, String message) {}

    /** How many URLs were skipped for that reason. */
    public long skipped(Skip reason) {
        return skips.stream()
                .filter(count -> count.cause.equals(reason.toString()))
                .mapToLong(Count::urls)
                .sum();
    }
}
