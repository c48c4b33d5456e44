package weft.crawl.read;

import weft.http.url.Url;

/**
 * A URL that a page, a sitemap or the user points to.
 *
 * @param changedAt when a sitemap or a feed says that it last changed, in epoch milliseconds; or 0
 */
public record Link(Url url, UrlKey key, Kind kind, boolean nofollow, long changedAt) {
    /** How a URL came up, from the most privileged way down. Databases hold the ranks. */
    @SuppressWarnings("EnumOrdinal")
    public enum Kind {
        SEED,
        /** It is known to be a list page: a sitemap, a feed, or where a seed redirects to. */
        LIST,
        PLAIN,
        /** A page loads it, or links to it as a file. It may be on any host, and the crawl goes no further from there. */
        ASSET,
        /** A link that leaves the crawl, and is only tested. */
        OUTSIDE;

        /** Whether its page may be stored, and its links followed. */
        public boolean isCrawled() {
            return outranks(ASSET);
        }

        public static Kind ofRank(int rank) {
            return values()[rank];
        }

        public int rank() {
            return ordinal();
        }

        public boolean outranks(Kind other) {
            return compareTo(other) < 0;
        }
    }

    public static Link to(Url url, Kind kind) {
        return new Link(url, UrlKey.of(url), kind, false, 0);
    }

    public Link as(Kind other) {
        return new Link(url, key, other, false, 0);
    }

    public Link asNofollow() {
        return new Link(url, key, kind, true, changedAt);
    }

    Link changedAt(long millis) {
        return new Link(url, key, kind, nofollow, millis);
    }
}
