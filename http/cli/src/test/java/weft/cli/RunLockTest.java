package weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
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
}
