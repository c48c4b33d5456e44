package weft.crawl.db;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weft.Weft;
import weft.crawl.CrawlException;
import weft.crawl.sql.MissingCrawlException;
import weft.crawl.sql.PostgresAddress;
import weft.crawl.sql.PostgresSession;
import weft.crawl.sql.Sql;

/** A crawl in a PostgreSQL schema, which many processes can share. The driver runs on the hub. */
final class Postgres implements Database {
    /** Writers queue for the one row of {@code crawl}. One that freezes there is cut off, and tries again. */
    private static final String QUEUE_TO_WRITE =
            "SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT FROM crawl FOR UPDATE";

    /** Held while the version is read or changed. */
    private static final String BEGIN_ON_SCHEMA =
            "BEGIN; SELECT pg_advisory_xact_lock(hashtext('weft ' || current_schema()))";

    /** It waits for a conversion to end, since a snapshot from before that would not fit the tables' new columns. */
    private static final String BEGIN_TO_READ =
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK weft_schema IN ACCESS SHARE MODE";

    private static final Schema.Types TYPES =
            new Schema.Types("bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "bigint", "bytea");

    /** In tenths of a second. It outlasts a lease of the usual length. */
    private static final int MOST_WAITS_FOR_LEASES = 200;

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
            database.main.transact(BEGIN_ON_SCHEMA, sql -> database.prepare(sql, create));
            return database;
        } catch (CrawlException e) {
            database.close();
            throw e.reason() == CrawlException.Reason.REFUSED
                    ? e
                    : new CrawlException(CrawlException.Reason.REFUSED, String.valueOf(e.getMessage()), e.getCause());
        }
    }

    /** Returns the version. */
    private int prepare(Sql sql, boolean create) throws SQLException {
        List<String> tables = sql.list(TABLES, row -> row.getString(1));
        if (tables.contains("weft_schema")) {
            return version(sql);
        }
        if (!tables.isEmpty()) {
            throw CrawlException.refused(
                    address
                            + " is not a Weft crawl database: it has other tables. Use an empty database, or an empty schema with ?currentSchema=NAME");
        }
        if (!create) {
            throw new MissingCrawlException(address);
        }
        if (!sql.exists("SELECT WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')")) {
            throw CrawlException.refused(address + " cannot hold all text. Create it with ENCODING 'UTF8'");
        }
        Schema.create(sql, TYPES);
        sql.execute(PostgresPeers.TABLES);
        sql.execute(PostgresPeers.TO_VERSION_2);
        sql.execute("CREATE TABLE weft_schema AS SELECT " + Schema.VERSION + " AS version");
        return Schema.VERSION;
    }

    @Override
    public int version(Sql sql) throws SQLException {
        return Schema.check(sql.number("SELECT max(version) FROM weft_schema"), address);
    }

    @Override
    public void admitCrawler() {}

    @Override
    public <T> T migrateAndWrite(Sql.Work<T> work) {
        return main.transact(BEGIN_ON_SCHEMA, sql -> {
            if (version(sql) < Schema.VERSION) {
                migrate(sql);
            }
            sql.execute(QUEUE_TO_WRITE);
            return work.run(sql);
        });
    }

    private void migrate(Sql sql) throws SQLException {
        // A crawler that was killed leaves its lease to run out. One that lives renews it.
        long leaseEnd = PostgresPeers.lastLeaseEnd(sql);
        for (int i = 0; i < MOST_WAITS_FOR_LEASES && leaseEnd > 0 && PostgresPeers.lastLeaseEnd(sql) == leaseEnd; i++) {
            sql.execute("SELECT pg_sleep(0.1)");
        }
        if (PostgresPeers.lastLeaseEnd(sql) > 0) {
            throw Schema.inUseByOlderWeft(address);
        }
        sql.execute("LOCK weft_schema");
        int version = version(sql);
        Migration.from(version, sql, TYPES);
        if (version == 1) {
            sql.execute(PostgresPeers.TO_VERSION_2);
        }
        sql.update("UPDATE weft_schema SET version = " + Schema.VERSION);
    }

    @Override
    public int connections() {
        return main.connections();
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        return main.transact(BEGIN_TO_READ, work);
    }

    @Override
    public <T> T write(Sql.Work<T> work) {
        return main.transact("BEGIN; " + QUEUE_TO_WRITE, work);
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
        return new Peers(self, peers.start());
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
