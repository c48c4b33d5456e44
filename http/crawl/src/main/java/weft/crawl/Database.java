package weft.crawl;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/** What differs between SQLite and PostgreSQL. No method holds up the hub, and each failure is a CrawlException. */
sealed interface Database extends AutoCloseable permits Sqlite, Postgres {
    /** Among the hosts that have news, this stands for any. */
    String ANY_HOST = "";

    /** Looks before it changes anything, and refuses what is not this version's. */
    static Database open(String location, boolean create) {
        return location.matches("(?is)(jdbc:|[a-z][a-z0-9+]+:/|(host|dbname|user|password)=).*")
                ? Postgres.open(PostgresAddress.parse(location), create)
                : Sqlite.open(location, create);
    }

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

    /** Makes the caller a crawler until {@link #close}. It spawns daemons, which pass on what others announce. */
    Peers join(Duration lease, Consumer<String> onTasks, Consumer<String> onTurns);

    @Override
    void close();
}
