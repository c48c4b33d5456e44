package weft.store.warc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcWriter;

class ArchiveScanTest {
    private final NavigableSet<Long> ends = new TreeSet<>(Set.of(0L));

    @TempDir
    private Path folder;

    private byte[] write(Path path) throws IOException {
        try (WarcWriter writer = new WarcWriter(path)) {
            for (String url : List.of("http://a.test/", "http://b.test/")) {
                writer.write(new WarcRequest.Builder(url)
                        .body(MediaType.HTTP_REQUEST, new byte[9])
                        .build());
                writer.write(new WarcResponse.Builder(url)
                        .body(MediaType.HTTP_RESPONSE, new byte[99])
                        .build());
                ends.add(Files.size(path));
            }
        }
        return Files.readAllBytes(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.warc", "a.warc.gz"})
    void cutAtAnyByteKeepsExactlyTheWholePairs(String name) throws IOException {
        Path path = folder.resolve(name);
        byte[] whole = write(path);
        for (int size = 0; size <= whole.length; size++) {
            ArchiveScan scan = ArchiveScan.of(Files.write(path, Arrays.copyOf(whole, size)));
            assertThat(scan.wholeSize()).as("cut at %d of %s", size, ends).isEqualTo(ends.floor((long) size));
            assertThat(scan.has("http://b.test/", 2)).isEqualTo(size == whole.length);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.warc", "a.warc.gz"})
    void foreignFileOrDamageInTheMiddleIsRefused(String name) throws IOException {
        Path path = folder.resolve(name);
        byte[] damaged = write(path);
        damaged[ends.higher(0L).intValue()] = 'x';
        for (byte[] content : List.of(
                damaged,
                "precious".getBytes(UTF_8),
                "my precious notes\n".repeat(9).getBytes(UTF_8))) {
            assertThatThrownBy(() -> ArchiveScan.of(Files.write(path, content))).hasMessageContaining("cannot resume");
        }
    }
}
