package weft.sim.statics;

import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.rewrite.Rewriter;

/** The static fields of one class that have one scope. They are copied together. Thread-safe. */
final class Group {
    final Class<?> owner;
    final Scope scope;
    private final Set<String> fields;
    private final boolean followsHelpers;
    private volatile @Nullable MethodHandle initialiser;

    private Group(Class<?> owner, Scope scope, Set<String> fields, boolean followsHelpers) {
        this.owner = owner;
        this.scope = scope;
        this.fields = fields;
        this.followsHelpers = followsHelpers;
    }

    /** By the names of the fields. */
    static Map<String, Group> allIn(Class<?> owner, boolean isScriptsCode) {
        String name = owner.getName().replace('.', '/');
        Plans plans = Plans.of(owner.getClassLoader());
        Outline outline = plans.classes().outline(name);
        if (outline == null) {
            return Map.of();
        }
        Origin origin = isScriptsCode && outline.origin() != Origin.PLATFORM ? Origin.TEST : outline.origin();
        Map<String, Scope> rewritten = plans.scopesIn(name, outline.origin());
        Map<String, Group> groups = new HashMap<>();
        plans.scopesIn(name, origin).entrySet().stream()
                .filter(field -> rewritten.containsKey(field.getKey()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue, Collectors.mapping(Map.Entry::getKey, Collectors.toSet())))
                .forEach((scope, fields) -> {
                    boolean followsHelpers = origin != Origin.TEST && (origin == Origin.MAIN) == (scope == Scope.RUN);
                    Group group = new Group(owner, scope, fields, followsHelpers);
                    fields.forEach(field -> groups.put(field, group));
                });
        return groups;
    }

    MethodHandle initialiser(Rewriter rewriter) throws ReflectiveOperationException {
        MethodHandle known = initialiser;
        if (known == null) {
            var model = Plans.of(owner.getClassLoader())
                    .classes()
                    .model(owner.getName().replace('.', '/'))
                    .orElseThrow();
            known = new Initialiser(owner, model, fields, followsHelpers).define(rewriter);
            initialiser = known;
        }
        return known;
    }
}
