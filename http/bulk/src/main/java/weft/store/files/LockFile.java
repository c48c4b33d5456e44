package weft.store.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An empty file that one process at a time holds, until it closes it or dies. The holder deletes it at the end, so whoever
 * gets the lock next may have got it on a file that has no name any more, and has to check.
 *
 * @param witness the same file, opened again by name. To close it early would drop the lock
 */
record LockFile(Path path, FileChannel locked, FileChannel witness) implements Closeable {
    /** Those that this JVM holds. Even to open and close one again would drop its lock. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    /** Returns null if another holds it, in this process or in any other. */
    static @Nullable LockFile tryAcquire(Path name) throws IOException {
        Path path = name.toAbsolutePath().resolveSibling(".").toRealPath().resolve(name.getFileName());
        if (!HELD.add(path)) {
            return null;
        }
        LockFile held = null;
        try {
            held = tryLock(path);
            return held;
        } finally {
            if (held == null) {
                HELD.remove(path);
            }
        }
    }

    private static @Nullable LockFile tryLock(Path path) throws IOException {
        while (true) {
            FileChannel locked = FileChannel.open(path, CREATE, WRITE);
            LockFile held = null;
            try {
                if (locked.tryLock() == null) {
                    return null;
                }
                held = ifStillNamed(path, locked);
                if (held != null) {
                    return held;
                }
            } finally {
                if (held == null) {
                    locked.close();
                }
            }
        }
    }

    /** The JVM refuses a second lock just when it is on the same file, which is the only way to compare open files. */
    static @Nullable LockFile ifStillNamed(Path path, FileChannel locked) throws IOException {
        FileChannel witness;
        try {
            witness = FileChannel.open(path, READ);
        } catch (NoSuchFileException _) {
            return null;
        }
        try {
            var _ = witness.tryLock(0, Long.MAX_VALUE, true);
        } catch (OverlappingFileLockException _) {
            return new LockFile(path, locked, witness);
        } catch (IOException e) {
            IOUtils.closeQuietly(witness);
            throw e;
        }
        witness.close();
        return null;
    }

    @Override
    public void close() throws IOException {
        try (locked;
                witness) {
            if (locked.size() == 0) { // Otherwise it is some file of the user's.
                Files.deleteIfExists(path);
            }
        } finally {
            HELD.remove(path);
        }
    }
}
