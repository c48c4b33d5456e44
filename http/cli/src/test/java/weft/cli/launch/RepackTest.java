package weft.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class RepackTest {
    @TempDir
    Path folder;

    private Path repackedPicocli(String name) throws Exception {
        Path original = Path.of(CommandLine.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path copy = folder.resolve(name);
        Repack.main(new String[] {copy.toString(), original.toString()});
        return copy;
    }

    @Test
    void everyClassIsNewEnoughForTheCacheAndPassesTheVerifier() throws Exception {
        int classes = 0;
        try (ZipFile jar = new ZipFile(repackedPicocli("copy.jar").toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                ClassModel model =
                        ClassFile.of().parse(jar.getInputStream(entry).readAllBytes());
                assertThat(model.majorVersion()).isGreaterThanOrEqualTo(ClassFile.JAVA_7_VERSION);
                assertThat(ClassFile.of().verify(model)).as(entry.getName()).isEmpty();
                classes++;
            }
        }
        assertThat(classes).isGreaterThan(100);
    }

    @Test
    void twoCopiesCannotBeToldApart() throws Exception {
        Path first = repackedPicocli("first.jar");
        Path second = repackedPicocli("second.jar");
        assertThat(second).hasSameBinaryContentAs(first);
        assertThat(Files.getLastModifiedTime(second)).isEqualTo(Files.getLastModifiedTime(first));
    }
}
