package weft.cli;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second run from an output. The lock is on a file beside it, because one on the output itself would be lost
 * whenever that is read or replaced.
 */
record RunLock(Path path, FileChannel channel) implements AutoCloseable {
    /** Returns null where there is nothing to lock, or no lock to be had, as on some network file systems. */
    static @Nullable RunLock on(@Nullable Path output) {
        if (output == null || (Files.exists(output) && !Files.isRegularFile(output))) {
            return null;
        }
        RunLock lock = null;
        try {
            FileUtils.createParentDirectories(output.toAbsolutePath().toFile()); // --dir has yet to make it.
            Path path = Path.of((Files.exists(output) ? output.toRealPath() : output) + ".lock");
            lock = new RunLock(path, FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            if (lock.channel.tryLock() == null) {
                lock.channel.close();
                throw Failure.badInput(output + " is being written by another run");
            }
        } catch (IOException _) {
            // If the output cannot be written either, that is reported in its turn.
        }
        return lock;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (channel.size() == 0) { // Otherwise it is some file of the user's.
                Files.deleteIfExists(path);
            }
        }
    }
}
