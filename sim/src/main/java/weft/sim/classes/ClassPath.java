package weft.sim.classes;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The class files that one loader sees, read without loading them. Thread-safe. */
public final class ClassPath {
    @GuardedBy("BY_LOADER")
    private static final Map<ClassLoader, ClassPath> BY_LOADER = new WeakHashMap<>();

    private final WeakReference<ClassLoader> loader;
    private final Map<String, Optional<Outline>> outlines = new ConcurrentHashMap<>();

    private ClassPath(ClassLoader loader) {
        this.loader = new WeakReference<>(loader);
    }

    public static ClassPath of(@Nullable ClassLoader loader) {
        synchronized (BY_LOADER) {
            return BY_LOADER.computeIfAbsent(
                    Objects.requireNonNullElse(loader, ClassLoader.getPlatformClassLoader()), ClassPath::new);
        }
    }

    /** Null for a class that has no file, such as a proxy or a missing dependency. */
    public @Nullable Outline outline(String className) {
        Optional<Outline> known = outlines.get(className);
        if (known == null) { // Not computeIfAbsent: a loader may load classes as it reads.
            URL file = find(className);
            known = Optional.ofNullable(file == null ? null : Outline.of(parse(file), Origin.of(className, file)));
            outlines.put(className, known);
        }
        return known.orElse(null);
    }

    public Optional<ClassModel> model(String className) {
        return Optional.ofNullable(find(className)).map(ClassPath::parse);
    }

    /** Without initialising it. Empty if it, or a supertype, is missing. */
    public Optional<Class<?>> load(String className) {
        try {
            return Optional.of(Class.forName(className.replace('/', '.'), false, loader.get()));
        } catch (ClassNotFoundException | LinkageError _) {
            return Optional.empty();
        }
    }

    /** Those of all the classes that can reach its private fields. */
    public List<MethodModel> methodsOfNest(String className) {
        ClassModel member = model(className).orElseThrow();
        ClassModel host = member.findAttribute(Attributes.nestHost())
                .flatMap(nest -> model(nest.nestHost().asInternalName()))
                .orElse(member);
        List<MethodModel> methods = new ArrayList<>(host.methods());
        host.findAttribute(Attributes.nestMembers()).stream()
                .flatMap(nest -> nest.nestMembers().stream())
                .forEach(mate -> model(mate.asInternalName()).ifPresent(model -> methods.addAll(model.methods())));
        return methods;
    }

    /** Finds the class that declares a field as the JVM does: the one named, or else a supertype. The JDK's are not searched. */
    public @Nullable Outline declaring(String className, String field) {
        Outline outline = className.startsWith("java/") ? null : outline(className);
        if (outline == null || outline.field(field) != null) {
            return outline;
        }
        for (String parent : outline.supertypes()) {
            Outline inherited = declaring(parent, field);
            if (inherited != null) {
                return inherited;
            }
        }
        return null;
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
