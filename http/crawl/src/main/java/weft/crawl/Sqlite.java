package weft.crawl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import weft.Channel;
import weft.Weft;
import weft.crawl.CrawlException.Reason;

/**
 * A crawl in a file. Every call is offloaded.
 *
 * <p>One crawler runs at a time, and holds a lock on {@code NAME-lock}. Another process that adds tasks wakes it by
 * making {@code NAME-wake}.
 */
final class Sqlite implements Database {
    /** "Weft" in ASCII. */
    private static final int APPLICATION_ID = 0x57656674;

    private static final int PATIENCE_MILLIS = 60_000;

    private final String name;
    private final Path path;
    private final Connection connection;
    private final Sql sql;
    private @Nullable Connection runLock;
    private boolean announced;

    private Sqlite(String name, Path path) throws SQLException {
        this.name = name;
        this.path = path;
        this.connection = connect(path, PATIENCE_MILLIS);
        this.sql = new Sql(connection);
    }

    static Sqlite open(String name, boolean create) {
        return Weft.offload(() -> {
            try {
                Sqlite database = new Sqlite(name, locate(name, create));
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
                throw Schema.missing(name + ": no such file");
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

    private static Connection connect(Path path, int patienceMillis) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(patienceMillis);
        config.setGetGeneratedKeys(false);
        return config.createConnection("jdbc:sqlite:" + path.toUri());
    }

    private void prepare(boolean create) throws SQLException {
        if (sql.transact("BEGIN", _ -> isEmpty())) {
            if (!create) {
                throw Schema.missing(name);
            }
            sql.execute("PRAGMA journal_mode = WAL");
            sql.transact("BEGIN IMMEDIATE", _ -> isEmpty() && createTables());
        }
        if (sql.number("PRAGMA application_id") != APPLICATION_ID) {
            throw Schema.foreign(name);
        }
        Schema.check(sql.number("PRAGMA user_version"), name);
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
        Schema.create(sql, "integer PRIMARY KEY", "integer", "blob");
        sql.execute("PRAGMA application_id = " + APPLICATION_ID);
        sql.execute("PRAGMA user_version = " + Schema.VERSION);
        return true;
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        return Weft.offload(() -> transact("BEGIN", work));
    }

    @Override
    public <T> T write(Sql.Work<T> work) {
        return Weft.offload(() -> transact("BEGIN IMMEDIATE", work));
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
        Weft.offload(this::lock);
        Channel<Boolean> watching = new Channel<>(1);
        Weft.spawnDaemon(() -> watch(watching, () -> onTasks.accept(ANY_HOST)));
        watching.receive();
        return Peers.NONE;
    }

    @Override
    public synchronized void close() {
        try (connection;
                Connection held = runLock) {
            if (held != null) {
                Files.deleteIfExists(beside("-lock"));
            }
        } catch (SQLException | IOException e) {
            throw failure(e);
        }
    }

    private synchronized <T> T transact(String begin, Sql.Work<T> work) {
        try {
            announced = false;
            T result = sql.transact(begin, work);
            if (announced) {
                Files.write(beside("-wake"), new byte[0]);
            }
            return result;
        } catch (SQLException | IOException e) {
            throw failure(e);
        }
    }

    /** The lock is SQLite's, because a FileLock is lost when anything in the process closes the same file. */
    private synchronized void lock() {
        try {
            Connection attempt = connect(beside("-lock"), 0);
            try {
                new Sql(attempt).execute("PRAGMA journal_mode = OFF");
                new Sql(attempt).execute("BEGIN EXCLUSIVE");
            } catch (SQLException e) {
                attempt.close();
                throw e;
            }
            runLock = attempt;
        } catch (SQLException e) {
            throw e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code
                    ? new CrawlException(
                            Reason.BUSY, "another crawl is running on " + name + ". Only PostgreSQL can be shared")
                    : failure(e);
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
        return new CrawlException(Reason.STORAGE, name + ": " + cause.getMessage(), cause);
    }

    @Override
    public String toString() {
        return name;
    }
}
