package weft.sim;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weft.sim.Programs.replayed;

import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files are real, but what waits for them or locks them belongs to a host. */
class FilesTest {
    private static int readAsynchronously(Path file) throws Exception {
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(file)) {
            return channel.read(ByteBuffer.allocate(9), 0).get();
        }
    }

    @Test
    void asynchronousReadCompletesInsideAndOutside(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "text");
        for (int round = 0; round < 2; round++) {
            replayed(1, _ -> assertThat(readAsynchronously(file)).isEqualTo(4));
            assertThat(readAsynchronously(file)).isEqualTo(4);
        }
    }

    @Test
    void watchServiceIsRefused(@TempDir Path folder) throws Exception {
        try (WatchService older = folder.getFileSystem().newWatchService()) {
            Simulation.run(1, _ -> {
                assertThatThrownBy(folder.getFileSystem()::newWatchService)
                        .hasMessageContaining("newWatchService is refused");
                assertThatThrownBy(() -> folder.register(older, ENTRY_CREATE))
                        .hasMessageContaining("register is refused");
            });
        }
    }

    @Test
    void lockEndsWithItsHostAndWithTheRun(@TempDir Path folder) throws Exception {
        List<FileLock> locks = new ArrayList<>();
        try (FileChannel file = FileChannel.open(Files.createFile(folder.resolve("lock")), WRITE)) {
            Simulation.run(1, sim -> {
                sim.host("store.test", () -> locks.add(file.tryLock()));
                Thread.sleep(ofSeconds(1));
                sim.restart("store.test");
                Thread.sleep(ofSeconds(1));
                assertThat(locks).extracting(FileLock::isValid).containsExactly(false, true);
            });
            assertThat(locks).noneMatch(FileLock::isValid);
        }
    }
}
