package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Rewriter;

/**
 * A run's own copies of state that no statement of an initialiser could make again: an array's, or an enum constant's. An object has
 * one copy in a run. Where copies would break a collection, the run shares all that the array or the constant holds.
 */
public final class Replica {
    private static final MethodHandle ALLOCATE = Internals.unsafe("allocateInstance", Class.class);

    /** An object that is shared stands for itself. */
    private final IdentityHashMap<Object, @Nullable Object> copies = new IdentityHashMap<>();

    private final Queue<Object> unfilled = new ArrayDeque<>();

    private Replica() {}

    /** Is made at first use, from the object as it is outside. */
    public static Object of(Machine machine, Object real, Rewriter rewriter) {
        return machine.locals()
                .get(
                        real,
                        () -> machine.locals().get(Replica.class, Replica::new).copy(machine, real, rewriter));
    }

    private Object copy(Machine machine, Object root, Rewriter rewriter) {
        List<StaticField.Value> sources = machine.apart(() -> StaticField.givenTo(root));
        Set<Object> reached = machine.apart(() -> reachedFrom(root, sources));
        for (StaticField.Value source : sources) {
            // The run has its own object in that static field, and the constant must hold the same.
            if (reached.remove(source.real())) {
                copies.put(source.real(), source.field().get(machine, source.real(), rewriter));
            }
        }
        return machine.apart(() -> {
            if (reached.stream().anyMatch(Parts::needsOriginals)) {
                reached.forEach(each -> copies.putIfAbsent(each, each));
            }
            Object copy = allocate(root);
            for (Object original = unfilled.poll(); original != null; original = unfilled.poll()) {
                fill(original, Objects.requireNonNull(copies.get(original)));
            }
            return copy;
        });
    }

    /** What it holds that is new to this run. The sources are included, but not their parts. */
    private Set<Object> reachedFrom(Object root, List<StaticField.Value> sources) {
        Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Object> ends = Collections.newSetFromMap(new IdentityHashMap<>());
        sources.forEach(source -> ends.add(source.real()));
        Queue<Object> unread = new ArrayDeque<>(List.of(root));
        for (Object next = unread.poll(); next != null; next = unread.poll()) {
            Parts.of(next)
                    .filter(part -> part != null
                            && !(part instanceof Constable)
                            && !copies.containsKey(part)
                            && reached.add(part))
                    .filter(part -> !ends.contains(part))
                    .forEach(unread::add);
        }
        return reached;
    }

    private @Nullable Object copyOrShare(@Nullable Object value) {
        if (value == null || value instanceof Enum) {
            return value;
        }
        if (copies.containsKey(value) || !Parts.isCopied(value)) {
            return copies.getOrDefault(value, value);
        }
        return value.getClass().isHidden() ? recapture(value) : allocate(value);
    }

    /** Only its constructor can set a lambda's fields. */
    private Object recapture(Object lambda) {
        Object[] captured = Parts.of(lambda).map(this::copyOrShare).toArray();
        Object copy = Internals.call(() -> JdkAccess.lookup()
                .unreflectConstructor(lambda.getClass().getDeclaredConstructors()[0])
                .invokeWithArguments(captured));
        copies.put(lambda, copy);
        return copy;
    }

    private Object allocate(Object original) {
        Class<?> type = original.getClass();
        if (type.isArray() && Array.getLength(original) == 0) {
            return original; // It may be a marker.
        }
        return Objects.requireNonNull(copies.computeIfAbsent(original, _ -> {
            unfilled.add(original);
            return type.isArray()
                    ? Array.newInstance(type.componentType(), Array.getLength(original))
                    : Internals.call(() -> ALLOCATE.invoke(type));
        }));
    }

    private void fill(Object original, Object copy) {
        if (original instanceof Object[] elements) {
            Arrays.setAll((Object[]) copy, i -> copyOrShare(elements[i]));
        } else if (original.getClass().isArray()) {
            System.arraycopy(original, 0, copy, 0, Array.getLength(original));
        } else {
            for (Parts.Slot slot : Parts.slotsIn(original.getClass())) {
                MethodHandle setter = Objects.requireNonNull(slot.setter());
                Internals.call(
                        () -> setter.invoke(copy, copyOrShare(slot.getter().get(original))));
            }
        }
    }
}
