package weft.crawl.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import weft.crawl.ChangedPage;
import weft.crawl.Page;
import weft.crawl.Status;
import weft.crawl.read.Link;
import weft.crawl.sql.Compression;
import weft.crawl.sql.Sql;

/** The queries behind status and export. They read every version of the format. */
public final class Reports {
    private static final long RATE_MILLIS = 60_000;
    private static final int CHUNK_ROWS = 256;
    private static final int CHUNK_BYTES = 4 << 20;

    private static final String ERRORS = """
        SELECT cause, urls, url, coalesce(message, '') FROM (
            SELECT coalesce(error, CAST(status AS text)) AS cause, count(*) AS urls,
                coalesce(min(CASE WHEN message IS NOT NULL THEN id END), min(id)) AS first
            FROM task WHERE state = 'failed' GROUP BY 1) AS causes
        JOIN task ON id = first ORDER BY urls DESC, cause""";

    /** A URL that one page's link was skipped for may have become a task through another's. */
    private static final String SKIPS = """
        SELECT reason, sum(urls), min(url), '' FROM (
            SELECT reason, url, 1 AS urls FROM skip WHERE NOT EXISTS (SELECT 1 FROM task WHERE task.key = skip.key)
            UNION ALL SELECT skip, url, 1 FROM task WHERE skip IS NOT NULL AND state = 'done' $MORE) AS skips
        GROUP BY reason ORDER BY 2 DESC, reason""";

    private static final String LINKS_LEFT_OUT =
            "UNION ALL SELECT 'too_many_links', url, links_left_out FROM task WHERE links_left_out > 0";

    /** Some pages, by their ids. */
    public record Chunk(SequencedMap<Long, Page> pages, Map<Long, ChangedPage.Change> lastChanges) {
        public Stream<ChangedPage> changes() {
            return pages.entrySet().stream()
                    .map(page ->
                            new ChangedPage(Objects.requireNonNull(lastChanges.get(page.getKey())), page.getValue()));
        }

        public boolean isEmpty() {
            return pages.isEmpty();
        }

        public long lastId() {
            return pages.lastEntry().getKey();
        }
    }

    private Reports() {}

    public static Status status(Sql sql, int version) throws SQLException {
        Map<String, Long> states = new HashMap<>();
        sql.forEach(
                "SELECT state, count(*) FROM task GROUP BY state", row -> states.put(row.getString(1), row.getLong(2)));
        long last = sql.number("SELECT max(finished_at) FROM task");
        long first = sql.number("SELECT min(finished_at) FROM task WHERE finished_at >= ?", last - RATE_MILLIS);
        long since = sql.number("SELECT count(*) FROM task WHERE finished_at > ?", first);
        return new Status(
                pageCount(sql, version),
                states.getOrDefault("new", 0L),
                states.getOrDefault("working", 0L),
                states.getOrDefault("done", 0L),
                states.getOrDefault("failed", 0L),
                states.containsKey("failed")
                        ? sql.number(
                                "SELECT count(*) FROM task WHERE state = 'failed' AND kind = ?",
                                Link.Kind.OUTSIDE.rank())
                        : 0,
                since * 1000.0 / Math.max(1, last - first),
                last == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(last)),
                sql.list(ERRORS, Reports::count),
                sql.list(SKIPS.replace("$MORE", version == 1 ? "" : LINKS_LEFT_OUT), Reports::count),
                changes(sql, version));
    }

    public static long pageCount(Sql sql, int version) throws SQLException {
        return sql.number(
                version == 1 ? "SELECT count(*) FROM page WHERE " + isCurrent(version) : "SELECT pages FROM crawl");
    }

    /** The condition for a page that is new, changed or gone since the last refresh began. */
    public static String hasChanged(Sql sql, int version) throws SQLException {
        long refreshes = refreshes(sql, version);
        return refreshes == 0 ? isCurrent(version) : "changed_in > 0 AND changed_in = " + refreshes;
    }

    private static long refreshes(Sql sql, int version) throws SQLException {
        return version < 3 ? 0 : sql.number("SELECT refreshes FROM crawl");
    }

    private static Optional<Status.Changes> changes(Sql sql, int version) throws SQLException {
        if (refreshes(sql, version) == 0) {
            return Optional.empty();
        }
        Map<String, Long> counts = new HashMap<>();
        sql.forEach(
                "SELECT change, count(*) FROM page WHERE " + hasChanged(sql, version) + " GROUP BY change",
                row -> counts.put(row.getString(1), row.getLong(2)));
        return Optional.of(new Status.Changes(
                counts.getOrDefault("new", 0L), counts.getOrDefault("changed", 0L), counts.getOrDefault("gone", 0L)));
    }

    /** The condition for a page that was there when it was last asked for. */
    public static String isCurrent(int version) {
        return (version == 1 ? Migration.GONE_IN_VERSION_1 : "gone") + " IS NULL";
    }

    /** The sizes come first, since a driver holds all of a query's rows at once. */
    public static Chunk pagesAfter(Sql sql, int version, long id, String condition) throws SQLException {
        String size = version < 3 ? "length(raw)" : "bytes";
        long lastId = id;
        long bytes = 0;
        for (long[] row : sql.list(
                "SELECT id, " + size + " FROM page WHERE " + condition + " AND id > ? ORDER BY id LIMIT " + CHUNK_ROWS,
                each -> new long[] {each.getLong(1), each.getLong(2)},
                id)) {
            lastId = bytes < CHUNK_BYTES ? row[0] : lastId;
            bytes += row[1];
        }
        SequencedMap<Long, Page> pages = new LinkedHashMap<>();
        Map<Long, ChangedPage.Change> changes = new HashMap<>();
        sql.forEach(
                "SELECT * FROM page WHERE " + condition + " AND id > ? AND id <= ? ORDER BY id",
                row -> {
                    pages.put(row.getLong("id"), page(row, version));
                    changes.put(
                            row.getLong("id"),
                            version < 3
                                    ? ChangedPage.Change.NEW
                                    : ChangedPage.Change.valueOf(
                                            row.getString("change").toUpperCase(Locale.ROOT)));
                },
                id,
                lastId);
        return new Chunk(pages, changes);
    }

    private static Status.Count count(ResultSet row) throws SQLException {
        return new Status.Count(row.getString(1), row.getLong(2), row.getString(3), row.getString(4));
    }

    private static Page page(ResultSet row, int version) throws SQLException {
        return new Page(
                row.getString("url"),
                row.getInt("status"),
                row.getString("title"),
                version < 3
                        ? row.getString("text")
                        : new String(Compression.decompress(row.getBytes("text_zstd")), UTF_8),
                version < 3
                        ? Objects.requireNonNullElse(row.getBytes("raw"), new byte[0])
                        : Compression.decompress(row.getBytes("raw_zstd")),
                row.getString("content_type"),
                Charset.forName(row.getString("charset")),
                row.getInt("depth"),
                Instant.ofEpochMilli(row.getLong("fetched_at")),
                row.getString("file"));
    }
}
