package weft.store.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weft.Weft;

class BlockCacheTest {
    @TempDir
    Path folder;

    @Test
    void taskletsGetTheirOwnPiecesOfAFileThatIsLargerThanTheCache() throws Exception {
        Random random = new Random(1);
        byte[] bytes = new byte[5_000_001];
        random.nextBytes(bytes);
        try (BlockCache file = new BlockCache(Files.write(folder.resolve("file"), bytes))) {
            Weft.run(() -> {
                for (int i = 0; i < 300; i++) {
                    int start = random.nextInt(bytes.length);
                    int end = Math.min(bytes.length, start + random.nextInt(100_000));
                    Weft.spawn(() -> {
                        assertThat(file.read(start, end - start)).isEqualTo(Arrays.copyOfRange(bytes, start, end));
                    });
                }
            });
        }
    }

    @Test
    void pieceThatReachesPastTheEndIsAnError() throws IOException {
        try (BlockCache file = new BlockCache(Files.write(folder.resolve("file"), new byte[10]))) {
            assertThatThrownBy(() -> file.read(5, 6)).isInstanceOf(EOFException.class);
        }
    }
}
