package weft.crawl;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weft.crawl.db.BrokenLinks;
import weft.crawl.db.Database;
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
        return Stream.iterate(pagesAfter(0), chunk -> !chunk.isEmpty(), chunk -> pagesAfter(chunk.lastId()))
                .flatMap(chunk -> chunk.pages().values().stream());
    }

    /**
     * The URLs with an error, or a status from 400, in the order in which they were found. If the crawl checks links, those that are
     * no URLs at all follow. It may have to read every page.
     */
    public Stream<FailedUrl> failures() {
        BrokenLinks links = new BrokenLinks(database, this::pages);
        return settings().containsKey(Settings.CHECK_LINKS)
                ? Stream.concat(links.stream(), links.malformed())
                : links.stream();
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

    private Reports.Chunk pagesAfter(long id) {
        return database.read(sql -> Reports.pagesAfter(sql, id, Reports.isCurrent(database.version(sql))));
    }
}
