package weft.crawl.sql;

import java.io.File;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native code, which the driver has to unpack first, even if the temporary folder is full or read-only. */
final class SqliteLibrary {
    private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";
    private static final long ROOM_NEEDED = 4 << 20;

    private static boolean loaded;

    private SqliteLibrary() {}

    static synchronized void load() throws SQLException {
        if (loaded || System.getProperty(FOLDER_PROPERTY) != null) {
            return;
        }
        List<String> folders = Stream.of(
                        System.getProperty("java.io.tmpdir"),
                        System.getenv("TMPDIR"),
                        System.getenv("XDG_RUNTIME_DIR"),
                        "/dev/shm",
                        "/var/tmp",
                        System.getProperty("user.home"),
                        System.getProperty("user.dir"))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        loaded = folders.stream().filter(SqliteLibrary::hasRoom).anyMatch(SqliteLibrary::loadThrough) || initialize();
        if (!loaded) {
            throw new SQLException("SQLite's native library could not be unpacked and run in any of " + folders
                    + ". Set TMPDIR to a folder with " + (ROOM_NEEDED >> 20) + " MB free");
        }
    }

    private static boolean hasRoom(String name) {
        File folder = new File(name);
        return folder.canWrite() && folder.getUsableSpace() >= ROOM_NEEDED;
    }

    private static boolean loadThrough(String folder) {
        System.setProperty(FOLDER_PROPERTY, folder);
        try {
            return initialize();
        } finally {
            System.clearProperty(FOLDER_PROPERTY);
        }
    }

    private static boolean initialize() {
        try {
            return SQLiteJDBCLoader.initialize();
        } catch (Exception _) {
            return false; // As in a folder that is mounted noexec.
        }
    }
}
