package weft.crawl.db;

import java.util.LinkedHashMap;
import java.util.Map;
import weft.crawl.read.UrlKey;

/** The links that came up last. Most of a page's are among them, and cost the database nothing. It takes up to 15 MB. */
@SuppressWarnings("serial") // It is never serialised.
final class RecentLinks extends LinkedHashMap<UrlKey, LinkInserter.Sighting> {
    private static final int MOST = 150_000;

    RecentLinks() {
        super(16, 0.75f, true);
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<UrlKey, LinkInserter.Sighting> eldest) {
        return size() > MOST;
    }
}
