package weft.sim.statics;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The class files that one loader sees, read without loading them. Thread-safe. */
final class ClassPath {
    private final WeakReference<ClassLoader> loader;
    private final Map<String, Optional<Outline>> outlines = new ConcurrentHashMap<>();

    ClassPath(ClassLoader loader) {
        this.loader = new WeakReference<>(loader);
    }

    /** Null for a class that has no file, such as a proxy or a missing dependency. */
    @Nullable
    Outline outline(String className) {
        Optional<Outline> known = outlines.get(className);
        if (known == null) { // Not computeIfAbsent: a loader may load classes as it reads.
            URL file = find(className);
            known = Optional.ofNullable(file == null ? null : Outline.of(parse(file), Origin.of(className, file)));
            outlines.put(className, known);
        }
        return known.orElse(null);
    }

    Optional<ClassModel> model(String className) {
        return Optional.ofNullable(find(className)).map(ClassPath::parse);
    }

    private @Nullable URL find(String className) {
        ClassLoader alive = loader.get();
        return alive == null ? null : alive.getResource(className + ".class");
    }

    private static ClassModel parse(URL file) {
        try (InputStream bytes = file.openStream()) {
            return ClassFile.of().parse(bytes.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
