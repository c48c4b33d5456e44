package weft.crawl;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import weft.crawl.db.Database;
import weft.crawl.db.LinkReport;
import weft.crawl.db.Reports;
import weft.crawl.db.Setup;
import weft.crawl.rules.Plan;
import weft.crawl.rules.Rules;
import weft.crawl.rules.Settings;
import weft.crawl.sql.MissingCrawlException;
import weft.http.url.Url;

/** What a {@link Crawler} has stored, also while it runs. It is for tasklets and plain threads alike. */
public final class CrawlDatabase implements AutoCloseable {
    private final Database database;
    private final AtomicLong pagesRead = new AtomicLong();

    private CrawlDatabase(Database database) {
        this.database = database;
    }

    /**
     * Opens an existing crawl. To read it needs no right to write, and no free space.
     *
     * @param location a SQLite file, or {@code postgresql://[user[:password]@]host[:port]/name}
     * @throws CrawlException if there is none, here and from every other method if the database fails
     */
    public static CrawlDatabase open(String location) {
        return new CrawlDatabase(Database.open(location, Database.Purpose.REPORT));
    }

    /** Like {@link #open}, but empty where no crawl has been begun. */
    public static Optional<CrawlDatabase> openIfBegun(String location) {
        try {
            return Optional.of(open(location));
        } catch (MissingCrawlException _) {
            return Optional.empty();
        }
    }

    public Status status() {
        return database.read(sql -> Reports.status(sql, database.version(sql)));
    }

    /**
     * The pages that were there when they were last asked for, in the order in which they were first stored. They are
     * read a few at a time.
     */
    public Stream<Page> pages() {
        return pages(Reports::isCurrent).flatMap(chunk -> chunk.pages().values().stream());
    }

    /** The pages that are new, changed or gone since the last refresh began. Before the first refresh, every page is new. */
    public Stream<ChangedPage> changes() {
        String condition = database.read(sql -> Reports.hasChanged(sql, database.version(sql)));
        return pages(_ -> condition).flatMap(Reports.Chunk::changes);
    }

    /**
     * The broken links, page by page. If the crawl checks links, those that are no URLs are among them; and if it checks anchors,
     * those whose fragment leads nowhere. It may have to read every page.
     */
    public Stream<FailedUrl> failures() {
        return new LinkReport(database, this::pages, LinkReport.Verdict.BROKEN, new Settings(settings())).stream();
    }

    /** Like {@link #failures}, for the links of which the crawl cannot tell, as when a server turns robots away. */
    public Stream<FailedUrl> untested() {
        return new LinkReport(database, this::pages, LinkReport.Verdict.UNTESTED, new Settings(settings())).stream();
    }

    /** How many pages the streams of this object have read so far, for a display of progress. Thread-safe. */
    public long pagesRead() {
        return pagesRead.get();
    }

    /** As in {@link #status}, which takes longer. */
    public long pageCount() {
        return database.read(sql -> Reports.pageCount(sql, database.version(sql)));
    }

    /** What the next run keeps, by the names of the command's options. It is empty in a database of version 1. */
    public Map<String, List<String>> settings() {
        return database.read(sql ->
                database.version(sql) == 1 ? Map.of() : Settings.load(sql).values());
    }

    /** Adds seeds, of any site, and wakes the crawlers that are running. A seed cannot bring a password this way. */
    public void addSeeds(String... urls) {
        List<Url> seeds = Stream.of(urls).map(Plan::seed).toList();
        if (seeds.stream().anyMatch(seed -> !seed.userInfo().isEmpty())) {
            throw CrawlException.refused(
                    "a password is never stored, so a running crawl cannot get it. Stop that, and give the seed to the next run");
        }
        database.migrateAndWrite(sql -> {
            new Setup(sql, database).addSeeds(Rules.load(sql, null), seeds);
            database.announce(sql, Set.of(Database.ANY_HOST));
            return seeds;
        });
    }

    @Override
    public void close() {
        database.close();
    }

    private Stream<Reports.Chunk> pages(IntFunction<String> conditionInVersion) {
        LongFunction<Reports.Chunk> after = id -> database.read(sql -> {
            int version = database.version(sql);
            return Reports.pagesAfter(sql, version, id, conditionInVersion.apply(version));
        });
        return Stream.iterate(after.apply(0), chunk -> !chunk.isEmpty(), chunk -> {
            pagesRead.addAndGet(chunk.pages().size());
            return after.apply(chunk.lastId());
        });
    }
}
