package weft.crawl;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import weft.http.url.Url;

/** What a {@link Crawler} has stored, also while it runs. It is for tasklets and plain threads alike. */
public final class CrawlDatabase implements AutoCloseable {
    private final Database database;

    private CrawlDatabase(Database database) {
        this.database = database;
    }

    /**
     * Opens an existing crawl.
     *
     * @param location a SQLite file, or {@code postgresql://[user[:password]@]host[:port]/name}
     * @throws CrawlException if there is none, here and from every other method if the database fails
     */
    public static CrawlDatabase open(String location) {
        return new CrawlDatabase(Database.open(location, false));
    }

    public Status status() {
        return database.read(Reports::status);
    }

    /** The pages in the order in which they were first stored. They are read a few at a time. */
    public Stream<Page> pages() {
        return Stream.iterate(pagesAfter(0), chunk -> !chunk.pages().isEmpty(), chunk -> pagesAfter(chunk.lastId()))
                .flatMap(chunk -> chunk.pages().stream());
    }

    /** Adds seeds, of any site, and wakes the crawlers that are running. */
    public void addSeeds(String... urls) {
        List<Url> seeds = Stream.of(urls).map(Plan::seed).toList();
        database.write(sql -> {
            Setup setup = new Setup(sql, database);
            Rules old = Rules.load(sql, null);
            setup.addSeeds(
                    setup.change(
                            old,
                            old.withSites(seeds.stream().map(Url::authority).toList())),
                    seeds);
            database.announce(sql, Set.of(Database.ANY_HOST));
            return seeds;
        });
    }

    @Override
    public void close() {
        database.close();
    }

    private Reports.Chunk pagesAfter(long id) {
        return database.read(sql -> Reports.pagesAfter(sql, id));
    }
}
