package weft.crawl.db;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.crawl.sql.NativeLibrary;
import weft.crawl.sql.PostgresAddress;
import weft.crawl.sql.Sql;
import weft.http.schedule.HostScheduler;
import weft.http.schedule.PermitSource;

/** What differs between SQLite and PostgreSQL. No method holds up the hub, and each failure is a CrawlException. */
public sealed interface Database extends AutoCloseable permits Sqlite, Postgres {
    /** Among the hosts that have news, this stands for any. */
    String ANY_HOST = HostScheduler.ANY_HOST;

    /** What a database is opened for. */
    enum Purpose {
        /** Mainly to read, so a standby or a file that cannot be written will do. */
        REPORT,
        RESUME,
        RESUME_OR_CREATE
    }

    /**
     * A crawler's place among those that share its database.
     *
     * @param self whose name its tasks are in
     * @param permits how they share each host; or null if there can be no other crawler
     */
    record Peers(long self, @Nullable PermitSource permits) {
        static final Peers NONE = new Peers(0, null);
    }

    /** Looks before it changes anything, and refuses what this Weft cannot read. */
    static Database open(String location, Purpose purpose) {
        if (purpose != Purpose.REPORT) {
            NativeLibrary.ZSTD.load(); // A crawl that could store no page is not begun.
        }
        return location.matches("(?is)(jdbc:|[a-z][a-z0-9+]+:/|(host|dbname|user|password)=).*")
                ? Postgres.open(
                        PostgresAddress.parse(location, purpose != Purpose.REPORT), purpose == Purpose.RESUME_OR_CREATE)
                : Sqlite.open(location, purpose);
    }

    /** The format's, as of that transaction. */
    int version(Sql sql) throws SQLException;

    /** Refuses the caller if there can be only one crawler, and there is one. */
    void admitCrawler();

    /** For a caller's first write. An older format is converted in the same transaction, and so only if all goes well. */
    <T> T migrateAndWrite(Sql.Work<T> work);

    /** Goes up after a lost connection. A standby that has taken over may lack the last commits. */
    int connections();

    /** The work sees one moment's state. */
    <T> T read(Sql.Work<T> work);

    /** Writers take turns, across all processes. */
    <T> T write(Sql.Work<T> work);

    /** For a transaction that only takes tasks, and so need not wait for a writer. */
    <T> T claim(Sql.Work<T> work);

    /** Ends the query by which a claim picks its rows. */
    String lockingClause();

    /** Whether several crawlers can run at once. */
    boolean isShared();

    /** Tells other crawlers, as the transaction commits, that those hosts' tasks have changed. */
    void announce(Sql sql, Set<String> hosts) throws SQLException;

    /** Makes the caller, once admitted, a crawler until {@link #close}. It spawns daemons, which pass on what others announce. */
    Peers join(Duration lease, Consumer<String> onTasks, Consumer<String> onTurns);

    @Override
    void close();
}
