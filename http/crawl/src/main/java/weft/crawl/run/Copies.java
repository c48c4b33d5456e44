package weft.crawl.run;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.crawl.CrawlException;
import weft.crawl.Crawler;
import weft.crawl.Crawler.Copy;
import weft.crawl.Page;
import weft.crawl.db.Database;
import weft.crawl.db.Reports;
import weft.crawl.db.Schema;
import weft.crawl.db.Setup;
import weft.crawl.read.Sha256;
import weft.crawl.read.UrlKey;
import weft.crawl.sql.Compression;
import weft.crawl.sql.Sql;
import weft.http.FailureBoundary;
import weft.http.FetchException;
import weft.http.url.Url;

/** Gives pages and files to the {@link Crawler.Keeper}, if there is one. */
final class Copies {
    private static final int MOST_FAILURES_IN_A_ROW = 10;

    private static final int NAMES_AT_ONCE = 1000;

    private final Database database;
    private final Crawler.@Nullable Keeper keeper;
    private int failures;

    Copies(Database database, Crawler.@Nullable Keeper keeper) {
        this.database = database;
        this.keeper = keeper;
    }

    /**
     * Returns the page with its copy's name.
     *
     * @param storedAs null if it cannot have been stored before
     */
    Page keep(Page page, @Nullable UrlKey storedAs) throws FetchException {
        if (keeper == null) {
            return page;
        }
        Copy earlier = storedAs == null ? null : copyOf(storedAs);
        try {
            String name = earlier == null ? keeper.keep(page) : keeper.replace(page, earlier.name(), earlier.sha256());
            failures = 0;
            return keptAs(page, name);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    Copy keepFile(Url url, String contentType, InputStream body, @Nullable Copy earlier) throws FetchException {
        try {
            Copy copy = Objects.requireNonNull(keeper)
                    .keepFile(url.toString(), contentType, body, Optional.ofNullable(earlier));
            failures = 0;
            return copy;
        } catch (IOException e) {
            throw e instanceof FetchException reading && reading.code() != FetchException.Code.WRITE
                    ? reading
                    : failed(e);
        }
    }

    private FetchException failed(IOException cause) {
        if (++failures >= MOST_FAILURES_IN_A_ROW) {
            throw new CrawlException(
                    CrawlException.Reason.STORAGE,
                    "stopped after " + failures + " errors in a row. " + cause.getMessage(),
                    cause);
        }
        return new FetchException(FetchException.Code.WRITE, String.valueOf(cause.getMessage()), cause);
    }

    /** Copies the stored pages that have no copy, or have lost it; or all, if the folder is a new one. Lost files are fetched again. After a kill, it is done again. */
    void catchUp(Consumer<String> onNotice) {
        if (keeper == null) {
            return;
        }
        boolean all = database.read(sql -> sql.exists("SELECT 1 FROM crawl WHERE folder_changed"));
        for (long lastId = 0; !all && lastId >= 0; ) {
            lastId = forgetLostCopiesAfter(lastId, keeper, "page", "UPDATE page SET file = NULL");
        }
        for (long lastId = 0; lastId >= 0; ) {
            lastId = forgetLostCopiesAfter(lastId, keeper, "task", Setup.REOPEN_UNCONDITIONALLY + ", file = NULL");
        }
        String due = Reports.isCurrent(Schema.VERSION) + (all ? "" : " AND file IS NULL");
        for (long lastId = 0; lastId >= 0; ) {
            lastId = copyChunkAfter(lastId, due, onNotice);
        }
        if (all) {
            database.write(sql -> sql.update("UPDATE crawl SET folder_changed = false"));
        }
    }

    /** Returns the last id that was looked at, or -1 if there was none. */
    private long forgetLostCopiesAfter(long id, Crawler.Keeper holder, String table, String forget) {
        List<Map.Entry<Long, String>> copies = database.read(sql -> sql.list(
                "SELECT id, file FROM " + table + " WHERE id > ? AND file IS NOT NULL ORDER BY id LIMIT "
                        + NAMES_AT_ONCE,
                row -> Map.entry(row.getLong(1), row.getString(2)),
                id));
        Set<String> lost = Set.copyOf(
                holder.missing(copies.stream().map(Map.Entry::getValue).toList()));
        if (!lost.isEmpty()) {
            database.write(sql -> {
                Sql.Batch rows = sql.batch(forget + " WHERE id = ?");
                copies.stream().filter(copy -> lost.contains(copy.getValue())).forEach(copy -> rows.add(copy.getKey()));
                return rows.run();
            });
        }
        return copies.isEmpty() ? -1 : copies.getLast().getKey();
    }

    /** Returns the last page's id, or -1 if there was none. */
    private long copyChunkAfter(long id, String due, Consumer<String> onNotice) {
        Reports.Chunk chunk = database.read(sql -> Reports.pagesAfter(sql, Schema.VERSION, id, due));
        Map<Long, @Nullable String> names = new HashMap<>();
        chunk.pages().forEach((pageId, page) -> {
            String name = copyStored(page, onNotice);
            if (!Objects.equals(name, page.file())) {
                names.put(pageId, name);
            }
        });
        if (!names.isEmpty()) {
            database.write(sql -> {
                Sql.Batch rows = sql.batch("UPDATE page SET file = ? WHERE id = ?");
                names.forEach((pageId, name) -> rows.add(name, pageId));
                return rows.run();
            });
        }
        return chunk.isEmpty() ? -1 : chunk.lastId();
    }

    private @Nullable String copyStored(Page page, Consumer<String> onNotice) {
        try {
            return FailureBoundary.contain(page.url(), () -> keep(page, null)).file();
        } catch (FetchException e) {
            onNotice.accept("no copy of " + page.url() + " was made, so the next run tries again: " + e.getMessage());
            return null;
        }
    }

    private @Nullable Copy copyOf(UrlKey key) {
        List<Copy> copies = database.read(sql -> sql.list(
                "SELECT file, raw_zstd FROM page WHERE key = ? AND file IS NOT NULL",
                row -> new Copy(
                        row.getString(1), HexFormat.of().formatHex(Compression.read(row.getBytes(2), Sha256::of))),
                (Object) key.bytes()));
        return copies.isEmpty() ? null : copies.getFirst();
    }

    private static Page keptAs(Page page, String name) {
        return new Page(
                page.url(),
                page.status(),
                page.title(),
                page.text(),
                page.raw(),
                page.contentType(),
                page.charset(),
                page.depth(),
                page.fetchedAt(),
                name);
    }
}
