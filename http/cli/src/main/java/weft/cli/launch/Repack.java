package weft.cli.launch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies the libraries that the launcher's AOT cache would leave out into one jar that it takes: picocli, whose class files are
 * too old, and the native cryptography, whose jar is signed. The copy is the same every time, so two launchers may race to it.
 */
final class Repack {
    private static final FileTime STAMP = FileTime.from(Instant.parse("2025-01-01T00:00:00Z"));
    private static final Pattern LEFT_OUT = Pattern.compile("META-INF/.*|.*module-info\\.class|.*/");

    private Repack() {}

    /**
     * The arguments are the new jar, and then the old ones. A native library goes beside the new jar, with {@code .so} added to the
     * name. Otherwise each run would unpack it into the temporary folder, and a kill would leave it there.
     */
    static void main(String[] args) throws IOException {
        Path target = Path.of(args[0]);
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (String jar : List.of(args).subList(1, args.length)) {
                copy(jar, out, Path.of(target + ".so"));
            }
        }
        Files.setLastModifiedTime(target, STAMP);
    }

    private static void copy(String jar, ZipOutputStream out, Path nativeLibrary) throws IOException {
        try (ZipFile source = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(source.entries())) {
                if (entry.getName().endsWith(".so")) {
                    Files.copy(source.getInputStream(entry), nativeLibrary);
                } else if (!LEFT_OUT.matcher(entry.getName()).matches()) {
                    byte[] bytes = source.getInputStream(entry).readAllBytes();
                    ZipEntry copy = new ZipEntry(entry.getName());
                    copy.setTimeLocal(LocalDateTime.ofInstant(STAMP.toInstant(), ZoneOffset.UTC));
                    out.putNextEntry(copy);
                    out.write(entry.getName().endsWith(".class") ? withStackMaps(bytes) : bytes);
                }
            }
        }
    }

    private static byte[] withStackMaps(byte[] bytes) {
        ClassModel model = ClassFile.of().parse(bytes);
        if (model.majorVersion() >= ClassFile.JAVA_7_VERSION) {
            return bytes;
        }
        ClassTransform newer = (type, part) ->
                type.with(part instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0) : part);
        return ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
                .transformClass(
                        model, newer.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }
}
