package weft.crawl.sql;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.util.Native;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;
import weft.Weft;
import weft.crawl.CrawlException;

/** Native code that has to be unpacked from its jar. It is loaded even if the temporary folder is full or read-only. */
public final class NativeLibrary {
    static final NativeLibrary SQLITE = new NativeLibrary("SQLite", "org.sqlite.tmpdir", SQLiteJDBCLoader::initialize);

    public static final NativeLibrary ZSTD = new NativeLibrary("zstd", "ZstdTempFolder", () -> {
        Native.load();
        // The first call links the library's functions, which is too slow for a hub.
        return Zstd.compress(new byte[0]).length > 0;
    });

    private static final long ROOM_NEEDED = 4 << 20;

    private final String name;
    private final String folderProperty;
    private final Callable<Boolean> loader;
    private volatile boolean loaded;

    private NativeLibrary(String name, String folderProperty, Callable<Boolean> loader) {
        this.name = name;
        this.folderProperty = folderProperty;
        this.loader = loader;
    }

    /** Throws a {@link CrawlException} if no folder will do. */
    public void load() {
        if (!loaded) {
            Weft.offload(this::unpack);
        }
    }

    private synchronized void unpack() {
        if (loaded) {
            return;
        }
        String chosen = System.getProperty(folderProperty);
        List<String> folders = chosen == null ? usualFolders() : List.of(chosen);
        loaded = (chosen == null
                        && folders.stream().filter(NativeLibrary::hasRoom).anyMatch(this::loadThrough))
                || tryToLoad();
        if (!loaded) {
            throw new CrawlException(
                    CrawlException.Reason.STORAGE,
                    name + "'s native library could not be unpacked and run in any of " + folders + ". Set "
                            + (chosen == null ? "TMPDIR" : folderProperty) + " to a folder with "
                            + (ROOM_NEEDED >> 20) + " MB free");
        }
    }

    private static List<String> usualFolders() {
        return Stream.of(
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
    }

    private static boolean hasRoom(String name) {
        File folder = new File(name);
        return folder.canWrite() && folder.getUsableSpace() >= ROOM_NEEDED;
    }

    private boolean loadThrough(String folder) {
        System.setProperty(folderProperty, folder);
        try {
            return tryToLoad();
        } finally {
            System.clearProperty(folderProperty);
        }
    }

    private boolean tryToLoad() {
        try {
            return loader.call();
        } catch (Exception | LinkageError _) {
            return false; // As in a folder that is mounted noexec.
        }
    }
}
