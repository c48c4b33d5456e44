package weft.store.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import weft.store.StoreException;

/**
 * Keeps a second run from an output. The lock is on a file beside it, because one on the output itself would be lost
 * whenever that is read or replaced.
 */
public record RunLock(LockFile file) implements AutoCloseable {
    private static final int MOST_LINKS = 40;

    /** Returns null where there is nothing to lock, or no lock to be had, as on some network file systems. */
    public static @Nullable RunLock on(@Nullable Path output) {
        if (output == null || (Files.exists(output) && !Files.isRegularFile(output))) {
            return null;
        }
        try {
            FileUtils.createParentDirectories(output.toAbsolutePath().toFile()); // It may be the bodies' folder.
            LockFile file = LockFile.tryAcquire(Path.of(behindLinks(output) + ".lock"));
            if (file == null) {
                throw StoreException.refused(output + " is being written by another run");
            }
            return new RunLock(file);
        } catch (AccessDeniedException e) {
            if (e.getFile() != null && Files.isRegularFile(Path.of(e.getFile()))) {
                throw StoreException.refused(
                        output + " is locked by another user's run. If that has ended, delete " + e.getFile());
            }
            return null;
        } catch (IOException _) {
            return null; // If the output cannot be written either, that is reported in its turn.
        }
    }

    /** A link's target may not exist yet. */
    private static Path behindLinks(Path output) throws IOException {
        Path path = output;
        for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(path); links++) {
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        return path;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file); // The lock ends with the process in any case.
    }
}
