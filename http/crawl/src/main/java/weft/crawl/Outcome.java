package weft.crawl;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.crawl.read.Fingerprint;
import weft.crawl.read.Link;

/** How a visit ended. */
sealed interface Outcome {
    Task task();

    /** A seed that was not read still brings the sitemaps of its robots.txt. */
    sealed interface Unread extends Outcome {
        boolean fromPublic();

        List<Link> sitemaps();
    }

    /** It has an error code and a message, or else an HTTP status. */
    record Failed(
            Task task,
            int status,
            @Nullable String error,
            @Nullable String message,
            boolean fromPublic,
            List<Link> sitemaps)
            implements Unread {
        Failed(Task task, String error, @Nullable String message) {
            this(task, 0, error, message, task.publicOnly(), List.of());
        }
    }

    /** The roles are those in which a later visit could do no better. */
    record Skipped(Task task, Skip skip, int roles) implements Outcome {}

    /** The server said 304. */
    record Unchanged(Task task, boolean fromPublic, List<Link> sitemaps) implements Unread {}

    /**
     * A page, a sitemap or a feed.
     *
     * @param source the URL that answered
     */
    record Read(
            Task task,
            Link source,
            int status,
            int roles,
            boolean fromPublic,
            Task.Validators validators,
            List<Link> links,
            Fingerprint fingerprint,
            boolean noindex,
            @Nullable Page page)
            implements Outcome {}

    /** Roughly how many bytes it holds. */
    default long weight() {
        return this instanceof Read read
                ? 200L * read.links.size() + (read.page == null ? 0 : 2L * read.page.raw().length)
                : 0;
    }
}
