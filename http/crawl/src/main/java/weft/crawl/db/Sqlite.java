package weft.crawl.db;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import weft.Channel;
import weft.Weft;
import weft.crawl.CrawlException;
import weft.crawl.CrawlException.Reason;
import weft.crawl.sql.MissingCrawlException;
import weft.crawl.sql.Sql;
import weft.crawl.sql.SqliteConnection;
import weft.crawl.sql.ValueRefusedException;

/**
 * A crawl in a file. Every call is offloaded.
 *
 * <p>One crawler runs at a time, and holds a lock on {@code NAME-lock}. Another process that adds tasks wakes it by
 * making {@code NAME-wake}.
 */
final class Sqlite implements Database {
    /** "Weft" in ASCII. */
    private static final int APPLICATION_ID = 0x57656674;

    private static final Schema.Types TYPES = new Schema.Types("integer PRIMARY KEY", "integer", "blob");

    private final String name;
    private final Path path;
    private final SqliteConnection connection;
    private final Sql sql;
    private @Nullable SqliteConnection runLock;
    private boolean announced;

    /** As last seen. A file of any other format is left byte for byte as it was. */
    private boolean isCurrentFormat;

    private Sqlite(String name, Path path, SqliteConnection connection) {
        this.name = name;
        this.path = path;
        this.connection = connection;
        this.sql = connection.sql();
    }

    static Sqlite open(String name, Purpose purpose) {
        boolean create = purpose == Purpose.RESUME_OR_CREATE;
        return Weft.offload(() -> {
            try {
                Path path = locate(name, create);
                Sqlite database = new Sqlite(
                        name,
                        path,
                        purpose == Purpose.REPORT ? SqliteConnection.forReports(path) : SqliteConnection.to(path));
                try {
                    database.prepare(create);
                } catch (SQLException | RuntimeException e) {
                    database.close();
                    throw e;
                }
                return database;
            } catch (SQLException | IOException | InvalidPathException e) {
                throw e instanceof SQLiteException cause && cause.getResultCode() == SQLiteErrorCode.SQLITE_NOTADB
                        ? Schema.foreign(name)
                        : new CrawlException(
                                create ? Reason.STORAGE : Reason.REFUSED,
                                "cannot open " + name + ": " + e.getMessage(),
                                e);
            }
        });
    }

    private static Path locate(String name, boolean create) throws IOException {
        Path path = Path.of(name).toAbsolutePath();
        if (!Files.exists(path)) {
            if (!create) {
                throw new MissingCrawlException(name + ": no such file");
            }
            if (!Files.isDirectory(path.resolveSibling("."))) {
                throw new IOException("no such folder");
            }
            return path;
        }
        // SQLite takes a file of one byte for an empty database.
        if (!Files.isRegularFile(path) || Files.size(path) == 1) {
            throw Schema.foreign(name);
        }
        return path.toRealPath();
    }

    private void prepare(boolean create) throws SQLException {
        if (sql.transact("BEGIN", _ -> isEmpty())) {
            if (!create) {
                throw new MissingCrawlException(name);
            }
            sql.execute("PRAGMA journal_mode = WAL");
            sql.transact("BEGIN IMMEDIATE", _ -> isEmpty() && createTables());
        }
        if (sql.number("PRAGMA application_id") != APPLICATION_ID) {
            throw Schema.foreign(name);
        }
        version(sql);
        // A power cut can then lose the last commits, but each only as a whole, so their tasks are done again.
        sql.execute("PRAGMA synchronous = NORMAL");
        sql.execute("PRAGMA cache_size = -32768");
        sql.execute("PRAGMA wal_autocheckpoint = 10000");
    }

    private boolean isEmpty() throws SQLException {
        return !sql.exists("SELECT 1 FROM sqlite_schema")
                && sql.number("PRAGMA application_id") == 0
                && sql.number("PRAGMA user_version") == 0;
    }

