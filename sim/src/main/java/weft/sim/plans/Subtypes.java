package weft.sim.plans;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Outline;

/** Some classes, by each type that they are of. Thread-safe. */
final class Subtypes {
    private final ClassPath classes;
    private final Map<String, Set<String>> bySupertype = new ConcurrentHashMap<>();

    Subtypes(ClassPath classes) {
        this.classes = classes;
    }

    void add(String type) {
        add(type, type);
    }

    Set<String> of(String supertype) {
        return bySupertype.getOrDefault(supertype, Set.of());
    }

    private void add(String type, String supertype) {
        boolean isNew = bySupertype
                .computeIfAbsent(supertype, _ -> new ConcurrentSkipListSet<>())
                .add(type);
        Outline outline = isNew ? classes.outline(supertype) : null;
        if (outline != null) {
            outline.supertypes().forEach(parent -> add(type, parent));
        }
    }
}
