package weft.crawl.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** The ways to open a SQLite file. Every method blocks. */
public final class SqliteConnection implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;

    /** SQLite opens the file and its log only when they are read. */
    private static final String FIRST_READ = "SELECT count(*) FROM sqlite_schema";

    /** What SQLite says where it cannot make or grow a file. */
    private static final Set<Integer> CANNOT_WRITE = Set.of(
            SQLiteErrorCode.SQLITE_READONLY.code,
            SQLiteErrorCode.SQLITE_CANTOPEN.code,
            SQLiteErrorCode.SQLITE_IOERR.code,
            SQLiteErrorCode.SQLITE_FULL.code);

    private final Path path;
    private final Connection connection;
    private final Sql sql;

    /** For a connection that takes no locks: when the file was last written, as it was opened. */
    private @Nullable FileTime unchangedSince;

    private SqliteConnection(Path path, String parameters, SQLiteConfig config) throws SQLException {
        NativeLibrary.SQLITE.load();
        config.setGetGeneratedKeys(false);
        this.path = path;
        this.connection = config.createConnection("jdbc:sqlite:" + path.toUri() + parameters);
        this.sql = new Sql(connection);
    }

    public static SqliteConnection to(Path path) throws SQLException {
        return new SqliteConnection(path, "", waitingUpTo(PATIENCE_MILLIS)).after(FIRST_READ);
    }

    /**
     * Even a reader needs a {@code -wal} and a {@code -shm} file. Where they cannot be made, no crawler is running
     * either, and so this reads without them, and without locks.
     */
    public static SqliteConnection forReports(Path path) throws SQLException, IOException {
        try {
            return to(path);
        } catch (SQLException e) {
            if (!CANNOT_WRITE.contains(e.getErrorCode())) {
                throw e;
            }
        }
        FileTime written = Files.getLastModifiedTime(path);
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        // In exclusive mode, SQLite keeps its index of the log in memory. An immutable file's log would be ignored.
        SqliteConnection opened = hasLog(path)
                ? new SqliteConnection(path, "?vfs=" + vfsWithoutLocks(), config)
                        .after("PRAGMA locking_mode = EXCLUSIVE")
                : new SqliteConnection(path, "?immutable=1", config);
        opened.unchangedSince = written;
        return opened;
    }

    /**
     * Returns null if another holds the file. The lock is SQLite's, because a FileLock is lost when anything in the
     * process closes the same file.
     */
    public static @Nullable SqliteConnection tryLock(Path path) throws SQLException {
        try {
            return new SqliteConnection(path, "", waitingUpTo(0))
                    .after("PRAGMA journal_mode = OFF")
                    .after("BEGIN EXCLUSIVE");
        } catch (SQLException e) {
            if (e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
                return null;
            }
            throw e;
        }
    }

    public Sql sql() {
        return sql;
    }

    public <T> T read(Sql.Work<T> work) throws SQLException, IOException {
        T result;
        try {
            result = sql.transact("BEGIN", work);
        } catch (SQLException e) {
            if (!CANNOT_WRITE.contains(e.getErrorCode())) {
                throw e;
            }
            sql.execute("PRAGMA temp_store = MEMORY"); // A large sort has found no room for its file.
            result = sql.transact("BEGIN", work);
        }
        if (unchangedSince != null && !unchangedSince.equals(Files.getLastModifiedTime(path))) {
            throw new IOException("a crawl has begun to write it while it was read. Try again");
        }
        return result;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** The last connection to close folds the log into the file, unless it may only read. So such a one stays to the end. */
    public void closeUnchanged() throws SQLException {
        SQLiteConfig config = waitingUpTo(PATIENCE_MILLIS);
        config.setReadOnly(true);
        try (connection;
                SqliteConnection last =
                        unchangedSince == null && hasLog(path) ? new SqliteConnection(path, "", config) : null) {
            if (last != null) {
                last.sql.execute(FIRST_READ);
            }
            close();
        }
    }

    private static boolean hasLog(Path path) {
        return Path.of(path + "-wal").toFile().length() > 0;
    }

    /** Closes the connection if the statement fails. */
    private SqliteConnection after(String statement) throws SQLException {
        try {
            sql.execute(statement);
            return this;
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    private static SQLiteConfig waitingUpTo(int millis) {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(millis);
        return config;
    }

    private static String vfsWithoutLocks() {
        return System.getProperty("os.name").startsWith("Windows") ? "win32-none" : "unix-none";
    }
}
