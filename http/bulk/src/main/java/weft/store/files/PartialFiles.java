package weft.store.files;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Names the files of bodies that are not whole yet. A run holds a lock in each folder where it has some, and so shows that
 * it is alive even to a run in another container, where its process id would mean nothing.
 */
public final class PartialFiles implements AutoCloseable {
    private static final String PREFIX = ".weft-";
    private static final Pattern NAME =
            Pattern.compile("(" + Pattern.quote(PREFIX) + "\\p{XDigit}{1,16})(-\\d+\\.part|\\.lock)");

    private final Path folder;
    private @Nullable String stem;

    /** Null before the first file, and on a file system without locks. */
    private @Nullable LockFile lock;

    private long count;

    public PartialFiles(Path folder) {
        this.folder = folder;
    }

    /** Blocks. */
    synchronized Path next() {
        if (stem == null) {
            stem = claim();
        }
        return folder.resolve(stem + "-" + ++count + ".part");
    }

    @Override
    public synchronized void close() {
        IOUtils.closeQuietly(lock);
        lock = null;
        stem = null;
    }

    /** Blocks. Deletes what runs that were killed have left. */
    public void sweep() throws IOException {
        Map<String, List<Path>> byRun = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*")) {
            for (Path each : files) {
                Matcher name = NAME.matcher(String.valueOf(each.getFileName()));
                if (name.matches()) {
                    byRun.computeIfAbsent(name.group(1), _ -> new ArrayList<>()).add(each);
                }
            }
        }
        byRun.forEach((run, files) -> deleteIfAbandoned(folder.resolve(run + ".lock"), files));
    }

    private static void deleteIfAbandoned(Path lockFile, List<Path> files) {
        try (LockFile abandoned = LockFile.tryAcquire(lockFile)) {
            if (abandoned != null) {
                for (Path each : files) {
                    Files.deleteIfExists(each);
                }
            }
        } catch (IOException _) {
            // They are another user's, or there is no telling whether their run is alive.
        }
    }

    /** Returns the stem. Another run's sweep can take a new lock file first. */
    private String claim() {
        while (true) {
            String fresh = PREFIX + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
            try {
                lock = LockFile.tryAcquire(folder.resolve(fresh + ".lock"));
                if (lock != null) {
                    return fresh;
                }
            } catch (IOException _) {
                return fresh;
            }
        }
    }
}
