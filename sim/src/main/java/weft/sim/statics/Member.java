package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;

/** An entry of a map, or an element of a collection, which has no value. Only numbers, strings and the like are equal without being the same. */
record Member(@Nullable Object key, @Nullable Object value) {
    private static final Pattern READ_ONLY = Pattern.compile("Immutable|Unmodifiable");

    static List<Member> allIn(Object container) {
        List<Member> members = new ArrayList<>();
        if (container instanceof Map<?, ?> map) {
            map.forEach((key, value) -> members.add(new Member(key, value)));
        } else {
            ((Collection<?>) container).forEach(element -> members.add(new Member(element, null)));
        }
        return members;
    }

    static int countIn(Object container) {
        return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    }

    /** Whether it is neither immutable nor a view. */
    static boolean canBeReplacedIn(Object container) {
        Class<?> type = container.getClass();
        if (type.getClassLoader() != null) {
            return !READ_ONLY.matcher(type.getName()).find();
        }
        return !type.getName().contains("$")
                || type.getName().endsWith("SetFromMap")
                || container instanceof ConcurrentHashMap.KeySetView;
    }

    @SuppressWarnings("unchecked") // They come from a container in the same field.
    static void replaceAllIn(Object container, List<Member> members) {
        if (container instanceof Map<?, ?> map) {
            map.clear();
            members.forEach(member -> ((Map<Object, Object>) map).put(member.key, member.value));
        } else {
            ((Collection<?>) container).clear();
            ((Collection<Object>) container)
                    .addAll(members.stream().map(Member::key).toList());
        }
    }

    /** An empty container that keeps its members as that one does. Null if there is no telling how to make one. */
    static @Nullable Object containerLike(Object model) {
        Class<?> type = model.getClass();
        Object made = switch (model) {
            case Cloneable _ ->
                Internals.call(() -> JdkAccess.lookup()
                        .findVirtual(type, "clone", MethodType.methodType(Object.class))
                        .invoke(model));
            case SortedMap<?, ?> map -> new TreeMap<>(map);
            case SortedSet<?> set -> new TreeSet<>(set);
            case ConcurrentHashMap.KeySetView<?, ?> _ -> ConcurrentHashMap.newKeySet();
            case ArrayBlockingQueue<?> queue -> new ArrayBlockingQueue<>(queue.size() + queue.remainingCapacity());
            case LinkedBlockingQueue<?> queue -> new LinkedBlockingQueue<>(queue.size() + queue.remainingCapacity());
            case LinkedBlockingDeque<?> queue -> new LinkedBlockingDeque<>(queue.size() + queue.remainingCapacity());
            case Object _ when type.getClassLoader() != null -> null;
            case Object _ when type.getEnclosingClass() == null -> byCopyConstructor(model);
            case Map<?, ?> _ -> new LinkedHashMap<>();
            case Set<?> _ -> new LinkedHashSet<>();
            default -> new ArrayList<>();
        };
        if (made != null) {
            replaceAllIn(made, List.of());
        }
        return made;
    }

    /** The container, behind an unmodifiable view if its model cannot be changed. */
    static Object guardedLike(Object model, Object container) {
        if (!model.getClass().getName().startsWith("java.util.ImmutableCollections")) {
            return container;
        }
        return switch (container) {
            case LinkedHashMap<?, ?> map -> Collections.unmodifiableSequencedMap(map);
            case LinkedHashSet<?> set -> Collections.unmodifiableSequencedSet(set);
            case ArrayList<?> list -> Collections.unmodifiableList(list);
            default -> container;
        };
    }

    /** Each member of the second list cancels one of the first. */
    static List<Member> difference(List<Member> members, List<Member> others) {
        int common = 0;
        while (common < Math.min(members.size(), others.size())
                && members.get(common).equals(others.get(common))) {
            common++;
        }
        Map<Member, Integer> counts = new HashMap<>();
        others.stream().skip(common).forEach(member -> counts.merge(member, 1, Integer::sum));
        List<Member> rest = new ArrayList<>(members.subList(common, members.size()));
        rest.removeIf(member -> !counts.isEmpty() && counts.merge(member, -1, Integer::sum) >= 0);
        return rest;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean areSame(@Nullable Object one, @Nullable Object other) {
        return one == other || (one instanceof Constable && one.equals(other));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Member member && areSame(key, member.key) && areSame(value, member.value);
    }

    /** To draw an identity hash code would change those that the run draws later. */
    @Override
    public int hashCode() {
        return key instanceof String || key instanceof Number ? key.hashCode() : 0;
    }

    private static @Nullable Object byCopyConstructor(Object model) {
        try {
            return model.getClass()
                    .getConstructor(model instanceof Map ? Map.class : Collection.class)
                    .newInstance(model);
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }
}
