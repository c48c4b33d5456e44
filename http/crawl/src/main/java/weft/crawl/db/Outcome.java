package weft.crawl.db;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.crawl.Crawler;
import weft.crawl.Skip;
import weft.crawl.read.Fingerprint;
import weft.crawl.read.Link;
import weft.crawl.rules.Rules;
import weft.http.FetchException;
import weft.http.url.Url;

/** How a visit ended. */
public sealed interface Outcome {
    Task task();

    /** The task's URL, or the last that a redirect led to. */
    Url reached();

    /** Those of the page that was found, if the crawl checks them. */
    default @Nullable Anchors anchors() {
        return null;
    }

    /** A seed that was not read still brings the sitemaps of its robots.txt. */
    sealed interface Unread extends Outcome {
        boolean fromPublic();

        List<Link> sitemaps();
    }

    /**
     * It has an error code, or an HTTP status, or both.
     *
     * @param retryAt the end of its host's pause, if it was deferred
     */
    record Failed(
            Task task,
            Url reached,
            int status,
            @Nullable String error,
            @Nullable String message,
            @Nullable Instant retryAt,
            boolean fromPublic,
            List<Link> sitemaps)
            implements Unread {
        public static Failed of(Task task, FetchException cause) {
            return of(task, cause.code().toString(), cause.getMessage());
        }

        public static Failed of(Task task, String error, @Nullable String message) {
            return new Failed(task, task.url(), 0, error, message, null, task.publicOnly(), List.of());
        }

        public Failed deferredUntil(Instant end) {
            String deferred = FetchException.Code.DEFERRED.toString();
            return new Failed(task, reached, status, deferred, message, end, fromPublic, sitemaps);
        }
    }

    /** The roles are those in which a later visit could do no better. */
    record Skipped(Task task, Url reached, Skip skip, int roles) implements Outcome {}

    /** The server said 304. */
    record Unchanged(Task task, Url reached, boolean fromPublic, List<Link> sitemaps) implements Unread {}

    /**
     * Something that the crawl does not go on through: an asset, a file, or a link that was tested.
     *
     * @param skip why it has not been crawled, if it was to be
     * @param validators null unless a later request may be conditional
     * @param assets what it loads in turn
     */
    record Loaded(
            Task task,
            Url reached,
            int status,
            int roles,
            boolean fromPublic,
            @Nullable Skip skip,
            Task.@Nullable Validators validators,
            Crawler.@Nullable Copy file,
            List<Link> assets,
            @Nullable Anchors anchors)
            implements Outcome {}

    /**
     * A page, a sitemap or a feed.
     *
     * @param source the URL that answered
     * @param whyNoPage null if there is one, or if only the rules keep it from being stored
     * @param digest see {@link weft.crawl.read.Reading}
     */
    record Read(
            Task task,
            Link source,
            int status,
            int roles,
            boolean fromPublic,
            Task.Validators validators,
            Links links,
            Fingerprint fingerprint,
            @Nullable Skip whyNoPage,
            @Nullable PageRow page,
            long digest,
            @Nullable Anchors anchors)
            implements Outcome {
        @Override
        public Url reached() {
            return source.url();
        }
    }

    /**
     * What a body points to.
     *
     * @param vouched the sitemaps that may be on any host
     * @param repeats those that would only lead to more of the same text
     * @param needed see {@link Rules#needIn}
     * @param leftOut how many came after the limit
     */
    record Links(List<Link> vouched, List<Link> others, List<Link> repeats, List<Link> needed, int leftOut) {

        private static final int BYTES_BESIDE_TEXT = 200;

        long weight() {
            return weightOf(vouched) + weightOf(others) + weightOf(repeats) + weightOf(needed);
        }

        private static long weightOf(List<Link> links) {
            long bytes = 0;
            for (Link link : links) {
                String query = link.url().query();
                bytes += BYTES_BESIDE_TEXT + link.url().path().length() + (query == null ? 0 : query.length());
            }
            return bytes;
        }
    }

    /** Roughly how many bytes it holds, and a driver's copy of its page. */
    default long weight() {
        if (!(this instanceof Read read)) {
            return this instanceof Loaded loaded ? Links.weightOf(loaded.assets) : 0;
        }
        return read.links.weight() + (read.page == null ? 0 : read.page.weight());
    }
}
