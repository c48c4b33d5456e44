package weft.sim.rewrite;

import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooks, by where they go. It is used while classes load, and so has plain loops, which load none. */
final class HookTable {
    /** @param type as rewritten code sees it: without the machine */
    record Entry(Method method, Hook hook, MethodTypeDesc type) {
        String name() {
            return method.getName();
        }

        private boolean appliesIn(String place) {
            return (hook.in().length == 0 || startsWithAny(place, hook.in())) && !startsWithAny(place, hook.notIn());
        }
    }

    private record Target(String owner, String descriptor, Entry entry) {
        boolean matches(String className, String type) {
            return (owner.startsWith("*") ? className.endsWith(owner.substring(1)) : className.equals(owner))
                    && type.startsWith(descriptor);
        }
    }

    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<String, List<Target>> byMemberName = new HashMap<>();

    HookTable(List<Class<?>> classes) {
        for (Class<?> type : classes) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Hook.class)) {
                    add(method);
                }
            }
        }
    }

    static boolean startsWithAny(String name, String... starts) {
        for (String start : starts) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    Entry named(String name) {
        return Objects.requireNonNull(entries.get(name), name);
    }

    boolean mayHook(String memberName) {
        return byMemberName.containsKey(memberName);
    }

    boolean mayHookUsesOf(String memberName) {
        for (Target target : byMemberName.getOrDefault(memberName, List.of())) {
            if (target.entry.hook.kind() == Hook.Kind.CALL || target.entry.hook.kind() == Hook.Kind.RESULT) {
                return true;
            }
        }
        return false;
    }

    /** @param place the class and the method that are being rewritten, as in {@code java/util/HashMap.hash} */
    @Nullable
    Entry find(Hook.Kind kind, String owner, String member, String descriptor, String place) {
        for (Target target : byMemberName.getOrDefault(member, List.of())) {
            if (target.entry.hook.kind() == kind
                    && target.matches(owner, descriptor)
                    && target.entry.appliesIn(place)) {
                return target.entry;
            }
        }
        return null;
    }

    private void add(Method method) {
        MethodTypeDesc type = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .dropParameterTypes(0, 1)
                .describeConstable()
                .orElseThrow();
        Entry entry = new Entry(method, Objects.requireNonNull(method.getAnnotation(Hook.class)), type);
        if (entries.put(entry.name(), entry) != null) {
            throw new IllegalArgumentException("Two hooks are named " + entry.name());
        }
        for (String member : entry.hook.at()) {
            int dot = member.indexOf('.');
            int end = member.contains("(") ? member.indexOf('(') : member.length();
            byMemberName
                    .computeIfAbsent(member.substring(dot + 1, end), _ -> new ArrayList<>())
                    .add(new Target(member.substring(0, dot), member.substring(end), entry));
        }
    }
}