    private boolean createTables() throws SQLException {
        Schema.create(sql, TYPES);
        sql.execute("PRAGMA application_id = " + APPLICATION_ID);
        sql.execute("PRAGMA user_version = " + Schema.VERSION);
        return true;
    }

    @Override
    public int version(Sql unused) throws SQLException {
        int version = Schema.check(sql.number("PRAGMA user_version"), name);
        isCurrentFormat = version == Schema.VERSION;
        return version;
    }

    @Override
    public void admitCrawler() {
        if (!Weft.offload(this::tryLock)) {
            throw new CrawlException(
                    Reason.BUSY, "another crawl is running on " + name + ". Only PostgreSQL can be shared");
        }
    }

    @Override
    public <T> T migrateAndWrite(Sql.Work<T> work) {
        return write(_ -> {
            if (version(sql) < Schema.VERSION) {
                migrate();
            }
            return work.run(sql);
        });
    }

    private void migrate() throws SQLException {
        try (SqliteConnection lock = runLock == null ? SqliteConnection.tryLock(beside("-lock")) : null) {
            if (runLock == null && lock == null) {
                throw Schema.inUseByOlderWeft(name);
            }
            Migration.from(version(sql), sql, TYPES);
            sql.execute("PRAGMA user_version = " + Schema.VERSION);
        }
    }

    @Override
    public int connections() {
        return 1;
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        return Weft.offload(() -> {
            synchronized (this) {
                try {
                    return connection.read(work);
                } catch (SQLException | IOException e) {
                    throw failure(e);
                }
            }
        });
    }

    @Override
    public <T> T write(Sql.Work<T> work) {
        return Weft.offload(() -> transact(work));
    }

    @Override
    public <T> T claim(Sql.Work<T> work) {
        return write(work);
    }

    @Override
    public String lockingClause() {
        return "";
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public void announce(Sql unused, Set<String> hosts) {
        announced = runLock == null;
    }

    @Override
    public Peers join(Duration lease, Consumer<String> onTasks, Consumer<String> onTurns) {
        Channel<Boolean> watching = new Channel<>(1);
        Weft.spawnDaemon(() -> watch(watching, () -> onTasks.accept(ANY_HOST)));
        watching.receive();
        return Peers.NONE;
    }

    /** The lock's file stays. If it were deleted, one crawler could lock the old file and another a new one. */
    @Override
    public synchronized void close() {
        try (SqliteConnection _ = runLock;
                connection) {
            runLock = null;
            if (!isCurrentFormat) {
                connection.closeUnchanged();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private synchronized <T> T transact(Sql.Work<T> work) {
        try {
            announced = false;
            T result = sql.transact("BEGIN IMMEDIATE", work);
            if (announced) {
                Files.write(beside("-wake"), new byte[0]);
            }
            return result;
        } catch (SQLException | IOException e) {
            throw failure(e);
        }
    }

    private synchronized boolean tryLock() {
        try {
            runLock = SqliteConnection.tryLock(beside("-lock"));
            return runLock != null;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void watch(Channel<Boolean> watching, Runnable onWake) throws InterruptedException {
        Path wake = beside("-wake");
        try (WatchService watcher = path.getFileSystem().newWatchService()) {
            Objects.requireNonNull(path.getParent()).register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            watching.send(true);
            while (true) {
                if (Weft.offload(() -> Files.deleteIfExists(wake))) {
                    onWake.run();
                }
                WatchKey key = watcher.take();
                key.pollEvents();
                key.reset();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Path beside(String suffix) {
        return Path.of(path + suffix);
    }

    private CrawlException failure(Exception cause) {
        String message = name + ": " + cause.getMessage();
        return cause instanceof SQLiteException e && e.getResultCode() == SQLiteErrorCode.SQLITE_TOOBIG
                ? new ValueRefusedException(message, cause)
                : new CrawlException(Reason.STORAGE, message, cause);
    }

    @Override
    public String toString() {
        return name;
    }
}
