package weft.cli;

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
import org.jspecify.annotations.Nullable;

/**
 * Names the files of bodies that are not whole yet. A run holds a lock in each folder where it has some, and so shows that
 * it is alive even to a run in another container, where its process id would mean nothing.
 */
final class PartialFiles {
    private static final String PREFIX = ".weft-";
    private static final Pattern NAME =
            Pattern.compile("(" + Pattern.quote(PREFIX) + "\\p{XDigit}{1,16})(-\\d+\\.part|\\.lock)");
    private static final Map<Path, PartialFiles> OWN = new HashMap<>();

    private final String stem;
    /** Held until the JVM ends. Null on a file system without locks. */
    @SuppressWarnings("UnusedVariable") // Its channels would be closed if it were collected.
    private final @Nullable LockFile lock;

    private long count;

    private PartialFiles(String stem, @Nullable LockFile lock) {
        this.stem = stem;
        this.lock = lock;
    }

    /** Blocks. */
    static synchronized Path next(Path folder) {
        PartialFiles own = OWN.computeIfAbsent(folder, PartialFiles::claim);
        own.count++;
        return folder.resolve(own.stem + "-" + own.count + ".part");
    }

    /** Blocks. Deletes what runs that were killed have left. */
    static synchronized void sweep(Path folder) throws IOException {
        Map<String, List<Path>> byRun = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*")) {
            for (Path each : files) {
                Matcher name = NAME.matcher(String.valueOf(each.getFileName()));
                if (name.matches()) {
                    byRun.computeIfAbsent(name.group(1), _ -> new ArrayList<>()).add(each);
                }
            }
        }
        OWN.values().forEach(own -> byRun.remove(own.stem));
        byRun.forEach((stem, files) -> deleteIfAbandoned(folder.resolve(stem + ".lock"), files));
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

    /** Another run's sweep can take a new lock file first. */
    private static PartialFiles claim(Path folder) {
        while (true) {
            String stem = PREFIX + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
            Path lockFile = folder.resolve(stem + ".lock");
            lockFile.toFile().deleteOnExit();
            try {
                LockFile lock = LockFile.tryAcquire(lockFile);
                if (lock != null) {
                    return new PartialFiles(stem, lock);
                }
            } catch (IOException _) {
                return new PartialFiles(stem, null);
            }
        }
    }
}
