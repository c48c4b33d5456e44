package weft.crawl;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A crawl's counts, all from one moment.
 *
 * @param waiting the tasks that are new
 * @param working the tasks that a crawler has taken, or had when it was killed
 * @param failedOutside those of the {@code failed} that were only to be tested, as links that leave the crawl
 * @param perSecond the tasks that ended, in the minute up to {@code lastActive}
 * @param errors the failed tasks, by error code or HTTP status, with the most frequent first
 * @param skips by {@link Skip}, likewise
 * @param changes what has come about since the last refresh began; or empty before the first
 */
public record Status(
        long pages,
        long waiting,
        long working,
        long done,
        long failed,
        long failedOutside,
        double perSecond,
        Optional<Instant> lastActive,
        List<Count> errors,
        List<Count> skips,
        Optional<Changes> changes) {
    /** How many pages there are of each {@link ChangedPage.Change}. */
    public record Changes(long added, long changed, long gone) {}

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
