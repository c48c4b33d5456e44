package weft.crawl;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.Weft;

/** A crawl in a PostgreSQL schema, which many processes can share. The driver runs on the hub. */
final class Postgres implements Database {
    /** Writers queue for the one row of {@code crawl}. One that freezes there is cut off, and tries again. */
    private static final String WRITE =
            "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT FROM crawl FOR UPDATE";

    private static final String TABLES =
            "SELECT relname FROM pg_class WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) AND relkind IN ('r', 'p')";

    private final PostgresAddress address;
    private final PostgresSession main;

    /** For claims, leases and turns, which wait neither for a writer nor for the disk. To lose one does no harm. */
    private final PostgresSession quick;

    private final long self = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    private @Nullable PostgresPeers peers;

    private Postgres(PostgresAddress address) {
        this.address = address;
        this.main = new PostgresSession(address, "");
        this.quick = new PostgresSession(
                address, "SET synchronous_commit = off; SET idle_in_transaction_session_timeout = '10s'");
    }

    static Postgres open(PostgresAddress address, boolean create) {
        Postgres database = new Postgres(address);
        try {
            Schema.check(database.main.transact("BEGIN", sql -> database.version(sql, create)), address);
            return database;
        } catch (CrawlException e) {
            database.close();
            throw new CrawlException(CrawlException.Reason.REFUSED, String.valueOf(e.getMessage()), e.getCause());
        }
    }

    private long version(Sql sql, boolean create) throws SQLException {
        sql.execute("SELECT pg_advisory_xact_lock(hashtext('weft ' || current_schema()))");
        List<String> tables = sql.list(TABLES, row -> row.getString(1));
        if (tables.contains("weft_schema")) {
            return sql.number("SELECT max(version) FROM weft_schema");
        }
        if (!tables.isEmpty()) {
            throw CrawlException.refused(
                    address
                            + " is not a Weft crawl database: it has other tables. Use an empty database, or an empty schema with ?currentSchema=NAME");
        }
        if (!create) {
            throw Schema.missing(address);
        }
        if (!sql.exists("SELECT WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')")) {
            throw CrawlException.refused(address + " cannot hold all text. Create it with ENCODING 'UTF8'");
        }
        Schema.create(sql, "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "bigint", "bytea");
        sql.execute(PostgresPeers.TABLES);
        sql.execute("CREATE TABLE weft_schema AS SELECT " + Schema.VERSION + " AS version");
        return Schema.VERSION;
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        return main.transact("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", work);
    }

    @Override
    public <T> T write(Sql.Work<T> work) {
        return main.transact(WRITE, work);
    }

    @Override
    public <T> T claim(Sql.Work<T> work) {
        return quick.transact("BEGIN", work);
    }

    @Override
    public String lockingClause() {
        return " FOR UPDATE SKIP LOCKED";
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public void announce(Sql sql, Set<String> hosts) throws SQLException {
        Notices.send(sql, self, Notices.TASKS, hosts);
    }

    @Override
    public Peers join(Duration lease, Consumer<String> onTasks, Consumer<String> onTurns) {
        // What was sent, or claimed, as a connection broke is not known.
        Runnable afterLoss = () -> {
            onTasks.accept(ANY_HOST);
            onTurns.accept(ANY_HOST);
        };
        main.reconnecting(afterLoss);
        quick.reconnecting(afterLoss);
        Weft.spawnDaemon(() -> Notices.listen(address, self, onTasks, onTurns));
        peers = new PostgresPeers(self, this, quick, lease, afterLoss);
        return peers.start();
    }

    @Override
    public void close() {
        try (main;
                quick) {
            if (peers != null) {
                peers.leave();
            }
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
