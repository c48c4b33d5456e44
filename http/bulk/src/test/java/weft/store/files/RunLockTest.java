package weft.store.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunLockTest {
    @Test
    void outputInAFolderThatIsYetToBeMadeIsLockedToo(@TempDir Path folder) throws IOException {
        try (var _ = RunLock.on(folder.resolve("new/records"))) {
            assertThat(folder.resolve("new/records.lock")).exists();
        }
        assertThat(folder.resolve("new")).isEmptyDirectory();
    }

    @Test
    void lockOnAFileThatItsHolderHasDeletedDoesNotCount(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("lock");
        try (FileChannel late = FileChannel.open(Files.createFile(path), StandardOpenOption.WRITE)) {
            Files.delete(path);
            assertThat(late.tryLock()).isNotNull();
            assertThat(LockFile.ifStillNamed(path, late)).isNull();
            Files.createFile(path);
            assertThat(LockFile.ifStillNamed(path, late)).isNull();
        }
    }

    @Test
    void linkToAnOutputThatIsYetToBeMadeSharesItsLock(@TempDir Path folder) throws IOException {
        try (var _ = RunLock.on(Files.createSymbolicLink(folder.resolve("link"), Path.of("records")))) {
            assertThat(folder.resolve("records.lock")).exists();
        }
    }
}
