package weft.crawl.db;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import weft.Weft;
import weft.crawl.FailedUrl;
import weft.crawl.Page;
import weft.crawl.read.Link;
import weft.crawl.read.PageSource;
import weft.crawl.read.UrlKey;
import weft.crawl.sql.Sql;
import weft.http.url.Url;

/**
 * The failed URLs, each with a place that leads to it. The stored pages have the last word on that, since a link may have
 * been mended after it was found, and version 1 recorded none.
 */
public final class BrokenLinks {
    /** The pages are read through at most once for so many. */
    private static final int CHUNK = 100_000;

    private static final int MOST_LOOKUPS_AT_ONCE = 1000;

    private record Failure(long id, UrlKey key, FailedUrl recorded) {}

    private interface Search<T> {
        Collection<T> in(PageSource page, Url url) throws IOException;
    }

    private final Database database;
    private final Supplier<Stream<Page>> pages;

    public BrokenLinks(Database database, Supplier<Stream<Page>> pages) {
        this.database = database;
        this.pages = pages;
    }

    public Stream<FailedUrl> stream() {
        return Stream.iterate(failuresAfter(0), chunk -> !chunk.isEmpty(), chunk -> failuresAfter(chunk.getLast().id))
                .flatMap(this::located);
    }

    /** They never became tasks, so only the stored pages have them. Each is listed for every page that has it. */
    public Stream<FailedUrl> malformed() {
        return pages.get()
                .flatMap(page -> read(page, PageSource::malformedLinks).stream()
                        .map(href -> new FailedUrl(href, 0, "invalid_url", "This is not a valid URL", page.url())));
    }

    private List<Failure> failuresAfter(long id) {
        return database.read(sql -> sql.list(
                "SELECT id, key, url, status, error, message, " + (database.version(sql) == 1 ? "NULL" : "found_on")
                        + " FROM task WHERE state = 'failed' AND id > ? ORDER BY id LIMIT " + CHUNK,
                row -> new Failure(
                        row.getLong(1),
                        UrlKey.of(row.getBytes(2)),
                        new FailedUrl(
                                row.getString(3), row.getInt(4), row.getString(5), row.getString(6), row.getString(7))),
                id));
    }

    private Stream<FailedUrl> located(List<Failure> failures) {
        Map<UrlKey, String> linkingPages =
                findInPages(failures.stream().map(Failure::key).collect(Collectors.toCollection(HashSet::new)));
        Set<UrlKey> disproved = storedAmong(failures.stream()
                .filter(failure -> !linkingPages.containsKey(failure.key))
                .flatMap(failure -> referrerOf(failure).stream())
                .distinct());
        return failures.stream().map(failure -> {
            FailedUrl url = failure.recorded;
            String recorded = referrerOf(failure).filter(disproved::contains).isPresent() ? null : url.foundOn();
            return new FailedUrl(
                    url.url(),
                    url.status(),
                    url.error(),
                    url.message(),
                    linkingPages.getOrDefault(failure.key, recorded));
        });
    }

    /** Takes each URL that it finds out of the set. */
    private Map<UrlKey, String> findInPages(Set<UrlKey> sought) {
        Map<UrlKey, String> found = new HashMap<>();
        pages.get().takeWhile(_ -> !sought.isEmpty()).forEach(page -> {
            for (Link link : read(page, PageSource::links)) {
                if (sought.remove(link.key())) {
                    found.put(link.key(), page.url());
                }
            }
        });
        return found;
    }

    /** A page that has gone counts, since it links to nothing now. One that now says noindex is still read, and may. */
    private Set<UrlKey> storedAmong(Stream<UrlKey> keys) {
        return keys.gather(Gatherers.windowFixed(MOST_LOOKUPS_AT_ONCE))
                .flatMap(some -> database
                        .read(sql -> sql.list(
                                "SELECT key FROM page WHERE coalesce(gone, '') <> 'noindex' AND key IN "
                                        + Sql.marks(some.size()),
                                row -> UrlKey.of(row.getBytes(1)),
                                some.stream().map(UrlKey::bytes).toArray()))
                        .stream())
                .collect(Collectors.toSet());
    }

    private static Optional<UrlKey> referrerOf(Failure failure) {
        return Optional.ofNullable(failure.recorded.foundOn())
                .flatMap(Url::tryParse)
                .map(UrlKey::of);
    }

    private static <T> Collection<T> read(Page page, Search<T> search) {
        try {
            return Weft.offload(() -> search.in(
                    PageSource.ofStored(page.raw(), page.contentType()),
                    Url.tryParse(page.url()).orElseThrow()));
        } catch (IOException _) {
            return List.of(); // An earlier release may have read what is now over a limit.
        }
    }
}
